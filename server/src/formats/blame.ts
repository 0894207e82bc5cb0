import type { Blame } from './run-report.ts';

/** Their details quote what the model sent, which differs from trial to trial though the cause is one. */
const VARYING = new Set(['wrong-arguments', 'passed-after-repair', 'search-missed-route']);

/** The `cause` of the finding that a trial's blame goes into. Blames of one rule and cause share a finding. */
export function causeOf({ rule, route, tool, parameter, other, detail }: Blame): string {
  return JSON.stringify([route ?? tool, parameter, other, !VARYING.has(rule) && detail]);
}
