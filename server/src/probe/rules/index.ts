import type { RuleInfo } from '../../formats/rule.ts';
import { FRAME_RULES } from '../audit/auditor.ts';
import { REQUEST_RULES } from '../battery/requests.ts';
import { TOOL_RULES } from '../tools/judge.ts';
import { backendRefused } from './backend-refused.ts';
import { brokenListing } from './broken-listing.ts';
import { childLeftBehind } from './child-left-behind.ts';
import { discoverMishandled } from './discover-mishandled.ts';
import { ignoresStdinClose } from './ignores-stdin-close.ts';
import { serverCrash } from './server-crash.ts';
import { startFailed } from './start-failed.ts';
import { stdoutNoise } from './stdout-noise.ts';
import { unstableToolList } from './unstable-tool-list.ts';
import { versionNegotiation } from './version-negotiation.ts';

export const PROBE_RULES: readonly RuleInfo[] = [
  startFailed,
  brokenListing,
  stdoutNoise,
  ...FRAME_RULES,
  versionNegotiation,
  discoverMishandled,
  ...REQUEST_RULES,
  unstableToolList,
  ignoresStdinClose,
  childLeftBehind,
  serverCrash,
  ...TOOL_RULES,
  backendRefused,
];
