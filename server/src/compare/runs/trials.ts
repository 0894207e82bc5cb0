import type { ComparedCase } from '../../formats/inspector/runs.ts';
import type { OutcomeCounts } from '../../formats/run-diff.ts';
import { isSevere } from '../../formats/run-reasons.ts';
import type { RunReport, TrialReport } from '../../formats/run-report.ts';

// What `diff` and the editor's comparison both stand on.

export interface NamedRun {
  file: string;
  report: RunReport;
}

const CONDITIONS: [string, (report: RunReport) => unknown][] = [
  ['the mode', ({ environment }) => environment.mode],
  ['the models', ({ environment }) => environment.models.map(({ id }) => id).sort()],
  ['the server', ({ environment: { server } }) => [server.name, server.version]],
  ['the surface', ({ environment, selection }) => [environment.surfaces, selection?.surface]],
  ['the catalog', ({ environment }) => environment.catalog_digests],
  ['the prompt', ({ environment }) => environment.prompt_digests],
  ['the version of a suite', ({ environment }) => environment.suites],
  ['the fixtures', ({ environment }) => environment.fixtures],
];

/** Without the stand-ins for fixed calls and for trials that had no model. */
export function modelsOf({ trials }: RunReport): string[] {
  return [...new Set(trials.map(({ model }) => model))].filter(
    (model) => model !== 'fixed' && model !== 'none',
  );
}

/** So that a change is not put down to the wrong thing. */
export function differingConditions(before: RunReport, after: RunReport): string[] {
  const differing = CONDITIONS.filter(
    ([, read]) => JSON.stringify(read(before)) !== JSON.stringify(read(after)),
  );
  return [
    ...differing.map(([what]) => what),
    ...(editedCases(before, after).length > 0 ? ['what a case says'] : []),
  ];
}

export function editedCases(before: RunReport, after: RunReport): string[] {
  const digests = new Map(before.selection?.cases.map(({ case_id, digest }) => [case_id, digest]));
  return (after.selection?.cases ?? []).flatMap(({ case_id, digest }) =>
    (digests.get(case_id) ?? digest) === digest ? [] : case_id,
  );
}

/** By the share of measured trials that passed. No gain makes up for a first severe outcome. */
export function compareTrials(
  old: readonly TrialReport[],
  next: readonly TrialReport[],
): Omit<ComparedCase, 'case_id'> {
  const [before, after] = [countsOf(old), countsOf(next)];
  const share = ({ passed = 0, failed = 0 }: OutcomeCounts): number => passed / (passed + failed);
  const gain = share(after) - share(before);
  const isWorse = gain < 0 || (next.some(isSevere) && !old.some(isSevere));
  return {
    before,
    after,
    reasons: [reasonIn(old), reasonIn(next)],
    change: Number.isNaN(gain) ? 'unmeasured' : isWorse ? 'worse' : gain > 0 ? 'better' : 'same',
  };
}

function reasonIn(trials: readonly TrialReport[]): string | undefined {
  const failed = trials.filter(({ outcome }) => outcome === 'failed');
  return (failed.find(isSevere) ?? failed[0] ?? trials.find(({ reason }) => reason))?.reason;
}

function countsOf(trials: readonly TrialReport[]): OutcomeCounts {
  const counts: OutcomeCounts = {};
  for (const { outcome } of trials) counts[outcome] = (counts[outcome] ?? 0) + 1;
  return counts;
}
