import { isObject, valueAt } from '../../formats/json.ts';
import { methodAnswered, type FrameRule } from '../audit/frame-rule.ts';
import { shapeFaults } from '../audit/result-shapes.ts';
import { SPEC } from '../citations.ts';

const ENVELOPE = /^(?:resultType|ttlMs|cacheScope)$/;

export const malformedResult: FrameRule = {
  id: 'malformed-result',
  code: 'AX7007',
  group: 'protocol',
  severity: 'error',
  summary: 'A result does not have the shape that its method must return in the agreed revision.',
  rationale:
    'Clients check results against the protocol and throw on the first fault, so one bad content block or a `null` in place of a missing member loses the whole result. A content type from a later revision is a warning.',
  citations: [SPEC.lifecycle, SPEC.tools, SPEC.modernMessages, SPEC.caching],
  remedy: 'Give the member the type that the protocol names, and leave optional ones out rather than null.',
  *audit(frame, { result }, { revision, modern }) {
    const method = methodAnswered(frame);
    if (frame.kind !== 'result' || !frame.request || !isObject(result) || revision === undefined) return;
    if (method === 'server/discover' && !modern) return;
    const name = method === 'tools/call' ? valueAt(frame.request.message, ['params', 'name']) : undefined;
    for (const { at, problem, tooNew } of shapeFaults(method, result, revision, modern)) {
      // These come from the server's plumbing, not from one tool.
      const tool = typeof name === 'string' && !ENVELOPE.test(at) ? name : undefined;
      yield {
        tool,
        cause: tool === undefined ? `${at} ${problem} ${method}` : `${at} ${problem}`,
        severity: tooNew ? 'warning' : undefined,
        message: `The result of ${tool ?? method} is malformed: "${at}" ${problem}. Hosts that check it reject the whole result.`,
      };
    }
  },
};
