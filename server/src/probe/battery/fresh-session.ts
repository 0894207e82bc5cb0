import { setTimeout as sleep } from 'node:timers/promises';
import type { Finding, NotMeasured } from '../../formats/finding.ts';
import type { Child } from '../../mcp/child.ts';
import { Connection } from '../../mcp/connection.ts';
import type { Connector } from '../../mcp/connector.ts';
import type { Reply } from '../../mcp/frame.ts';
import {
  legacyHandshake,
  modernHandshake,
  modernMeta,
  sendDiscover,
  sendInitialize,
  type Handshake,
} from '../../mcp/handshake.ts';
import { listAll, type Listing } from '../../mcp/listing.ts';
import type { Session } from '../../mcp/session.ts';
import { settledWithin } from '../../mcp/wait.ts';
import { findingOf } from '../finding.ts';
import { childLeftBehind } from '../rules/child-left-behind.ts';
import { ignoresStdinClose } from '../rules/ignores-stdin-close.ts';
import { judgeMadeUpVersion, MADE_UP_REVISION } from '../rules/version-negotiation.ts';
import { judgeNotificationStatus } from '../rules/wrong-http-status.ts';
import { tryConnect } from './line.ts';

export interface FreshOutcome {
  findings: Finding[];
  listing?: Listing;
  notMeasured?: NotMeasured;
}

const STARTS_OF_PATIENCE = 5;
const POLL_MS = 200;

/** One more session serves all that needs a fresh one: negotiation, a second listing and the shutdown. */
export async function probeFreshSession(
  connector: Connector,
  agreed: Handshake,
  patienceMs: number,
): Promise<FreshOutcome> {
  const session = await connector.open();
  const timeoutMs = patienceMs * STARTS_OF_PATIENCE;
  const madeUp = await (
    agreed.modern
      ? session.open('server/discover', { _meta: modernMeta({}, MADE_UP_REVISION) }, { timeoutMs })
      : sendInitialize(session, MADE_UP_REVISION, {}, timeoutMs)
  ).reply;
  const handshake = await finishHandshake(session, madeUp, agreed, timeoutMs);
  const findings = judgeMadeUpVersion(madeUp, agreed.modern);

  if (!handshake) await session.close();
  else if (!agreed.modern) {
    session.channel.setProtocol?.(agreed.revision);
    const status = await settledWithin(session.notify('notifications/initialized'), patienceMs);
    if (session.channel.transport === 'http') findings.push(...judgeNotificationStatus(status));
  }
  // Only a session that asks for nothing odd shows whether the made-up version was at fault.
  const connection = handshake ? new Connection(session, handshake, {}) : await tryConnect(connector);
  if (!connection) {
    const message =
      'A second session could not be opened beside the first, so version negotiation and shutdown were not tried.';
    return { findings: [], notMeasured: { reason: 'one-session-only', message } };
  }
  const listing = await listAll(connection, 'tools', { timeoutMs });
  const { child } = connection.session.channel;
  if (child && !connection.session.ended) findings.push(...(await probeShutdown(child, patienceMs)));
  await connection.session.close();
  return { findings, listing };
}

async function finishHandshake(
  session: Session,
  madeUp: Reply,
  { modern, revision }: Handshake,
  timeoutMs: number,
): Promise<Handshake | undefined> {
  if (madeUp.kind === 'lost') return undefined;
  if (modern) return modernHandshake(await sendDiscover(session, {}, timeoutMs).reply);
  const reply =
    madeUp.kind === 'result' ? madeUp : await sendInitialize(session, revision, {}, timeoutMs).reply;
  return legacyHandshake(reply, revision);
}

async function probeShutdown(child: Child, patienceMs: number): Promise<Finding[]> {
  child.process.stdin.end();
  // The second wait reads an exit that came while we ourselves were held up.
  if (!((await settledWithin(child.ended, patienceMs)) ?? (await settledWithin(child.ended, POLL_MS)))) {
    return [
      findingOf(ignoresStdinClose, {
        message:
          'The server does not exit when its stdin is closed, so it keeps running after its host has gone.',
        evidence: [{ kind: 'process', text: 'still running after stdin was closed' }],
      }),
    ];
  }
  let left = child.members();
  for (let waited = 0; left.length > 0 && waited < patienceMs; waited += POLL_MS) {
    await sleep(POLL_MS);
    left = child.members();
  }
  if (left.length === 0) return [];
  return [
    findingOf(childLeftBehind, {
      message: 'The server exits but leaves a child process running. Each session adds one more orphan.',
      evidence: left.map(({ pid, name }) => ({
        kind: 'process',
        text: `${name} (pid ${pid}) is still running`,
      })),
    }),
  ];
}
