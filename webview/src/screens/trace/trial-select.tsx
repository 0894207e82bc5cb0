import type { VNode } from 'preact';
import type { TrialKey } from '../../../../server/src/formats/inspector/shell.ts';
import { Select } from '../../controls/fields.tsx';
import type { Timeline, Trial } from './timeline.ts';

export function keyOf({ case_id, model, repeat }: TrialKey): string {
  return JSON.stringify([case_id, model, repeat]);
}

export function trialIn({ trials }: Timeline, key: string | undefined): Trial | undefined {
  return key ? [...trials.values()].find((trial) => keyOf(trial) === key) : undefined;
}

function titleOf({ case_id, model, repeat, report }: Trial): string {
  return [case_id, model, repeat > 1 && `#${repeat}`, report?.outcome].filter(Boolean).join(' · ');
}

export function TrialSelect(props: {
  timeline: Timeline;
  trial?: Trial;
  choose(key: string): void;
}): VNode | null {
  const { timeline, trial, choose } = props;
  const options = [...timeline.trials.values()].map((each) => ({ value: keyOf(each), label: titleOf(each) }));
  if (options.length === 0) return null;
  return (
    <Select
      label="Trial"
      options={[{ value: '', label: 'All trials' }, ...options]}
      value={trial ? keyOf(trial) : ''}
      set={choose}
    />
  );
}
