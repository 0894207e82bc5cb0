import { parameterHeaders } from '../../../mcp/parameter-headers.ts';
import type { Probe } from '../case-run.ts';
import { howItFailed } from '../client.ts';
import { CaseFailure } from '../failure.ts';

const REQUEST_CANCELLED = -32800;
/** Below this, whether the reply or the cancellation is first is a race. */
const FAST_CALL_MS = 100;

export const cancellation: Probe<'cancellation'> = async (probe, run) => {
  const { tool, grace_seconds, reason, require_honored = true } = probe;
  const { client } = run;
  const { connection } = client;
  const plain = await run.succeed(probe, 'unexpected-outcome', 'Before any cancelling, the call');
  run.tooFastToCancel = require_honored && plain.reply.ms < FAST_CALL_MS;

  const args = run.argumentsOf(probe);
  const headers = client.modern ? parameterHeaders(run.tool(tool).inputSchema, args) : {};
  run.attempts++;
  const request = connection.open(
    'tools/call',
    { name: tool, arguments: args },
    { timeoutMs: grace_seconds * 1000, headers },
  );
  void connection.cancel(request, reason);
  const reply = await request.reply;
  // Over HTTP, a stream that ends with no reply is silence too.
  const isSilence =
    reply.kind === 'lost' &&
    !connection.session.ended &&
    (reply.cause !== 'closed' || reply.status !== undefined);
  if (isSilence && reply.cause === 'cancelled') {
    run.notExercised = 'In this revision a client cancels over HTTP by hanging up, so no reply can be seen.';
  }
  if (!isSilence) {
    const called = client.called(reply);
    if (called.code === undefined && require_honored) {
      throw new CaseFailure(
        'cancellation-ignored',
        `A cancelled call to ${tool} still gave its result.`,
        called.evidence,
      );
    }
    if (called.code !== undefined && called.code !== REQUEST_CANCELLED) {
      throw new CaseFailure(
        'cancellation-errored',
        `A cancelled call to ${tool} ${howItFailed(called)}.`,
        called.evidence,
      );
    }
  }
  if (!require_honored) await run.succeed(probe, 'recovery-failed', 'After a cancelled one, the call');
};
