import { isObject, member, type Json } from '../../../formats/json.ts';
import type { CaseOf } from '../../../formats/probe-manifest.ts';
import { count } from '../../../formats/words.ts';
import type { Answer } from '../../../mcp/server-requests.ts';
import { validArguments } from '../../arguments/valid.ts';
import { relabel, type CaseRun, type Probe } from '../case-run.ts';
import { howItFailed } from '../client.ts';
import { CaseFailure } from '../failure.ts';

const METHODS = { sampling: 'sampling/createMessage', elicitation: 'elicitation/create' };

/** Makes the call on the case's own session, which has declared the capability. */
async function callAndAnswer(
  probe: CaseOf<'sampling' | 'elicitation'>,
  run: CaseRun,
  answer: (params: Json | undefined) => Answer,
): Promise<void> {
  const { probe: kind, tool, max_requests: limit } = probe;
  let requests = 0;
  let answered = 0;
  const flood = new Promise<never>((_resolve, reject) => {
    run.client.desk.answer = (method, params) => {
      if (method !== 'ping' && ++requests > limit) {
        const message = `One call to ${tool} made more than ${count(limit, 'request')} of the client, which is "max_requests".`;
        reject(new CaseFailure(`${kind}-request-flood`, message, [], { bound: 'max_requests', limit }));
      }
      if (method !== METHODS[kind]) return undefined;
      answered++;
      return answer(params);
    };
  });
  const called = await Promise.race([flood, run.call(probe)]).catch(
    relabel(
      ['transport-timeout'],
      `${kind}-stalled-call`,
      `The call to ${tool} did not end, though each request was answered.`,
    ),
  );
  run.measurements = { server_requests: requests };
  if (called.reply.kind === 'error') {
    throw new CaseFailure(
      `${kind}-invalid-request`,
      `The call to ${tool} ${howItFailed(called)}.`,
      called.evidence,
    );
  }
  if (answered === 0) run.notExercised = `${tool} sent no ${METHODS[kind]}.`;
  else if (called.code !== undefined && (kind === 'sampling' || probe.respond === 'accept')) {
    run.notExercised = `${tool} got its answer, but ended with isError.`;
  }
}

export const sampling: Probe<'sampling'> = (probe, run) =>
  callAndAnswer(probe, run, () => ({
    result: { role: 'assistant', content: { type: 'text', text: 'A probe wrote this.' }, model: 'none' },
  }));

export const elicitation: Probe<'elicitation'> = (probe, run) =>
  callAndAnswer(probe, run, (params) => {
    const schema = member(params, 'requestedSchema');
    if (typeof member(params, 'message') !== 'string' || !isObject(schema)) {
      return {
        error: { code: -32601, message: 'elicitation/create needs "message" and "requestedSchema".' },
      };
    }
    const content = probe.respond === 'accept' ? (validArguments(schema)?.value ?? {}) : undefined;
    return { result: { action: probe.respond, content } };
  });
