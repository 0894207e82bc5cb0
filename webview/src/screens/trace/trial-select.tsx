import type { VNode } from 'preact';
import { Select } from '../../controls/fields.tsx';
import type { Trial } from './timeline.ts';
import type { TraceView } from './view.ts';

/** The model comes last, since a narrow box cuts the end off. */
function titleOf({ case_id, model, repeat, arm, report }: Trial): string {
  return [repeat > 1 ? `${case_id} #${repeat}` : case_id, arm, report?.outcome, model]
    .filter(Boolean)
    .join(' · ');
}

export function TrialSelect({ view }: { view: TraceView }): VNode | null {
  const { trials } = view.timeline;
  if (trials.size === 0) return null;
  const options = [...trials.values()]
    .sort((a, b) => a.index - b.index)
    .map((each) => ({ value: String(each.index), label: titleOf(each) }));
  return (
    <Select
      label="Trial"
      options={[{ value: 'all', label: 'All trials' }, ...options]}
      value={String(view.trial?.index ?? 'all')}
      set={(index) => view.showTrial(trials.get(Number(index)))}
    />
  );
}
