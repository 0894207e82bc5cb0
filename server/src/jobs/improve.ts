import { EXIT } from '../formats/errors.ts';
import type { ImproveRequest, JobContext, JobResult } from '../formats/job.ts';
import { FORMATS } from '../formats/names.ts';
import type { Candidate, ImproveReport } from '../formats/try-report.ts';
import { refuseOtherThanOverlay, writeOverlay } from '../workspace/overlay-file.ts';
import { Rounds } from './improve/rounds.ts';
import { applyChange, placeChanges } from './try/changes.ts';
import { Experiment } from './try/experiment.ts';
import { exitCodeOfGaps, keepWinner, statusOf, unstarted } from './try/outcome.ts';

/** From failed cases to a description that was measured. No file of the user's is written unless the request says so. */
export async function improve(
  request: ImproveRequest,
  context: JobContext,
): Promise<JobResult<ImproveReport>> {
  if (request.writeOverlay !== undefined) await refuseOtherThanOverlay(request.root, request.writeOverlay);
  return Experiment.use(request, context, (experiment) => conduct(request, experiment, context)).catch(
    unstarted,
  );
}

async function conduct(
  request: ImproveRequest,
  experiment: Experiment,
  context: JobContext,
): Promise<JobResult<ImproveReport>> {
  const rounds = new Rounds(request, experiment);
  await rounds.widen();
  rounds.estimate();
  if (request.estimateOnly) return { exitCode: EXIT.passed };
  const { outcome, summary } = await rounds.play();
  const { found, failure } = rounds;
  const changes = found.candidates.flatMap((candidate) => candidate.changes);
  await placeChanges(changes, experiment.originOf(changes.map(({ tool }) => tool)));

  const gaps = exitCodeOfGaps(experiment.played, context.signal);
  const winner = found.candidates.find(({ name }) => name === found.winner);
  const stands = winner !== undefined && outcome !== 'refuted';
  const status = failure
    ? { status: 'incomplete' as const, message: failure.error }
    : statusOf(experiment.played);
  const mayApply = outcome === 'confirmed' || status.status === 'complete';
  const written = stands && gaps !== EXIT.cancelled ? await write(request, winner, mayApply, context) : [];
  const isMended = stands || !experiment.played.some((trial) => trial.outcome === 'failed');
  const exitCode = failure?.exitCode ?? gaps ?? (isMended ? EXIT.passed : EXIT.failed);
  const report: ImproveReport = {
    format: FORMATS.improve,
    ...status,
    exit_code: exitCode,
    outcome,
    summary,
    drafted_by: experiment.models.drafter.id,
    written,
    kept: stands && written.length === 0 ? await keepWinner(experiment, winner.overlay) : undefined,
    ...found,
    spent: experiment.models.spent(),
    environment: experiment.environment(),
  };
  context.emit({ type: 'improved', report });
  if (gaps === EXIT.cancelled) return { exitCode: gaps, error: 'Cancelled.', report };
  return { exitCode, report };
}

async function write(
  request: ImproveRequest,
  { overlay, changes }: Candidate,
  mayApply: boolean,
  context: JobContext,
): Promise<string[]> {
  const { root, writeOverlay: name, apply } = request;
  const written = name === undefined ? [] : [await writeOverlay(root, name, context.redact(overlay))];
  if (!apply) return written;
  const edited = mayApply ? await applyChange(root, changes[0]!) : undefined;
  if (edited !== undefined) return [...written, edited];
  const why = mayApply
    ? 'the place of the text is not certain, or it has changed since'
    : 'not all trials got to run';
  context.emit({ type: 'note', text: `The source was not edited: ${why}.` });
  return written;
}
