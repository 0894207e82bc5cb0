import type { VNode } from 'preact';

/** A bar for the figure beside it. Shares are from 0 to 1; `unknown` is drawn hatched. */
export function Meter({ share, unknown }: { share: number; unknown?: number }): VNode {
  return (
    <span class={`meter${unknown === undefined ? '' : ' with-track'}`} aria-hidden="true">
      <span style={{ width: `${100 * share}%` }} />
      {!!unknown && <span class="unknown" style={{ width: `${100 * unknown}%` }} />}
    </span>
  );
}
