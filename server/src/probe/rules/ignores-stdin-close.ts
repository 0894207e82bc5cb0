import type { RuleInfo } from '../../formats/rule.ts';
import { SPEC } from '../citations.ts';

export const ignoresStdinClose: RuleInfo = {
  id: 'ignores-stdin-close',
  code: 'AX7020',
  group: 'protocol',
  severity: 'warning',
  summary: 'The server keeps running after its stdin is closed.',
  rationale:
    'Closing stdin is how a host ends a server, and all that happens when the host is killed. A server that stays on leaves one more process behind with each session.',
  citations: [SPEC.modernStdio],
  remedy: 'When stdin ends, stop timers, watchers and connection pools, or exit outright.',
};
