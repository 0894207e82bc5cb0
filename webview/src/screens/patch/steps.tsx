import type { VNode } from 'preact';
import type { TrialChoice, Work } from '../../../../server/src/formats/inspector/patch.ts';
import { ceilingText, isEditors, type Offer } from '../../../../server/src/formats/inspector/runs.ts';
import { DEFAULT_CAP_USD } from '../../../../server/src/formats/limits.ts';
import { count, dollars } from '../../../../server/src/formats/words.ts';
import { Button } from '../../controls/button.tsx';
import { Checkbox } from '../../controls/fields.tsx';
import { send } from '../../editor.ts';
import type { JobView } from '../../job-view.ts';
import { navigate, useKept } from '../../state.ts';
import { boardOf, lastJob } from '../runs/board.ts';
import { CAP_FAULT, REPEAT_FAULT, repeatsIn, useRunForm } from '../runs/setup.tsx';
import { amountIn, ModelButton, NumberField, surfaceIn, SurfaceSelect } from '../runs/shared.tsx';
import { held } from '../runs/store.ts';
import { sendToPatch } from './store.ts';
import { isPromising, jobOf, type Version } from './versions.ts';

const NARROWED_FROM = 12;

interface Step {
  title: string;
  icon: string;
  hint: string;
  /** What it has a model do. */
  asks?: 'words' | 'trials';
  canEstimate?: boolean;
  take(): void;
}

interface StepsProps {
  work: Work;
  offer?: Offer;
  before?: string;
  version?: Version;
  running?: JobView;
}

/** What can be done now, with the next step first and the most that it can cost under it. */
export function Steps(props: StepsProps): VNode {
  const { work, offer, version, running } = props;
  // The cap and the surface are the ones that Runs has.
  const [shared, changeShared] = useRunForm();
  const [form, setForm] = useKept('patch.form', { repeat: '3', atStake: true, estimated: '' });
  const models = held.models.run;
  const cases = offer?.cases.filter(({ isFixed }) => !isFixed).length ?? 0;
  const canNarrow = cases > NARROWED_FROM && work.topic.tool !== undefined;
  const [repeat, maxCost] = [repeatsIn(form.repeat), amountIn(shared.cap)];
  const surface = surfaceIn(offer?.surfaces ?? [], shared.surface);
  const choice = { repeat: repeat ?? 1, maxCost, surface, atStake: canNarrow && form.atStake };

  const steps = stepsFor(props, cases, choice);
  const [next] = steps;
  const asks = running ? [] : steps.flatMap((step) => step.asks ?? []);
  const hasCap = asks.length > 0 && !(models.length > 0 && models.every(isEditors));
  const faultOf = (step: Step): string | false =>
    (step.asks === 'trials' && repeat === undefined && REPEAT_FAULT) ||
    (step.asks !== undefined && hasCap && maxCost === undefined && CAP_FAULT);
  const fault = steps.map(faultOf).find(Boolean);

  const key = JSON.stringify([version?.text, models, cases, { ...choice, maxCost: 0 }]);
  const estimating = form.estimated === key && work.tried === version?.text ? jobOf(work, 'try') : undefined;
  const estimate = estimating && boardOf(estimating).estimate;
  const askEstimate = (): void => {
    setForm({ ...form, estimated: key });
    sendToPatch({ type: 'try', text: version!.text, choice: { ...choice, estimateOnly: true } });
  };
  // An estimate is a try, and would take the place of another text's verdict.
  const canEstimate = next?.canEstimate && !jobOf(work, 'try')?.events.some(({ type }) => type === 'tried');

  return (
    <div class="run-setup patch-steps">
      <div class="controls">
        {steps.map((step, at) => (
          // By place, so that the keyboard's focus stays on the next step as that changes.
          <Button
            key={at}
            look={at === 0 && !running ? 'primary' : 'secondary'}
            icon={step.icon}
            title={step.hint}
            disabled={Boolean(faultOf(step))}
            onClick={step.take}
          >
            {step.title}
          </Button>
        ))}
      </div>
      {asks.length > 0 && (
        <div class="controls">
          <ModelButton use="run" />
          {asks.includes('trials') && (
            <>
              <SurfaceSelect
                names={offer?.surfaces ?? []}
                value={surface}
                set={(name) => changeShared({ surface: name })}
              />
              <NumberField
                label="Repeats"
                value={form.repeat}
                isSound={repeat !== undefined}
                set={(value) => setForm({ ...form, repeat: value })}
              />
            </>
          )}
          {hasCap && (
            <NumberField
              label="Cap $"
              value={shared.cap}
              isSound={maxCost !== undefined}
              set={(cap) => changeShared({ cap })}
            />
          )}
          {asks.includes('trials') && canNarrow && (
            <Checkbox
              label="Only cases at stake"
              value={form.atStake}
              set={(atStake) => setForm({ ...form, atStake })}
            />
          )}
        </div>
      )}
      {fault || offer?.fault ? (
        <p class="fault" role="alert">
          {fault || offer?.fault}
        </p>
      ) : (
        !running && (
          <p class="muted">
            {next?.hint}{' '}
            {asks.length > 0 && (
              <strong>
                {ceilingText(models, maxCost ?? DEFAULT_CAP_USD)}
                {!next?.asks && ' for each try or draft'}.{' '}
              </strong>
            )}
            {canEstimate &&
              (estimate ? (
                <span role="status">
                  Likely {estimate.cost_usd > 0 && `${dollars(estimate.cost_usd)} and `}
                  {count(estimate.tokens, 'token')}.
                </span>
              ) : (
                <Button look="link" title="Price the catalog. No model is asked." onClick={askEstimate}>
                  Estimate
                </Button>
              ))}
          </p>
        )
      )}
    </div>
  );
}

