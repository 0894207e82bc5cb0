import { diffArrays } from 'diff';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';

const DIFF_TIMEOUT_MS = 100;

const linesOf = (text: string): string[] => (text ? text.split(/\r?\n/) : []);

/** Line by line: what goes is marked −, and what comes is marked +. */
export function Diff({ before, after }: { before: string; after: string }): VNode {
  const runs = useMemo(() => {
    const [old, next] = [linesOf(before), linesOf(after)];
    return (
      diffArrays(old, next, { timeout: DIFF_TIMEOUT_MS }) ?? [
        { value: old, added: false, removed: true },
        { value: next, added: true, removed: false },
      ]
    );
  }, [before, after]);
  return (
    <div class="diff">
      {runs.flatMap(({ value, added, removed }, run) => {
        const Line = added ? 'ins' : removed ? 'del' : 'span';
        return value.map((line, at) => <Line key={`${run}/${at}`}>{line}</Line>);
      })}
    </div>
  );
}
