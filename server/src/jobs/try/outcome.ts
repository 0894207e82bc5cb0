import { join } from 'node:path';
import { safeName } from '../../agent/cassettes.ts';
import { harmsIn, hasFlipped, isInterrupted, isMeasured, pairsOf } from '../../compare/paired.ts';
import { EXIT, messageOf, type ExitCode } from '../../formats/errors.ts';
import type { JobResult } from '../../formats/job.ts';
import type { Overlay } from '../../formats/overlay.ts';
import type { ArmTrial, Comparison, TryReport } from '../../formats/try-report.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import { workspacePath } from '../../workspace/files.ts';
import { makeLocalPart, makeRoom, timeStamp } from '../../workspace/local-folder.ts';
import { writeOverlay } from '../../workspace/overlay-file.ts';
import { writeText } from '../../workspace/write.ts';
import type { Experiment } from './experiment.ts';

const KEPT_TRIES = 20;
const TRY_NAME = /^\d{4}-[\dTZ-]+$/;

export function statusOf(trials: readonly ArmTrial[]): Pick<TryReport, 'status' | 'message'> {
  const cut = trials.find(isInterrupted);
  return cut ? { status: 'incomplete', message: cut.message } : { status: 'complete' };
}

/** Undefined if all was measured that could be. */
export function exitCodeOfGaps(trials: readonly ArmTrial[], signal: AbortSignal): ExitCode | undefined {
  if (signal.aborted) return EXIT.cancelled;
  if (trials.some(({ outcome }) => outcome === 'invalid')) return EXIT.badInput;
  if (trials.some(({ outcome }) => outcome === 'infrastructure')) return EXIT.unreachable;
  return trials.some(isInterrupted) || !trials.some(isMeasured) ? EXIT.failed : undefined;
}

/** For `catch`: a server that does not start ends the job, and is no fault of ours. */
export function unstarted(error: unknown): JobResult<never> {
  if (error instanceof StartFailure) return { exitCode: error.exitCode, error: error.message };
  throw error;
}

/** Keeps both traces of each pair that flipped, and each that did new harm. The local folder keeps the newest tries. */
export async function keepFlips({ run, traces }: Experiment, { trials, harms }: Comparison): Promise<void> {
  const before = trials.filter(({ arm }) => arm === 'before');
  const after = trials.filter(({ arm }) => arm !== 'before');
  const harmed = new Set(harms.map(({ case_id }) => case_id));
  const didHarm = (trial: ArmTrial): boolean => harmed.has(trial.case_id) && harmsIn(trial).length > 0;
  const flipped = pairsOf(before, after).filter((pair) => hasFlipped(pair) || didHarm(pair.after));
  const kept = new Set([...flipped.flatMap((pair) => [pair.before, pair.after]), ...after.filter(didHarm)]);
  if (kept.size === 0) return;
  const { root } = run.settings;
  try {
    const folder = newTryFolder(root);
    for (const trial of kept) {
      const file = join(
        folder,
        `${safeName(trial.case_id)}.${safeName(trial.model)}.${trial.repeat}.${trial.arm}.jsonl`,
      );
      const text = traces.get(trial)!.map((event) => `${JSON.stringify(event)}\n`);
      await writeText(file, run.paths.hideIn(text.join('')), { fsync: false });
      trial.trace = workspacePath(root, file);
    }
  } catch (error) {
    run.context.emit({ type: 'note', text: `The traces were not kept. ${messageOf(error)}` });
  }
}

/** A draft was paid for and would not come again, so it can be applied later. Returns the file. */
export async function keepWinner({ run }: Experiment, overlay: Overlay): Promise<string | undefined> {
  const {
    settings: { root },
    context,
  } = run;
  try {
    return await writeOverlay(root, join(newTryFolder(root), 'winner.json'), context.redact(overlay));
  } catch (error) {
    context.emit({ type: 'note', text: `The winner was not kept. ${messageOf(error)}` });
    return undefined;
  }
}

function newTryFolder(root: string): string {
  const all = makeLocalPart(root, 'tries');
  makeRoom(all, TRY_NAME, KEPT_TRIES);
  return join(all, `${timeStamp()}-${process.pid}`);
}
