import { member, valueAt, type Json } from '../../formats/json.ts';
import { methodAnswered, type FrameRule } from '../audit/frame-rule.ts';
import { SPEC } from '../citations.ts';

const NEEDS = new Map<Json | undefined, string[]>([
  ['notifications/message', ['logging']],
  ['notifications/tools/list_changed', ['tools', 'listChanged']],
  ['notifications/prompts/list_changed', ['prompts', 'listChanged']],
  ['notifications/resources/list_changed', ['resources', 'listChanged']],
  ['notifications/resources/updated', ['resources', 'subscribe']],
]);

export const undeclaredCapability: FrameRule = {
  id: 'undeclared-capability',
  code: 'AX7010',
  group: 'protocol',
  severity: 'error',
  summary: 'The server has tools, or sends notifications, without declaring the capability.',
  rationale:
    'A host asks only for what is declared: without `tools` it shows none. An undeclared notification is a warning, as hosts ignore it. It is only advice for the Python SDK, whose high-level server never declares them.',
  citations: [SPEC.tools, SPEC.lifecycle],
  remedy: 'Declare it under "capabilities" in the handshake.',
  *audit(frame, { method, result }, { capabilities }) {
    if (capabilities === undefined) return;
    const hasTools = methodAnswered(frame) === 'tools/list' && valueAt(result, ['tools', 0]) !== undefined;
    if (hasTools && !member(capabilities, 'tools')) {
      yield {
        cause: 'tools',
        message:
          'The server lists tools but does not declare the "tools" capability, so hosts show none of them.',
      };
    }
    const needed = NEEDS.get(method);
    if (!needed || valueAt(capabilities, needed)) return;
    // The Python SDK is known by the empty "experimental" that it always declares.
    const isStock = JSON.stringify(member(capabilities, 'experimental')) === '{}';
    yield {
      cause: needed.join('.'),
      severity: isStock ? 'info' : 'warning',
      message: `The server sends ${method} but does not declare the "${needed.join('.')}" capability, so hosts may ignore it.`,
    };
  },
};
