import { member, valueAt, type Json } from '../../../formats/json.ts';
import { MODERN_REVISION } from '../../../formats/names.ts';
import type { Reason } from '../../../formats/probe-reasons.ts';
import { replyEvidence } from '../../../mcp/frame.ts';
import { modernMeta, sendInitialize } from '../../../mcp/handshake.ts';
import type { CaseRun, Probe } from '../case-run.ts';
import { lost, resultOf, type Answered } from '../client.ts';
import { CaseFailure } from '../failure.ts';

const START_MARGIN = 4;

const isDate = (value: Json | undefined): value is string =>
  typeof value === 'string' && /^\d{4}-\d\d-\d\d$/.test(value);

function fail(reason: Reason, message: string, reply: Answered): never {
  throw new CaseFailure(reason, message, replyEvidence(reply));
}

/** A session has one handshake, so each version is asked for on a new one. */
async function greet(version: string, run: CaseRun): Promise<Answered> {
  const session = await run.stage.connector.open();
  run.attempts++;
  // The wait includes the start of a process, which took this long before.
  const timeoutMs = run.client.timeoutMs + START_MARGIN * run.client.connection.handshake.reply.ms;
  const request = run.client.modern
    ? session.open('server/discover', { _meta: modernMeta({}, version) }, { timeoutMs })
    : sendInitialize(session, version, {}, timeoutMs);
  const reply = await request.reply;
  await session.close();
  if (reply.kind === 'lost') throw lost(reply, session.lastWords());
  return reply;
}

function versionIn(reply: Answered, asked: string): string {
  const version = member(resultOf(reply), 'protocolVersion');
  if (isDate(version)) return version;
  return fail(
    'negotiation-invalid-version',
    `Asked for ${asked}, the server named no version of the form YYYY-MM-DD.`,
    reply,
  );
}

async function byHandshake(bogus: string, run: CaseRun): Promise<void> {
  run.attempts++;
  versionIn(run.client.connection.handshake.reply, 'a real protocol version');
  const reply = await greet(bogus, run);
  const offer = versionIn(reply, bogus);
  if (offer === bogus)
    fail('negotiation-echoed-unknown', `The server agreed to the unknown version ${bogus}.`, reply);
  const again = await greet(offer, run);
  if (member(resultOf(again), 'protocolVersion') === offer) return;
  fail(
    'negotiation-inconsistent-support',
    `The server offered ${offer}, but did not agree to it when asked.`,
    again,
  );
}

/** Here the counter-offer is the list in the error that refuses a version. */
async function byRefusal(bogus: string, run: CaseRun): Promise<void> {
  const reply = await greet(bogus, run);
  if (reply.kind === 'result')
    fail('negotiation-echoed-unknown', `The server served the unknown version ${bogus}.`, reply);
  const supported = valueAt(reply.error, ['data', 'supported']);
  if (!Array.isArray(supported) || supported.length === 0 || !supported.every(isDate)) {
    fail(
      'negotiation-invalid-version',
      `The server refused ${bogus} with no list of versions in data.supported.`,
      reply,
    );
  }
  const offer = supported.find((version) => version >= MODERN_REVISION);
  const again = offer === undefined ? reply : await greet(offer, run);
  if (again.kind === 'result') return;
  fail(
    'negotiation-inconsistent-support',
    'The versions that the server offers are not those that it serves.',
    again,
  );
}

export const protocolNegotiation: Probe<'protocol-negotiation'> = ({ bogus_version }, run) =>
  (run.client.modern ? byRefusal : byHandshake)(bogus_version, run);
