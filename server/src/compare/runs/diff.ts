import type { CaseChange, DiffReport, Verdict } from '../../formats/diff.ts';
import { groupBy } from '../../formats/lists.ts';
import { isLeftOutOnPurpose, isMeasured } from '../../formats/run-reasons.ts';
import type { RunReport, TrialReport } from '../../formats/run-report.ts';
import { listOf } from '../../formats/words.ts';
import { catalogFigures, figuresOf, type Row } from './figures.ts';
import { compareTrials, differingConditions, editedCases, modelsOf } from './trials.ts';

/** A row is a case and a model. Only those that both runs measured, on the same case, enter a figure. */
export function runDifferences(before: RunReport, after: RunReport): Pick<DiffReport, 'cases' | 'runs'> {
  const edited = new Set(editedCases(before, after));
  const rows = rowsOf(before, after);
  const shared = rows
    .map((row) => ({ ...row, old: row.old.filter(isMeasured), next: row.next.filter(isMeasured) }))
    .filter(({ case_id, old, next }) => old.length > 0 && next.length > 0 && !edited.has(case_id));
  const changes = rows.map((row) => changeOf(row, edited.has(row.case_id)));
  const differs =
    suiteDifference(before, after) ?? (shared.length > 0 ? undefined : whyNoRows(before, after));
  const runs = {
    comparable: differs === undefined,
    differs,
    conditions: differingConditions(before, after),
    edited: [...edited],
    rows: shared.length,
  };
  if (differs !== undefined) return { runs };
  return { cases: changes, runs: { ...runs, ...figuresOf(shared), catalog: catalogFigures(before, after) } };
}

function rowsOf(before: RunReport, after: RunReport): Row[] {
  const keyOf = ({ case_id, model }: TrialReport): string => JSON.stringify([case_id, model]);
  const [was, is] = [groupBy(before.trials, keyOf), groupBy(after.trials, keyOf)];
  return [...new Set([...is.keys(), ...was.keys()])].map((key) => {
    const [old, next] = [was.get(key) ?? [], is.get(key) ?? []];
    const { case_id, model } = (next[0] ?? old[0])!;
    return { case_id, model, old, next };
  });
}

function changeOf({ case_id, model, old, next }: Row, isEdited: boolean): CaseChange {
  const { before, after, reasons, change } = compareTrials(old, next);
  const verdict = (): Verdict => {
    if (next.length === 0) return 'removed';
    if (change === 'worse') return 'regressed';
    if (!next.every((trial) => isMeasured(trial) || isLeftOutOnPurpose(trial)))
      return after.failed && !old.some(isMeasured) ? 'added' : 'errored';
    // Left out on purpose: that is a loss only if it used to be measured.
    if (!next.some(isMeasured)) return old.some(isMeasured) ? 'errored' : 'unchanged';
    if (change === 'unmeasured') return 'added';
    // A case that was made easier has mended nothing.
    if (change === 'better') return isEdited ? 'changed' : 'fixed';
    return after.failed && reasons[0] !== reasons[1] ? 'changed' : 'unchanged';
  };
  return {
    id: case_id,
    model,
    verdict: verdict(),
    passed: next.length === 0 ? undefined : !after.failed && after.passed !== undefined,
    baseline_reason: reasons[0],
    current_reason: reasons[1],
    baseline_trials: before,
    current_trials: after,
  };
}

function suiteDifference(before: RunReport, after: RunReport): string | undefined {
  const versionsIn = ({ environment }: RunReport): Map<string, string> =>
    new Map(
      [...groupBy(environment.suites, ({ name }) => name)].map(([name, own]) => [
        name,
        own.map(({ version }) => version ?? 'none').join(', '),
      ]),
    );
  const [was, is] = [versionsIn(before), versionsIn(after)];
  const moved = [...was].filter(([name, version]) => (is.get(name) ?? version) !== version);
  return (
    moved
      .map(([name, version]) => `the suite ${name} went from version ${version} to ${is.get(name)}`)
      .join('; ') || undefined
  );
}

function whyNoRows(before: RunReport, after: RunReport): string {
  const [was, is] = [modelsOf(before), modelsOf(after)];
  if (!before.trials.some(isMeasured)) return 'the old run measured nothing';
  if (!after.trials.some(isMeasured)) return 'the new run measured nothing';
  if (was.length > 0 && is.length > 0 && !was.some((model) => is.includes(model)))
    return `they share no model: the old run asked ${listOf(was, 4)}, and the new one ${listOf(is, 4)}`;
  return 'no case was measured in both, unedited and with the same model';
}
