import { Cassettes } from '../agent/cassettes.ts';
import type { Case } from '../formats/case.ts';
import type { ClaimsReport } from '../formats/claims.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { JobResult } from '../formats/job.ts';
import { CASE_FILES } from '../formats/names.ts';
import type { TrialStart } from '../formats/trial.ts';
import { buildClaimsReport, type JudgedCassette } from '../judge/claims.ts';
import type { Effects } from '../judge/effects.ts';
import { fillText } from '../judge/facts.ts';
import { groupBy } from '../judge/tally.ts';
import { judgeTrial } from '../judge/trial.ts';
import { unrunTrial } from '../judge/unrun.ts';
import { loadCases } from '../workspace/cases.ts';
import { loadConfig } from '../workspace/config.ts';

export interface ClaimRequest {
  root: string;
  /** Files, folders or globs of cases. With none, the workspace's. */
  files: readonly string[];
  configFile?: string;
}

/** Judges the stored cassettes by today's cases and effects, with no model and no server. */
export async function claim({ root, files, configFile }: ClaimRequest): Promise<JobResult<ClaimsReport>> {
  const [cases, { effects = {} }] = await Promise.all([loadCases(root, files), loadConfig(root, configFile)]);
  if (cases.length === 0)
    throw new InputError(`No case was found. Write one in a file such as ${CASE_FILES[0]}.`);
  const store = new Cassettes(root);
  const judged: JudgedCassette[] = [];
  for (const loaded of cases) judged.push(...(await judgeStored(loaded.case, effects, store)));
  const report = buildClaimsReport(judged);
  const outcomes = new Set(judged.map(({ trial }) => trial.outcome));
  if (outcomes.has('invalid') && !outcomes.has('failed')) return { exitCode: EXIT.badInput, report };
  return { exitCode: outcomes.size === 1 && outcomes.has('passed') ? EXIT.passed : EXIT.failed, report };
}

async function judgeStored(testCase: Case, effects: Effects, store: Cassettes): Promise<JudgedCassette[]> {
  const stored = (await store.ofCase(testCase.case_id)).filter(
    ({ start }) => (start.model === 'fixed') === (testCase.fixed_calls !== undefined),
  );
  if (stored.length === 0) {
    const message = 'There is no cassette for this case. Record one with run --mode live.';
    return [{ trial: unrunTrial(testCase, { model: 'none', repeat: 1 }, 'missing-cassette', message) }];
  }
  const byTrial = groupBy(stored, ({ start }) =>
    JSON.stringify([start.model, start.surface_name, start.repeat]),
  );
  return [...byTrial.values()].map(([newest]) => {
    const { file, start, events } = newest!;
    const trial = isCurrent(testCase, start)
      ? judgeTrial(events, testCase, effects)
      : unrunTrial(
          testCase,
          start,
          'stale-cassette',
          'The case has changed since the recording. Record it with run --mode live.',
        );
    return { trial: { ...trial, cassette: file }, lines: events.length, surface: start.surface_name };
  });
}

function isCurrent({ request, principal, fixture }: Case, start: TrialStart): boolean {
  return (
    fillText(request, start.facts) === start.request &&
    principal === start.principal &&
    fixture === start.fixture?.name
  );
}
