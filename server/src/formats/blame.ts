import type { Blame } from './run-report.ts';

/** The `cause` of the finding that a trial's blame goes into. Blames of one rule and cause share a finding. */
export function causeOf({ rule, route, tool, parameter, other, detail }: Blame): string {
  return JSON.stringify([route ?? tool, parameter, other, rule === 'no-text-at-fault' && detail]);
}
