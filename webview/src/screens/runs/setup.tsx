import type { VNode } from 'preact';
import {
  ceilingText,
  isEditors,
  type ListedCase,
  type Offer,
  type RunChoice,
} from '../../../../server/src/formats/inspector/runs.ts';
import { DEFAULT_CAP_USD } from '../../../../server/src/formats/limits.ts';
import { count, dollars } from '../../../../server/src/formats/words.ts';
import { Button } from '../../controls/button.tsx';
import { Checkbox, Select } from '../../controls/fields.tsx';
import { send } from '../../editor.ts';
import { useKept } from '../../state.ts';
import { boardOf, lastJob } from './board.ts';
import { amountIn, ModelButton, NumberField, surfaceIn, SurfaceSelect } from './shared.tsx';
import { held, sendToRuns } from './store.ts';

const MOST_REPEATS = 1000;
export const REPEAT_FAULT = `Repeats must be a whole number from 1 to ${MOST_REPEATS}.`;
export const CAP_FAULT = 'The cap must be an amount of US dollars, such as 0.50.';
const MODES = [
  { value: 'live', label: 'Live', hint: 'A model uses the server, and cassettes are recorded.' },
  {
    value: 'schema',
    label: 'Schema only',
    hint: 'A model sees the catalog; its calls are checked and stubbed.',
  },
  { value: 'replay', label: 'Replay', hint: 'The cassettes are judged again. No model is asked.' },
  {
    value: 'execute',
    label: 'Replay on server',
    hint: "The recorded calls go to today's server. No model is asked.",
  },
  { value: 'dry', label: 'Dry', hint: 'The cases are held against the catalog. Nothing is called.' },
] as const;

interface Form {
  mode?: (typeof MODES)[number]['value'];
  repeat: string;
  cap: string;
  surface?: string;
  allowMutation: boolean;
  /** What the last estimate was asked for, so that it is not shown for anything else. */
  estimated?: string;
}

export function useRunForm(): [Form, (change: Partial<Form>) => void] {
  const initial = { repeat: '1', cap: DEFAULT_CAP_USD.toFixed(2), allowMutation: false };
  const [form, set] = useKept<Form>('runs.form', initial);
  return [form, (change) => set({ ...form, ...change })];
}

export function repeatsIn(text: string): number | undefined {
  const repeat = /^\s*\d+\s*$/.test(text) ? Number(text) : 0;
  return repeat >= 1 && repeat <= MOST_REPEATS ? repeat : undefined;
}

/** What to run and on what, with the most that it can cost beside the button that starts it. */
export function Setup({ offer, chosen }: { offer: Offer; chosen: ListedCase[] }): VNode {
  const [form, change] = useRunForm();
  const mode = form.mode ?? (offer.hasCassettes ? 'replay' : 'live');
  const isAsking = mode === 'live' || mode === 'schema';
  const callsServer = mode === 'live' || mode === 'execute';
  const models = held.models.run;
  const asked = isAsking ? chosen.filter(({ isFixed }) => !isFixed).length : 0;
  const hasCap = asked > 0 && !(models.length > 0 && models.every(isEditors));
  const cap = amountIn(form.cap);
  const repeat = repeatsIn(form.repeat) ?? 0;
  const isRepeatSound = repeat > 0;
  const fault =
    (chosen.length === 0 && 'Tick at least one case.') ||
    (isAsking && !isRepeatSound && REPEAT_FAULT) ||
    (hasCap && cap === undefined && CAP_FAULT);

  const surface = surfaceIn(offer.surfaces, form.surface);
  const work: RunChoice = {
    ...(mode === 'execute' ? { mode: 'replay', execute: true } : { mode }),
    cases: chosen.length < offer.cases.length ? chosen.map(({ case_id }) => case_id) : undefined,
    repeat: isAsking ? repeat : undefined,
    surface,
    allowMutation: (callsServer && form.allowMutation) || undefined,
  };
  const key = JSON.stringify([work, models, chosen.length]);
  const estimating = form.estimated === key ? lastJob('estimate') : undefined;
  const estimate = estimating && boardOf(estimating).estimate;
  const run = lastJob('run');
  const running = run && !run.finished ? run : undefined;
  const trials = (asked * Math.max(1, models.length) + chosen.length - asked) * repeat;
  const start = (): void => {
    // From now on it is the user's choice, and does not turn to replay as cassettes appear.
    change({ mode });
    sendToRuns({ type: 'run', choice: { ...work, maxCost: cap } });
  };

  return (
    <div class="run-setup">
      <div class="controls">
        <Button
          look={running ? 'secondary' : 'primary'}
          icon={running ? 'stop-circle' : 'play'}
          disabled={!running && Boolean(fault)}
          onClick={() => (running ? send({ type: 'cancel', job: running.id }) : start())}
        >
          {running ? (running.stopping ? 'Force stop' : 'Cancel run') : `Run ${count(chosen.length, 'case')}`}
        </Button>
        <Select label="Mode" options={MODES} value={mode} set={(value) => change({ mode: value })} />
        {asked > 0 && <ModelButton use="run" />}
        <SurfaceSelect names={offer.surfaces} value={surface} set={(name) => change({ surface: name })} />
        {isAsking && (
          <NumberField
            label="Repeats"
            value={form.repeat}
            isSound={isRepeatSound}
            set={(value) => change({ repeat: value })}
          />
        )}
        {hasCap && (
          <NumberField
            label="Cap $"
            value={form.cap}
            isSound={cap !== undefined}
            set={(value) => change({ cap: value })}
          />
        )}
        {callsServer && (
          <Checkbox
            label="Allow real writes"
            value={form.allowMutation}
            set={(allowMutation) => change({ allowMutation })}
          />
        )}
      </div>
      {fault ? (
        <p class="fault" role="alert">
          {fault}
        </p>
      ) : (
        <p class="muted">
          {MODES.find(({ value }) => value === mode)!.hint}{' '}
          {asked > 0 && (
            <>
              {count(trials, 'trial')}. <strong>{ceilingText(models, cap ?? DEFAULT_CAP_USD)}.</strong>{' '}
              {estimate?.trials === 0 ? (
                <span role="status">No trial would get as far as a model. A dry run says why.</span>
              ) : estimate ? (
                <span role="status">
                  Likely {estimate.cost_usd > 0 && `${dollars(estimate.cost_usd)} and `}
                  {count(estimate.tokens, 'token')}.{' '}
                  {estimate.least_cap_usd > (cap ?? 0) && (
                    <Button look="link" onClick={() => change({ cap: estimate.least_cap_usd.toFixed(2) })}>
                      It needs a cap of {dollars(estimate.least_cap_usd)}: set it
                    </Button>
                  )}
                </span>
              ) : (
                <Button
                  look="link"
                  title="Start the server to price its catalog. No model is asked."
                  disabled={estimating && !estimating.finished}
                  onClick={() => (change({ estimated: key }), sendToRuns({ type: 'estimate', choice: work }))}
                >
                  Estimate
                </Button>
              )}
            </>
          )}
        </p>
      )}
      {estimating?.finished?.error && !estimating.stopping && (
        <p class="fault" role="alert">
          {estimating.finished.error}
        </p>
      )}
    </div>
  );
}
