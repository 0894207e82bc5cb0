import type { RuleInfo } from '../../formats/rule.ts';

export const childLeftBehind: RuleInfo = {
  id: 'child-left-behind',
  code: 'AX7021',
  group: 'protocol',
  severity: 'warning',
  summary: 'A process that the server started is still running after the server has exited.',
  rationale:
    'Hosts end only the process that they started, so each session leaves an orphan with its memory, ports and locks. This is not checked on Windows.',
  citations: [],
  remedy: 'End child processes before exiting, with SIGKILL for one that does not go by itself.',
};
