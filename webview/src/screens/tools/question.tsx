import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { settled } from '../../../../server/src/formats/form/values.ts';
import { isObject, member, type Json, type JsonObject } from '../../../../server/src/formats/json.ts';
import type { ElicitAction } from '../../../../server/src/formats/session.ts';
import { Button } from '../../controls/button.tsx';
import type { EventOf } from '../../job-view.ts';
import { redraw } from '../../state.ts';
import { Line } from './connection.tsx';
import { Form, Members } from './form/form.tsx';
import { command, currentSession, sessionJob } from './session.ts';

/** Answers are never stored, but outlive a visit to another tab. */
const answers = new WeakMap<object, JsonObject>();

/** The server's elicitation requests. None says which call it belongs to, so each shows under any item. */
export function Questions(): VNode {
  return (
    <>
      {[...currentSession().questions.values()].map((asked) => (
        <Question key={asked.question} asked={asked} />
      ))}
    </>
  );
}

function defaultsOf(schema: Json | undefined): JsonObject {
  const properties = member(schema, 'properties');
  const entries = Object.entries(isObject(properties) ? properties : {});
  return Object.fromEntries(
    entries.map(([name, property]) => [name, member(property, 'default') ?? undefined]),
  );
}

function Question({ asked }: { asked: EventOf<'question'> }): VNode {
  const { question, message, schema, url } = asked;
  const box = useRef<HTMLElement>(null);
  const [faults, setFaults] = useState<string[]>();
  const isFresh = !answers.has(asked);
  if (isFresh) answers.set(asked, defaultsOf(schema));
  const content = answers.get(asked)!;
  // The box takes the focus, not a field: keys meant for something else must not answer a server.
  useLayoutEffect(() => {
    if (!isFresh) return;
    box.current!.focus({ preventScroll: true });
    box.current!.scrollIntoView({ block: 'start' });
  }, []);
  const answer = (action: ElicitAction): void =>
    void command<string[]>({
      type: 'answer',
      question,
      action,
      content: action === 'accept' ? settled(content) : undefined,
    }).then(setFaults);
  const title = `${sessionJob()?.server?.name ?? 'The server'} asks`;
  return (
    <section class="notice question" aria-label={title} tabIndex={-1} ref={box}>
      <Line icon="question">
        <strong>{title}</strong>
        <p class="description">{message}</p>
      </Line>
      <Form label="Your answer" submit={() => answer('accept')}>
        {url === undefined ? (
          <Members
            schema={{ type: 'object', ...(isObject(schema) ? schema : {}) }}
            value={content}
            set={(next) => (answers.set(asked, next), redraw())}
            isForPerson
          />
        ) : (
          <samp>{url}</samp>
        )}
        {faults?.length ? (
          <p class="misread" role="alert">
            {faults.join(' ')}
          </p>
        ) : null}
        <div class="submit">
          <button type="submit" class="primary">
            {url === undefined ? 'Send' : `Open ${new URL(url).host}`}
          </button>
          <Button look="secondary" onClick={() => answer('decline')}>
            Decline
          </Button>
          <Button look="secondary" onClick={() => answer('cancel')}>
            Dismiss
          </Button>
        </div>
      </Form>
    </section>
  );
}
