// From a job's results to a test's state. What was not measured never passes.
import type { Step } from '../../../server/src/formats/case.ts';
import type { Finding, Location } from '../../../server/src/formats/finding.ts';
import { member, valueAt, type Json, type JsonObject, type Path } from '../../../server/src/formats/json.ts';
import { remedyFor } from '../../../server/src/formats/probe-reasons.ts';
import type { CaseResult } from '../../../server/src/formats/probe-report.ts';
import type { Divergence, TrialReport } from '../../../server/src/formats/run-report.ts';
import { count } from '../../../server/src/formats/words.ts';
import { matches } from '../../../server/src/judge/match.ts';
import { slotsOf } from '../../../server/src/judge/steps.ts';

type State = 'passed' | 'failed' | 'errored' | 'skipped';

export interface Remark {
  text: string;
  diff?: { expected: string; actual: string };
  /** Within the test's own entry. */
  path?: Path;
  location?: Location;
  trial?: TrialReport;
}

export interface Verdict {
  state: State;
  /** A few words for the test's row. */
  note?: string;
  remarks: Remark[];
  durationMs?: number;
}

const STATES = {
  failed: 'failed',
  invalid: 'errored',
  infrastructure: 'errored',
  skipped: 'skipped',
  passed: 'passed',
} as const;
const WORST_FIRST: State[] = ['failed', 'errored', 'skipped', 'passed'];

const inWords = (label: string | undefined): string | undefined => label?.replaceAll('-', ' ');

/** A case is as good as its worst trial. `written` is the case as its file has it. */
export function caseVerdict(trials: readonly TrialReport[], written: Json): Verdict {
  const state = WORST_FIRST.find((each) => trials.some(({ outcome }) => STATES[outcome] === each))!;
  const worst = trials.filter(({ outcome }) => STATES[outcome] === state);
  const share = trials.length > 1 ? ` (${worst.length} of ${count(trials.length, 'trial')})` : '';
  const times = trials.flatMap(({ metrics }) => metrics?.wall_clock_ms ?? []);
  return {
    state,
    note: state === 'passed' ? undefined : `${inWords(worst[0]!.reason) ?? state}${share}`,
    remarks: trials.flatMap((trial) =>
      trial.outcome === 'passed' ? [] : remarkOn(trial, written, trials.length > 1),
    ),
    durationMs: times.length > 0 ? Math.max(...times) : undefined,
  };
}

function remarkOn(trial: TrialReport, written: Json, isOneOfMany: boolean): Remark {
  const { model, repeat, message = trial.outcome, divergence, checks = [] } = trial;
  const others = checks.filter(
    ({ status, detail }) => status === 'fails' && !message.includes(detail ?? '\0'),
  );
  const text = [
    isOneOfMany ? `${message} (${model} #${repeat})` : message,
    ...others.map(({ assertion, detail }) => `Also: ${detail ?? assertion}`),
  ].join('\n');
  if (trial.outcome !== 'failed') return { text, trial };
  // A diff takes the text's place beside the case, so it is shown only where the step is what the text is about.
  const isAboutStep = checks.some(
    ({ check, detail }) => check.startsWith('step:') && detail && message.includes(detail),
  );
  if (!divergence || !isAboutStep) return { text, trial, path: ['expected'] };
  const steps = valueAt(written, ['expected', 'calls']);
  const slot = Array.isArray(steps) ? slotsOf(steps as Step[])[divergence.step - 1] : undefined;
  return { text, diff: diffOf(divergence), trial, path: ['expected', 'calls', slot?.group ?? 0] };
}

/** Arguments that the case accepts read alike on both sides, so that only the fault is coloured. */
function diffOf({ expected, actual }: Divergence): Remark['diff'] {
  const wanted = expected.find(({ route }) => route === actual?.route) ?? expected[0]!;
  const sent: JsonObject = actual?.arguments ?? {};
  const missed = Object.entries(wanted.arguments ?? {}).filter(
    ([name, value]) => !matches(value, member(sent, name)),
  );
  const shown =
    wanted.route === actual?.route ? { ...sent, ...Object.fromEntries(missed) } : wanted.arguments;
  const sides = {
    expected: callText(wanted.route, shown),
    actual: actual ? callText(actual.route, sent) : '(no call)',
  };
  return sides.expected === sides.actual ? undefined : sides;
}

/** Few brackets, since the editor also squeezes both sides into one line beside the case. */
function callText(route: string, values: JsonObject = {}): string {
  const lines = Object.entries(values).map(([name, value]) => `${name}: ${JSON.stringify(value, null, 2)}`);
  return [route, ...lines].join('\n').replaceAll('\n', '\n  ');
}

export function probeVerdict({
  passed,
  errored,
  reason = '',
  message = reason,
  not_exercised,
  detail,
}: CaseResult): Verdict {
  if (not_exercised !== undefined)
    return { state: 'skipped', note: 'not exercised', remarks: [{ text: not_exercised }] };
  if (passed) return { state: 'passed', remarks: [] };
  const text = [message, remedyFor(reason)].filter(Boolean).join('\n');
  const diff =
    detail?.observed === undefined
      ? undefined
      : { expected: `${detail.bound}: ${detail.limit}`, actual: `${detail.bound}: ${detail.observed}` };
  return {
    state: errored ? 'errored' : 'failed',
    note: inWords(reason),
    remarks: [{ text, diff, path: detail && [detail.bound] }],
  };
}

/** As for the exit code, only an error fails. `gap` says why this part was not measured, if it was not. */
export function batteryVerdict(findings: readonly Finding[], gap?: string): Verdict {
  const remarkOf = ({ rule, message, remedy, location }: Finding): Remark => ({
    text: [`${message} (${rule})`, remedy].filter(Boolean).join('\n'),
    location,
  });
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length > 0)
    return { state: 'failed', note: count(errors.length, 'error'), remarks: errors.map(remarkOf) };
  const warnings = findings.filter(({ severity }) => severity === 'warning');
  const note = warnings.length > 0 ? count(warnings.length, 'warning') : undefined;
  const remarks = warnings.map(remarkOf);
  if (gap === undefined) return { state: 'passed', note, remarks };
  return { state: 'skipped', note: note ?? 'not measured', remarks: [{ text: gap }, ...remarks] };
}
