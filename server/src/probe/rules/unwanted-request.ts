import { isObject, member, type Json } from '../../formats/json.ts';
import type { FrameRule } from '../audit/frame-rule.ts';
import { SPEC } from '../citations.ts';

const NEEDS = new Map<Json | undefined, string>([
  ['roots/list', 'roots'],
  ['sampling/createMessage', 'sampling'],
  ['elicitation/create', 'elicitation'],
]);

export const unwantedRequest: FrameRule = {
  id: 'unwanted-request',
  code: 'AX7009',
  group: 'protocol',
  severity: 'error',
  summary: 'The server asks the client for something that the client did not offer.',
  rationale:
    'Many hosts have no roots, sampling or elicitation, and the call that depends on one fails or hangs there. Before revision 2025-06-18 this is a warning. In 2026-07-28 a server sends no requests at all.',
  citations: [SPEC.lifecycle, SPEC.modernStdio],
  remedy: "Look at the client's capabilities first, and do without the feature where it is missing.",
  *audit(frame, { method, result }, { modern, revision = '', clientCapabilities }) {
    if (frame.kind === 'request' && modern) {
      yield {
        cause: 'modern',
        message:
          'The server sends a request of its own, which revision 2026-07-28 forbids. Hosts will not answer it.',
        remedy: 'Return a result of type "input_required" with "inputRequests".',
      };
      return;
    }
    const embedded = modern ? member(result, 'inputRequests') : undefined;
    const asked =
      frame.kind === 'request'
        ? [method]
        : Object.values(isObject(embedded) ? embedded : {}).map((each) => member(each, 'method'));
    for (const each of asked) {
      const capability = NEEDS.get(each);
      if (!capability || member(clientCapabilities, capability)) continue;
      yield {
        cause: capability,
        severity: revision < '2025-06-18' ? 'warning' : undefined,
        message: `The server sends the request ${each}, though the client did not declare the "${capability}" capability. It fails in every host without ${capability}.`,
      };
    }
  },
};