function stepsFor(
  { work, before, version, running }: StepsProps,
  cases: number,
  choice: TrialChoice,
): Step[] {
  const { topic, applied, toolsFile } = work;
  if (running) {
    const title = running.stopping ? 'Force stop' : 'Cancel';
    return [
      {
        title,
        icon: 'stop-circle',
        hint: 'What has been measured is kept.',
        take: () => send({ type: 'cancel', job: running.id }),
      },
    ];
  }
  if (applied?.outcome === 'applied') return [afterApplying(work)];

  const draft: Step | false = topic.tool !== undefined && {
    title: version?.author ? 'Draft again' : 'Draft a description',
    icon: 'sparkle',
    hint: 'A model writes a few texts, and each is linted. No case is run.',
    asks: 'words',
    take: () => sendToPatch({ type: 'describe', maxCost: choice.maxCost }),
  };
  const improve: Step | false = cases > 0 &&
    topic.pointer === '/description' && {
      title: 'Improve',
      icon: 'wand',
      hint: 'A model drafts a few texts, each is tried, and the best is tried again on cases that its author never saw.',
      asks: 'trials',
      take: () => sendToPatch({ type: 'improve', choice }),
    };
  const only = (...steps: (Step | false | undefined)[]): Step[] => steps.filter((step) => !!step);
  if (!version?.text.trim() || version.text === before)
    return work.wantsImprove ? only(improve, draft) : only(draft, improve);

  const { text, placed, proof } = version;
  const trials = 2 * cases * choice.repeat * Math.max(1, held.models.run.length);
  const attempt: Step | false = cases > 0 && {
    title: proof ? 'Try again' : 'Try this patch',
    icon: 'beaker',
    canEstimate: true,
    hint: `${choice.atStake ? 'Up to ' : ''}${count(cases, 'case')} with and without it, in ${count(trials, 'trial')}${toolsFile ? ' with stubbed calls' : ''}. No file changes.`,
    asks: 'trials',
    take: () => sendToPatch({ type: 'try', text, choice }),
  };
  const edit = placed?.change.patch?.edits?.[0];
  const isFavoured = proof !== undefined && isPromising(proof);
  const apply: Step | undefined =
    placed &&
    (edit && applied?.text !== text
      ? {
          title: isFavoured ? 'Apply' : proof ? 'Apply anyway' : 'Apply untried',
          icon: 'replace',
          hint: `Edits ${edit.location.file}, and leaves it unsaved.`,
          take: () => sendToPatch({ type: 'apply', job: placed.job.id, text }),
        }
      : {
          title: 'Copy the text',
          icon: 'copy',
          hint: 'Its place in the source is not certain, so paste it there yourself.',
          take: () => sendToPatch({ type: 'copy', text }),
        });
  if (!proof) return only(attempt, apply, draft);
  return isFavoured ? only(apply, attempt, draft) : only(draft, improve, attempt, apply);
}

function afterApplying({ toolsFile }: Work): Step {
  if (toolsFile !== undefined)
    return {
      title: 'Go to Runs',
      icon: 'run-all',
      hint: 'Make the same change in the server, then run its cases.',
      take: () => navigate({ screen: 'runs' }),
    };
  const isRun = lastJob('run') !== undefined;
  return {
    title: isRun ? 'Run again' : 'Check again',
    icon: isRun ? 'debug-rerun' : 'play',
    hint: isRun ? "Saves, rebuilds and runs the last run's cases." : 'Saves, rebuilds and checks the server.',
    take() {
      send({ type: isRun ? 'rerun' : 'check' });
      if (isRun) navigate({ screen: 'runs' });
    },
  };
}
