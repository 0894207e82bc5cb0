import { Cassettes, type Cassette } from '../agent/cassettes.ts';
import { PortablePaths } from '../agent/portable-paths.ts';
import type { ClaimsReport } from '../formats/claims.ts';
import type { Config } from '../formats/config.ts';
import { EXIT } from '../formats/errors.ts';
import type { JobContext, JobResult } from '../formats/job.ts';
import { member } from '../formats/json.ts';
import { groupBy } from '../formats/lists.ts';
import type { Surface } from '../formats/run-config.ts';
import type { TrialStart } from '../formats/trial.ts';
import { listOf } from '../formats/words.ts';
import { buildClaimsReport, type JudgedCassette } from '../judge/claims.ts';
import { judgeTrial } from '../judge/trial.ts';
import { unrunTrial } from '../judge/unrun.ts';
import { loadConfig } from '../workspace/config.ts';
import { selectCases, type SelectedCase } from './run/selection.ts';
import { caseDigests, changesSince } from './run/staleness.ts';
import { FIXED } from './run/state.ts';

const RECORD = 'Record it with run --mode live.';

export interface ClaimRequest {
  root: string;
  /** Files, folders or globs of cases. With none, the workspace's. */
  files: readonly string[];
  cases?: string[];
  configFile?: string;
}

interface Setting {
  paths: PortablePaths;
  config: Config;
  context: JobContext;
}

/** Judges the stored cassettes by today's cases and effects, with no model and no server. */
export async function claim(request: ClaimRequest, context: JobContext): Promise<JobResult<ClaimsReport>> {
  const config = await loadConfig(request.root, request.configFile);
  const store = new Cassettes(request.root);
  const paths = PortablePaths.ofWorkspace(request.root);
  const judged: JudgedCassette[] = [];
  for (const selected of await selectCases(request, config, context)) {
    const stored = await store.ofCase(selected.case.case_id);
    judged.push(...judgeStored(selected, stored, { paths, config, context }));
  }
  const report = buildClaimsReport(judged);
  const outcomes = new Set(judged.map(({ trial }) => trial.outcome));
  if (outcomes.has('invalid') && !outcomes.has('failed')) return { exitCode: EXIT.badInput, report };
  return { exitCode: report.passed ? EXIT.passed : EXIT.failed, report };
}

function judgeStored(
  selected: SelectedCase,
  stored: readonly Cassette[],
  setting: Setting,
): JudgedCassette[] {
  const { config, context } = setting;
  const testCase = selected.case;
  const own = stored.filter(({ start }) => (start.model === FIXED) === (testCase.fixed_calls !== undefined));
  if (own.length === 0) {
    const message = `There is no cassette for this case. ${RECORD}`;
    return [{ trial: unrunTrial(testCase, { model: 'none', repeat: 1 }, 'missing-cassette', message) }];
  }
  const changes = ({ start }: Cassette): string[] =>
    changesSince(
      start.digests,
      caseDigests({ ...setting, surface: surfaceOf(start, config) }, selected, start.model),
    );
  const byTrial = groupBy(own, ({ start }) =>
    JSON.stringify([start.model, start.surface_name, start.repeat]),
  );
  return [...byTrial.values()].map((cassettes) => {
    const fresh = cassettes.find((each) => changes(each).length === 0);
    const cassette = fresh ?? cassettes[0]!;
    const { file, start, events } = cassette;
    // Secrets are masked in the cassette, so they must be in the answer key too.
    const trial = fresh
      ? judgeTrial(events, context.redact(testCase), context.redact(config.effects))
      : unrunTrial(
          testCase,
          start,
          'stale-cassette',
          `Changed since the recording: ${listOf(changes(cassette))}. ${RECORD}`,
        );
    return { trial: { ...trial, cassette: file }, lines: events.length, surface: start.surface_name };
  });
}

function surfaceOf({ surface_name }: TrialStart, { surfaces }: Config): Surface {
  const named = surface_name === undefined ? undefined : member(surfaces, surface_name);
  return (named as Surface | undefined) ?? { kind: 'individual' };
}
