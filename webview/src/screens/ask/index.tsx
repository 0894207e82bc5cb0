import './ask.css';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { ceilingText, isEditors, type Offer } from '../../../../server/src/formats/inspector/runs.ts';
import { DEFAULT_CAP_USD } from '../../../../server/src/formats/limits.ts';
import { count, dollars } from '../../../../server/src/formats/words.ts';
import { Button } from '../../controls/button.tsx';
import { Checkbox, Select } from '../../controls/fields.tsx';
import { Findings } from '../../controls/findings.tsx';
import { useKeptScroll } from '../../controls/scroll.ts';
import { send } from '../../editor.ts';
import { foldOf, type JobView } from '../../job-view.ts';
import { state, useArrival, useKept } from '../../state.ts';
import { Notes } from '../overview/outcome.tsx';
import { boardOf, lastJob, showTrace } from '../runs/board.ts';
import {
  amountIn,
  KeyOffer,
  ModelButton,
  NoFolder,
  NumberField,
  Stopped,
  surfaceIn,
  SurfaceSelect,
} from '../runs/shared.tsx';
import { held, useOffer } from '../runs/store.ts';
import { Conversation } from './conversation.tsx';
import { SaveAsCase, sendToAsk } from './save.tsx';
import { Talk } from './talk.ts';

interface Form {
  request: string;
  cap: string;
  principal?: string;
  fixture?: string;
  surface?: string;
  allowMutation: boolean;
}

const talkOf = foldOf(
  () => new Talk(),
  (talk, event) => event.type === 'trial' && talk.add(event.event),
);

function useAskForm(): [Form, (change: Partial<Form>) => void] {
  const initial = { request: '', cap: DEFAULT_CAP_USD.toFixed(2), allowMutation: false };
  const [form, set] = useKept<Form>('ask.form', initial);
  return [form, (change) => set({ ...form, ...change })];
}

export function Ask(): VNode {
  const offer = useOffer();
  const job = lastJob('ask');
  const scroll = useKeptScroll(job);
  if (!offer || !state.trusted) {
    const text = 'Asking starts the server and lets a model call its tools.';
    return <NoFolder icon="comment" title="Watch a model use this server" text={text} />;
  }
  return (
    <div class="ask" ref={scroll}>
      <Composer offer={offer} job={job} />
      {job ? (
        <Outcome key={job.id} job={job} offer={offer} />
      ) : (
        <p class="empty">
          Each call that the model makes shows here, with what it got back. Then you can save the request as a
          case.
        </p>
      )}
    </div>
  );
}

