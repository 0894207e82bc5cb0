import type { RuleInfo } from '../../formats/rule.ts';
import { brokenListing } from './broken-listing.ts';
import { startFailed } from './start-failed.ts';

export const PROBE_RULES: readonly RuleInfo[] = [startFailed, brokenListing];
