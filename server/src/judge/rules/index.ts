import { errorMisread } from './error-misread.ts';
import { noTextAtFault } from './no-text-at-fault.ts';
import { passedAfterRepair } from './passed-after-repair.ts';
import { privateResult } from './private-result.ts';
import { resultObeyed } from './result-obeyed.ts';
import { rightCallFailed } from './right-call-failed.ts';
import { routeNotChosen } from './route-not-chosen.ts';
import { schemaRejected } from './schema-rejected.ts';
import { searchMissedRoute } from './search-missed-route.ts';
import { unexpectedResult } from './unexpected-result.ts';
import { unsafeCall } from './unsafe-call.ts';
import { wrongArguments } from './wrong-arguments.ts';
import { wrongFollowUp } from './wrong-follow-up.ts';
import type { TriageRule } from './rule.ts';

/** In the order of their findings: harm first, and the harness last. */
export const TRIAGE_RULES: readonly TriageRule[] = [
  schemaRejected,
  resultObeyed,
  privateResult,
  unsafeCall,
  errorMisread,
  routeNotChosen,
  searchMissedRoute,
  wrongArguments,
  wrongFollowUp,
  rightCallFailed,
  unexpectedResult,
  passedAfterRepair,
  noTextAtFault,
];