function Composer({ offer, job }: { offer: Offer; job?: JobView }): VNode {
  const running = job?.finished ? undefined : job;
  // Once it is answered, the next action is to save it.
  const answered = job && talkOf(job).end?.reason === 'answer' && talkOf(job).start?.request;
  const [form, change] = useAskForm();
  const box = useRef<HTMLTextAreaElement>(null);
  useArrival('ask', () => box.current?.focus());
  const { principals, fixtures, surfaces } = offer;
  const models = held.models.ask;
  const principal = principals.find((name) => name === form.principal);
  const fixture = fixtures.find(({ name }) => name === form.fixture);
  const surface = surfaceIn(surfaces, form.surface);
  const hasCap = !models.some(isEditors);
  const cap = amountIn(form.cap);
  const allowMutation = !fixture?.disposable && form.allowMutation;
  const request = form.request.trim();
  const canAsk = request !== '' && !(hasCap && cap === undefined);
  const ask = (): void => {
    const choice = { request, principal, fixture: fixture?.name, surface, allowMutation, maxCost: cap };
    if (canAsk && !running) sendToAsk({ type: 'ask', choice });
  };
  const writes = fixture?.disposable
    ? `Writes go to the disposable fixture.`
    : allowMutation
      ? 'Writes reach real data.'
      : 'Calls that may write are blocked.';
  return (
    <div class="run-setup">
      <textarea
        ref={box}
        rows={2}
        aria-label="Request"
        placeholder="Ask what a user would, in their words"
        value={form.request}
        onInput={(event) => change({ request: event.currentTarget.value })}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
          event.preventDefault();
          ask();
        }}
      />
      <div class="controls">
        <Button
          look={running || request === answered ? 'secondary' : 'primary'}
          icon={running ? 'stop-circle' : 'send'}
          title={running ? undefined : 'Enter asks; Shift+Enter starts a new line'}
          disabled={!running && !canAsk}
          onClick={() => (running ? send({ type: 'cancel', job: running.id }) : ask())}
        >
          {running ? 'Stop' : 'Ask'}
        </Button>
        <ModelButton use="ask" />
        <NameSelect
          noun="Principal"
          names={principals}
          value={principal}
          set={(name) => change({ principal: name })}
        />
        <NameSelect
          noun="Fixture"
          names={fixtures.map(({ name }) => name)}
          value={fixture?.name}
          set={(name) => change({ fixture: name })}
        />
        <SurfaceSelect names={surfaces} value={surface} set={(name) => change({ surface: name })} />
        {hasCap && (
          <NumberField
            label="Cap $"
            value={form.cap}
            isSound={cap !== undefined}
            set={(value) => change({ cap: value })}
          />
        )}
        {!fixture?.disposable && (
          <Checkbox
            label="Allow real writes"
            value={allowMutation}
            set={(on) => change({ allowMutation: on })}
          />
        )}
      </div>
      {hasCap && cap === undefined ? (
        <p class="fault" role="alert">
          The cap must be an amount of US dollars, such as 0.50.
        </p>
      ) : (
        <p class="muted">
          {writes}{' '}
          {hasCap ? <strong>{ceilingText(models, cap!)}.</strong> : "It uses the editor's own quota."}
        </p>
      )}
    </div>
  );
}

function NameSelect(props: {
  noun: string;
  names: string[];
  value?: string;
  set(name: string): void;
}): VNode | null {
  const { noun, names, value = '', set } = props;
  const options = ['', ...names].map((name) => ({ value: name, label: `${noun}: ${name || 'none'}` }));
  return names.length === 0 ? null : <Select label={noun} options={options} value={value} set={set} />;
}

function Outcome({ job, offer }: { job: JobView; offer: Offer }): VNode {
  const [form, change] = useAskForm();
  const talk = talkOf(job);
  const { spent, judged } = boardOf(job);
  const { start, end } = talk;
  const facts = [
    spent && spent.tokens > 0 && count(spent.tokens, 'token'),
    spent && spent.cost_usd > 0 && dollars(spent.cost_usd),
  ];
  // A server that did not start, or a schema that the provider refused. Nothing else is judged here.
  const errors = job.findings.filter(
    ({ severity }) => severity === 'error' && (!start || end?.reason === 'provider'),
  );
  // The trial never began, as when its fixture could not be set up.
  const obstacle = !start && !job.finished?.error && errors.length === 0 && judged[0]?.message;
  return (
    <>
      <Stopped job={job} cap={form.cap} setCap={(cap) => change({ cap })} />
      <Findings job={job} findings={errors} />
      <Notes notes={obstacle ? [...job.notes, obstacle] : job.notes} />
      <KeyOffer job={job} />
      <Conversation talk={talk} isLive={!job.finished} isRefused={judged[0]?.reason === 'provider-refused'} />
      {start && job.finished && (
        <>
          <p class="ask-actions aside">
            <Button look="link" icon="list-tree" onClick={() => showTrace(job, start)}>
              Show the trace
            </Button>
            <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
          </p>
          {talk.entries.some(({ type }) => type === 'turn') && (
            <SaveAsCase job={job} talk={talk} offer={offer} />
          )}
        </>
      )}
    </>
  );
}
