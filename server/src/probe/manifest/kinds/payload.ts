import { isObject, member } from '../../../formats/json.ts';
import type { CaseOf } from '../../../formats/probe-manifest.ts';
import type { Evidence } from '../../../formats/finding.ts';
import { count } from '../../../formats/words.ts';
import { frameEvidence, replyEvidence } from '../../../mcp/frame.ts';
import { relabel, type CaseRun, type Probe } from '../case-run.ts';
import { resultOf } from '../client.ts';
import { CaseFailure } from '../failure.ts';

const LOSSES = ['transport-timeout', 'transport-closed', 'transport-error'] as const;
/** A server that will not parse a frame cannot know its id. */
const FRAME_REFUSALS: unknown[] = [-32600, -32700];
const TOO_LARGE_STATUS = 413;

/** The evidence of a refusal, or undefined if the call succeeded. */
async function refusalOf(probe: CaseOf<'payload-bounds'>, run: CaseRun): Promise<Evidence[] | undefined> {
  const { client } = run;
  const args = { ...run.argumentsOf(probe), [probe.field]: 'a'.repeat(probe.size_bytes) };
  const refusedUnread = new Promise<Evidence[]>((resolve) => {
    client.acceptsWithoutId = (frame) => {
      const isRefusal = FRAME_REFUSALS.includes(member(frame.message?.error, 'code'));
      if (isRefusal) resolve([frameEvidence(frame)]);
      return isRefusal;
    };
  });
  run.attempts++;
  const call = client.connection.callTool(run.tool(probe.tool), args, { timeoutMs: client.timeoutMs });
  const reply = await Promise.race([call, refusedUnread]);
  client.acceptsWithoutId = undefined;
  if (Array.isArray(reply)) return reply;
  if (reply.status === TOO_LARGE_STATUS) return replyEvidence(reply);
  const { code, evidence } = client.called(reply);
  return code === undefined ? undefined : evidence;
}

export const payloadBounds: Probe<'payload-bounds'> = async (probe, run) => {
  const call = `A call to ${probe.tool} with ${count(probe.size_bytes, 'byte')} in "${probe.field}"`;
  const refusal = await refusalOf(probe, run).catch(
    relabel(LOSSES, 'payload-unhandled', `${call} crashed or hung the server.`),
  );
  if (refusal && probe.expect_handled)
    throw new CaseFailure('unexpected-outcome', `${call} was refused.`, refusal);

  // The stateless revision has no ping.
  const method = run.client.modern ? 'server/discover' : 'ping';
  const unwell = `${call} left the server unable to answer ${method}.`;
  const reply = await run.client.request(method).catch(relabel(LOSSES, 'payload-unhandled', unwell));
  if (!isObject(resultOf(reply))) throw new CaseFailure('payload-unhandled', unwell, replyEvidence(reply));
};
