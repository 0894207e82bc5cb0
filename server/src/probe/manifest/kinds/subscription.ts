import { member, valueAt, type Json } from '../../../formats/json.ts';
import { callsOf } from '../../../formats/probe-manifest-faults.ts';
import type { Reason } from '../../../formats/probe-reasons.ts';
import { seconds } from '../../../formats/words.ts';
import { frameEvidence, replyEvidence, type Frame } from '../../../mcp/frame.ts';
import { settledWithin } from '../../../mcp/wait.ts';
import type { Probe } from '../case-run.ts';
import { lost, type Client } from '../client.ts';
import { CaseFailure } from '../failure.ts';

/** A stream that is meant to stay open must outlast any case. */
const LISTEN_MS = 3_600_000;

type Unsubscribe = () => Promise<void>;

/** The first such notification from now on. */
function notified(
  client: Client,
  method: string,
  fits: (params: Json | undefined) => boolean,
): Promise<Frame> {
  return new Promise((resolve) => {
    const stop = client.connection.session.observe((frame) => {
      if (frame.direction === 'sent' || frame.message?.method !== method || !fits(frame.message.params))
        return;
      stop();
      resolve(frame);
    });
  });
}

async function expectResult(client: Client, method: string, uri: string, reason: Reason): Promise<void> {
  const reply = await client.request(method, { uri });
  if (reply.kind === 'result') return;
  throw new CaseFailure(reason, `${method} for the case's URI gave an error.`, replyEvidence(reply));
}

async function subscribe(client: Client, uri: string): Promise<Unsubscribe> {
  await expectResult(client, 'resources/subscribe', uri, 'subscription-rejected');
  return () => expectResult(client, 'resources/unsubscribe', uri, 'subscription-rejected');
}

/** The stateless revision's way: a request that stays open. */
async function listen(client: Client, uri: string): Promise<Unsubscribe> {
  const { connection } = client;
  const acknowledged = notified(client, 'notifications/subscriptions/acknowledged', () => true);
  const request = connection.open(
    'subscriptions/listen',
    { notifications: { resourceSubscriptions: [uri] } },
    { timeoutMs: LISTEN_MS },
  );
  const end = async (): Promise<void> => {
    await connection.cancel(request, 'done');
    request.abandon();
  };
  const first = await settledWithin(Promise.race([acknowledged, request.reply]), client.timeoutMs);
  if (first && 'sent' in first && first.kind === 'lost') {
    client.broken = true;
    throw lost(first, connection.session.lastWords());
  }
  const agreed =
    first && 'seq' in first
      ? valueAt(first.message, ['params', 'notifications', 'resourceSubscriptions'])
      : undefined;
  if (Array.isArray(agreed) && agreed.includes(uri)) return end;
  await end();
  const evidence = first && ('seq' in first ? [frameEvidence(first)] : replyEvidence(first));
  throw new CaseFailure(
    'subscription-rejected',
    "subscriptions/listen was not acknowledged for the case's URI.",
    evidence,
  );
}

export const resourceSubscription: Probe<'resource-subscription'> = async (probe, run) => {
  const { client } = run;
  const { uri } = probe;
  if (valueAt(client.connection.handshake.capabilities, ['resources', 'subscribe']) !== true) {
    run.notExercised = 'The server does not declare resources.subscribe.';
    return;
  }
  await expectResult(client, 'resources/read', uri, 'resource-unreadable');
  const updated = notified(
    client,
    'notifications/resources/updated',
    (params) => member(params, 'uri') === uri,
  );
  const unsubscribe = await (client.modern ? listen : subscribe)(client, uri);
  try {
    for (const trigger of callsOf(probe))
      await run.succeed(trigger, 'unexpected-outcome', 'The triggering call');
    const waitMs = probe.max_wait_seconds * 1000;
    const update = await settledWithin(Promise.race([updated, run.stage.cancelled]), waitMs);
    const { session } = client.connection;
    if (!update && session.ended) {
      client.broken = true;
      throw new CaseFailure(
        'transport-closed',
        'The server went away before it sent an update.',
        session.lastWords(),
      );
    }
    if (!update) {
      const message = `No notifications/resources/updated for the case's URI came within ${seconds(waitMs)}.`;
      throw new CaseFailure('subscription-notification-missing', message);
    }
  } catch (error) {
    // The verdict stands, but a later case should not inherit the subscription.
    if (!client.broken) await unsubscribe().catch(() => {});
    throw error;
  }
  await unsubscribe();
};
