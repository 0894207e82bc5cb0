import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { freshId } from '../../../../server/src/formats/case-parts.ts';
import type { FromAsk, Offer, ToAsk } from '../../../../server/src/formats/inspector/runs.ts';
import { clip } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { Checkbox, Field, Select } from '../../controls/fields.tsx';
import { catchFocus } from '../../controls/focus.ts';
import { channel } from '../../editor.ts';
import type { JobView } from '../../job-view.ts';
import { navigate, useKept } from '../../state.ts';
import { argumentsOf, BLANK_DRAFT, caseOf, isKept, isPinned, type Draft, type Talk } from './talk.ts';

let reply: ToAsk | undefined;
export const sendToAsk = channel<ToAsk, FromAsk>('ask', (message) => (reply = message));

interface SaveProps {
  job: JobView;
  talk: Talk;
  offer: Offer;
}

/** The model's calls become the expectation, after the author has looked them over. */
export function SaveAsCase(props: SaveProps): VNode {
  const { job, talk } = props;
  // By the time of asking, which outlives a reload, as the job's id does not.
  const asked = talk.start!.recorded_at;
  const [kept, keep] = useKept<{ asked?: string; draft?: Draft }>('ask.draft', {});
  const draft = kept.asked === asked ? kept.draft : undefined;
  const setDraft = (next: Draft | undefined): void => keep({ asked, draft: next });
  const answer = reply?.job === job.id ? reply : undefined;
  if (answer && !answer.fault) {
    return (
      <div class="ask-actions" ref={catchFocus}>
        <span class="fact" role="status">
          <Icon name="check" />
          Saved as {answer.case_id} in {answer.suite}.
        </span>
        <Button look="link" icon="run-all" onClick={() => navigate({ screen: 'runs' })}>
          Go to Runs
        </Button>
      </div>
    );
  }
  if (draft) return <CaseForm {...props} draft={draft} setDraft={setDraft} fault={answer?.fault} />;
  return (
    <div class="ask-actions" ref={catchFocus}>
      <Button look="primary" icon="save" onClick={() => setDraft(BLANK_DRAFT)}>
        Save as case…
      </Button>
    </div>
  );
}

function CaseForm(props: SaveProps & { draft: Draft; setDraft(draft?: Draft): void; fault?: string }): VNode {
  const { job, talk, offer, draft, setDraft, fault } = props;
  const first = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // On a return to the tab, the focus stays with the tabs.
    if (document.activeElement !== document.body) return;
    first.current?.closest('section')?.scrollIntoView({ block: 'nearest' });
    first.current?.focus();
  }, []);
  const { request } = talk.start!;
  const taken = new Set(offer.cases.map(({ case_id }) => case_id));
  const id = draft.id ?? freshId(request, taken);
  const suite = offer.suites.find((each) => each === draft.suite) ?? offer.suites[0]!;
  const made = caseOf(talk, draft, id.trim());
  const change = (part: Partial<Draft>): void => setDraft({ ...draft, ...part });
  const tick = (key: string | number, on: boolean): void => change({ ticks: { ...draft.ticks, [key]: on } });
  const idFault = !made.case_id
    ? 'Give the case an id.'
    : taken.has(made.case_id)
      ? 'Another case has this id.'
      : undefined;
  const writes = talk.exchanges.some((each) => each.call.access !== 'read' && isKept(each, draft));
  const obstacle =
    (Object.keys(made.expected).length === 0 &&
      'Expect something: a case that expects nothing cannot fail.') ||
    (draft.asks && writes && 'A case that ends on a question changes nothing. Untick the calls that write.');
  const save = (): void => {
    if (!idFault && !obstacle) sendToAsk({ type: 'save', job: job.id, suite, case: made });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') setDraft();
    if (event.key === 'Enter' && event.target instanceof HTMLInputElement && !event.isComposing) save();
  };
  return (
    <section class="case-form" aria-label="Save as case" onKeyDown={onKeyDown}>
      <div class="pair">
        <Field label="Case id" error={idFault}>
          {(attributes) => (
            <input
              {...attributes}
              ref={first}
              type="text"
              value={id}
              onInput={(event) => change({ id: event.currentTarget.value })}
            />
          )}
        </Field>
        <Field label="Suite">
          {({ id: own }) => (
            <Select
              id={own}
              label="Suite"
              options={offer.suites.map((value) => ({ value, label: value }))}
              value={suite}
              set={(value) => change({ suite: value })}
            />
          )}
        </Field>
      </div>
      <fieldset>
        <legend>What must happen</legend>
        {talk.exchanges.map((exchange) => {
          const { id: call, route } = exchange.call;
          return (
            <div key={call} class="expected-call">
              <Checkbox
                label={`Calls ${route}`}
                value={isKept(exchange, draft)}
                set={(on) => tick(call, on)}
              />
              {isKept(exchange, draft) &&
                argumentsOf(exchange).map((entry) => (
                  <Checkbox
                    key={entry[0]}
                    label={`${entry[0]}: ${clip(JSON.stringify(entry[1]), 60)}`}
                    value={isPinned(exchange, entry, request, draft)}
                    set={(on) => tick(`${call}/${entry[0]}`, on)}
                  />
                ))}
            </div>
          );
        })}
        <Checkbox
          label="Ends on a question, having changed nothing"
          value={draft.asks}
          set={(asks) => change({ asks })}
        />
      </fieldset>
      <Field label="The answer contains" hint="Optional: a word or id that any right answer has.">
        {(attributes) => (
          <input
            {...attributes}
            type="text"
            value={draft.answer}
            onInput={(event) => change({ answer: event.currentTarget.value })}
          />
        )}
      </Field>
      {writes && !talk.start!.fixture?.disposable && (
        <p class="muted">
          It writes, so live runs skip it until it has a disposable fixture or real writes are allowed.
        </p>
      )}
      {(obstacle || fault) && (
        <p class="fault" role="alert">
          {obstacle || fault}
        </p>
      )}
      <div class="buttons">
        <Button look="primary" disabled={Boolean(idFault ?? obstacle)} onClick={save}>
          Add to suite
        </Button>
        <Button look="secondary" onClick={() => setDraft()}>
          Discard
        </Button>
      </div>
    </section>
  );
}
