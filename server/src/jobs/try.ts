import { refuseIdleOverlay } from '../agent/overlay.ts';
import { changesOf, overlayOfPatch } from '../compare/overlay-changes.ts';
import { compareArms } from '../compare/paired.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { JobContext, JobResult, TryRequest } from '../formats/job.ts';
import { FORMATS } from '../formats/names.ts';
import type { Overlay } from '../formats/overlay.ts';
import type { Change, TryReport } from '../formats/try-report.ts';
import { count, listOf } from '../formats/words.ts';
import { roleOf, withCasesAtStake } from './try/cases.ts';
import { placeChanges } from './try/changes.ts';
import { BEFORE, Experiment } from './try/experiment.ts';
import { exitCodeOfGaps, keepFlips, statusOf, unstarted } from './try/outcome.ts';

/** Runs the same cases without and with an overlay, and says whether it helps. */
export function tryOverlay(request: TryRequest, context: JobContext): Promise<JobResult<TryReport>> {
  return Experiment.use(request, context, (experiment) => compare(request, experiment, context)).catch(
    unstarted,
  );
}

async function compare(
  request: TryRequest,
  experiment: Experiment,
  context: JobContext,
): Promise<JobResult<TryReport>> {
  const overlay = overlayOf(request, experiment);
  const patched = Object.keys(overlay.tools);
  const { toolbox } = experiment.surveyWith(patched);
  const changes = effectiveChanges(overlay, experiment);

  const selected = experiment.run.cases;
  const cases = withCasesAtStake(selected, experiment.pool, overlay, toolbox);
  if (cases.length > selected.length) await experiment.prepare(cases);
  const chosen = new Set(selected);
  const labels = experiment.run.cases.map((each) => ({
    case_id: each.case.case_id,
    role: roleOf(each, patched, toolbox),
    added: chosen.has(each) ? undefined : true,
  }));
  const added = labels.filter((label) => label.added).length;
  if (added > 0)
    context.emit({
      type: 'note',
      text: `Adding ${count(added, 'case')} that the patch could steal or break.`,
    });

  const arms = [BEFORE, { name: 'after', overlay }];
  const estimate = experiment.estimate(arms);
  if (request.estimateOnly) return { exitCode: EXIT.passed };
  const played = await experiment.play(arms, estimate);
  const comparison = compareArms(labels, played.get('before')!, played.get('after')!);
  await keepFlips(experiment, comparison);
  await placeChanges(changes, experiment.originOf(patched));

  const { trials, ...judged } = comparison;
  const gaps = exitCodeOfGaps(trials, context.signal);
  const whenWhole = judged.usage.before.passed.d > 0 ? EXIT.passed : EXIT.failed;
  const exitCode = judged.verdict === 'hurts' ? EXIT.failed : (gaps ?? whenWhole);
  const report: TryReport = {
    format: FORMATS.try,
    ...statusOf(trials),
    exit_code: exitCode,
    ...judged,
    changes,
    spent: experiment.models.spent(),
    environment: experiment.environment(),
    trials,
  };
  context.emit({ type: 'tried', report });
  if (gaps === EXIT.cancelled) return { exitCode: gaps, error: 'Cancelled.', report };
  return { exitCode, report };
}

function overlayOf({ overlay, patch }: TryRequest, experiment: Experiment): Overlay {
  const entry = patch && experiment.surveyWith([patch.tool]).toolbox.entryOf(patch.tool);
  const given = entry
    ? overlayOfPatch(entry, patch.operations)
    : (overlay ?? { tools: patch ? { [patch.tool]: {} } : {} });
  refuseIdleOverlay(given, new Set(experiment.run.surveys.flatMap(({ toolbox }) => toolbox.names)));
  return given;
}

/** Two arms that show a model the same would only measure noise. */
function effectiveChanges(overlay: Overlay, experiment: Experiment): Change[] {
  const tools = Object.keys(overlay.tools);
  const changes = tools.flatMap((tool) =>
    changesOf(experiment.surveyWith([tool]).toolbox.catalog, { tools: { [tool]: overlay.tools[tool]! } }),
  );
  const why =
    'A model is shown only "description" and "inputSchema", and the server already has these as they are given.';
  if (changes.length === 0) throw new InputError(`The overlay changes nothing. ${why}`);
  const idle = tools.filter((name) => !changes.some(({ tool }) => tool === name));
  if (idle.length > 0)
    experiment.run.context.emit({
      type: 'note',
      text: `The overlay changes nothing in ${listOf(idle, 5)}. ${why}`,
    });
  return changes;
}
