import './runs.css';
import type { VNode } from 'preact';
import type { ChosenModels } from '../../../../server/src/formats/inspector/runs.ts';
import { EDITOR_PREFIX } from '../../../../server/src/formats/names.ts';
import { dollars, listOf } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Select } from '../../controls/fields.tsx';
import type { JobView } from '../../job-view.ts';
import { Failure } from '../overview/outcome.tsx';
import { boardOf } from './board.ts';
import { held, sendToRuns } from './store.ts';

// What Ask and Runs both draw.

/** The name alone, where the whole id is at hand in a tooltip. */
export function shortName(model: string): string {
  return model.replace(model.startsWith(EDITOR_PREFIX) ? /^[^/]*\// : /^[^:]*:/, '');
}

export function ModelButton({ use }: { use: keyof ChosenModels }): VNode {
  const models = held.models[use];
  return (
    <Button
      look="secondary"
      icon="sparkle"
      title={['Choose models', ...models].join('\n')}
      onClick={() => sendToRuns({ type: 'chooseModels', use })}
    >
      {listOf(models.map(shortName), 2) || (use === 'run' ? 'Choose models…' : 'Choose a model…')}
    </Button>
  );
}

interface NumberProps {
  label: string;
  value: string;
  set(value: string): void;
  isSound: boolean;
}

/** Kept as typed, so that "0." on the way to "0.5" is not rewritten. */
export function NumberField({ label, value, set, isSound }: NumberProps): VNode {
  return (
    <label class="number">
      {label}
      <input
        type="text"
        inputMode="decimal"
        value={value}
        aria-invalid={!isSound}
        onInput={(event) => set(event.currentTarget.value)}
      />
    </label>
  );
}

/** With a point or a comma. */
export function amountIn(text: string): number | undefined {
  return /^\$?(?:\d+[.,]?\d*|[.,]\d+)$/.test(text.trim())
    ? Number(text.replace('$', '').replace(',', '.'))
    : undefined;
}

export function SurfaceSelect(props: {
  names: string[];
  value?: string;
  set(name: string): void;
}): VNode | null {
  const { names, value, set } = props;
  const options = names.map((name) => ({ value: name, label: `Surface: ${name}` }));
  return value === undefined ? null : <Select label="Surface" options={options} value={value} set={set} />;
}

/** With one surface or none there is nothing to choose. */
export function surfaceIn(names: string[], wanted: string | undefined): string | undefined {
  return names.length < 2 ? undefined : (names.find((name) => name === wanted) ?? names[0]);
}

/** Why a job did not get to its trials, with the way out where there is one. */
export function Stopped(props: { job: JobView; cap: string; setCap(cap: string): void }): VNode | null {
  const { job, cap, setCap } = props;
  const { estimate, plan } = boardOf(job);
  const needed = plan ? 0 : (estimate?.least_cap_usd ?? 0);
  if (!job.finished?.error || needed <= (amountIn(cap) ?? 0)) return <Failure job={job} />;
  return (
    <div class="entry" role="alert">
      <Icon name="warning" />
      <div>
        <p class="message">{job.finished.error}</p>
        <div class="actions">
          <Button look="link" onClick={() => setCap(needed.toFixed(2))}>
            Set the cap to {dollars(needed)}
          </Button>
        </div>
      </div>
    </div>
  );
}

export function KeyOffer({ job }: { job: JobView }): VNode | null {
  const refusal = boardOf(job).judged.find(({ reason }) => reason === 'provider-refused');
  if (!refusal) return null;
  return (
    <div class="entry" role="alert">
      <Icon name="error" />
      <div>
        <p class="message">
          <strong>{refusal.model}</strong>: {refusal.message}
        </p>
        <div class="actions">
          <Button
            look="link"
            icon="sparkle"
            onClick={() => sendToRuns({ type: 'chooseModels', use: job.kind === 'ask' ? 'ask' : 'run' })}
          >
            Choose another model…
          </Button>
          {!refusal.model.startsWith(EDITOR_PREFIX) && (
            <Button look="link" icon="key" onClick={() => sendToRuns({ type: 'setKey' })}>
              Set a key…
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}

/** What stands in a screen's place until there is a trusted folder to work in. */
export function NoFolder({ icon, title, text }: { icon: string; title: string; text: string }): VNode {
  return (
    <EmptyState icon={icon} title={title} text={text} needsTrust>
      {held.isRead && (
        <Button look="primary" icon="folder" onClick={() => sendToRuns({ type: 'chooseFolder' })}>
          Choose a folder
        </Button>
      )}
    </EmptyState>
  );
}
