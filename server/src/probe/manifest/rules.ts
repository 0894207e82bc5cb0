import type { RuleInfo } from '../../formats/rule.ts';

const common = { group: 'behaviour', citations: [] } as const;
const NO_WAY_OUT =
  "A level or suppression hides the finding, but changes neither the case's verdict nor the exit status.";

export const caseFailed: RuleInfo = {
  ...common,
  id: 'probe-case-failed',
  code: 'AX9001',
  severity: 'error',
  summary: 'A case of the probe manifest failed.',
  rationale: `The server does not do what the manifest declares. The finding stands on the case's id and ends with the fixed reason. ${NO_WAY_OUT}`,
  remedy: 'Mend the server, or update the case if the change is meant.',
};

export const caseErrored: RuleInfo = {
  ...common,
  id: 'probe-case-errored',
  code: 'AX9002',
  severity: 'error',
  summary: 'A case of the probe manifest could not be judged.',
  rationale: `The server hung, went away or broke JSON-RPC, so the run is incomplete and exits with 3. The next case gets a new session. ${NO_WAY_OUT}`,
  remedy: "Read the request and the server's last words in the trace.",
};

export const caseNotExercised: RuleInfo = {
  ...common,
  id: 'probe-case-not-exercised',
  code: 'AX9003',
  severity: 'warning',
  summary: 'A case passed without reaching the feature that it is about.',
  rationale:
    'A case about a feature that the server does not declare or use passes. It would go on passing if the feature were lost by mistake, so it guards nothing.',
  remedy: 'Declare and use the feature, or remove the case.',
};

export const caseCallsWriter: RuleInfo = {
  ...common,
  id: 'read-only-case-calls-writer',
  code: 'AX9004',
  severity: 'warning',
  summary: 'A read_only case calls a tool that is marked as writing.',
  rationale:
    "The case runs, since the manifest is its author's word. But it needs no `--allow-mutation`, so whoever runs it against real data gets no warning.",
  remedy:
    'Name a sandbox in the case, and make it "mutating" if its kind allows that. If the tool only reads, set its readOnlyHint to true.',
};

export const tooFastToCancel: RuleInfo = {
  ...common,
  id: 'too-fast-to-cancel',
  code: 'AX9005',
  severity: 'warning',
  summary: 'A cancellation case calls a tool that may end before the cancellation arrives.',
  rationale:
    'When the plain call takes under 100 ms, the reply and the cancellation race, and the case may pass on one run and fail on the next. A case with `"require_honored": false` is left alone.',
  remedy: 'Cancel a call that takes longer, or set "require_honored" to false.',
};

export const MANIFEST_RULES = [caseFailed, caseErrored, caseNotExercised, caseCallsWriter, tooFastToCancel];
