import { GREENS_TO_CLOSE, type Verification } from '../formats/verification.ts';

const KEPT_RUNS = 10;
const NAMES = { server: 'the server', case: 'the case', evaluator: 'MCP Assay' } as const;

export type Attempt = Omit<Verification, 'state' | 'streak' | 'runs'> & { run: Verification['runs'][number] };

/** The entry after one run that was measured, with what made its streak start again. */
export function advance(
  before: Verification | undefined,
  { run, digests, ...named }: Attempt,
): { entry: Verification; restarted: string[] } {
  const isGreen = run.result === 'green';
  // Whatever has changed since, the fix still holds, and the ledger stays as it was committed.
  const isSameCheck = before?.case === named.case && before?.model === named.model;
  if (isGreen && before?.state === 'closed' && isSameCheck) return { entry: before, restarted: [] };
  const parts = Object.keys(NAMES) as (keyof typeof NAMES)[];
  const restarted =
    isGreen && before?.streak ? parts.filter((part) => before.digests[part] !== digests[part]) : [];
  const streak = isGreen ? (restarted.length > 0 ? 0 : (before?.streak ?? 0)) + 1 : 0;
  const state = streak >= GREENS_TO_CLOSE ? 'closed' : isGreen ? 'verifying' : 'open';
  const runs = [...(before?.runs ?? []), run].slice(-KEPT_RUNS);
  return {
    entry: { ...named, state, streak, digests, runs },
    restarted: restarted.map((part) => NAMES[part]),
  };
}
