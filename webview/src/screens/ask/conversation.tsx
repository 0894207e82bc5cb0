import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { clip } from '../../../../server/src/formats/words.ts';
import { Icon } from '../../controls/button.tsx';
import { JsonText } from '../../controls/json-text.tsx';
import { duration } from '../../units.ts';
import type { Exchange, Talk } from './talk.ts';

const GLIMPSE = 300;
const SHOWN_TEXT = 20_000;

interface ConversationProps {
  talk: Talk;
  isLive: boolean;
  /** The provider's refusal is shown above, with what to do about it. */
  isRefused: boolean;
}

export function Conversation({ talk, isLive, isRefused }: ConversationProps): VNode {
  const { start, entries, end } = talk;
  const last = entries.at(-1);
  const isThinking = isLive && start && !end && (last?.type !== 'exchange' || last.result);
  const setting = [
    start?.model,
    start?.principal && `as ${start.principal}`,
    start?.fixture && `in ${start.fixture.name}`,
  ];
  return (
    <ol class="talk" aria-label="Conversation">
      {start && (
        <li>
          <Icon name="account" label="Request" />
          <div>
            <p class="message">{start.request}</p>
            <p class="aside muted">{setting.filter(Boolean).join(' · ')}</p>
          </div>
        </li>
      )}
      {entries.map((entry, at) => {
        if (entry.type === 'exchange') return <Call key={at} exchange={entry} isLive={isLive} />;
        if (entry.type === 'provider_error')
          return <Remark key={at} icon="cloud" text={`${entry.message} Trying again.`} />;
        const aside = { length: 'Cut off at the output limit.', refusal: 'The model refused.' }[
          entry.stop as string
        ];
        const isSilent = entry.stop === 'answer' && entry.text.trim() === '';
        return (
          (entry.text.trim() || aside || isSilent) && (
            <li key={at}>
              <Icon name="sparkle" label="Model" />
              <div>
                <p class="said">{clip(entry.text.trim(), SHOWN_TEXT)}</p>
                <p class="aside muted">{isSilent ? 'The model ended without a word.' : aside}</p>
              </div>
            </li>
          )
        );
      })}
      {isThinking && <Remark icon="loading" text="Waiting for the model" />}
      {end && end.reason !== 'answer' && !isRefused && (
        <Remark
          icon="stop-circle"
          text={end.reason === 'cancelled' ? 'Cancelled.' : (end.message ?? `Stopped: ${end.reason}.`)}
        />
      )}
    </ol>
  );
}

function Remark({ icon, text }: { icon: string; text: string }): VNode {
  return (
    <li class="muted">
      <Icon name={icon} spin={icon === 'loading'} />
      <p>{text}</p>
    </li>
  );
}

function Call({ exchange: { call, result }, isLive }: { exchange: Exchange; isLive: boolean }): VNode {
  const [open, setOpen] = useState(false);
  const given = call.unparsable ?? JSON.stringify(call.arguments);
  const [icon, word] = !result
    ? [isLive ? 'loading' : 'circle-slash', 'No result']
    : result.source === 'blocked'
      ? ['shield', 'Blocked']
      : result.is_error
        ? ['error', 'Error']
        : ['check', 'Answered'];
  const faults = [
    !call.listed && 'There is no such tool.',
    ...call.schema_faults.map(({ pointer, message }) => `${pointer.slice(1)} ${message}`.trim()),
    result?.source === 'blocked' &&
      'Not sent, as it may write. Choose a disposable fixture, or allow real writes.',
  ].filter(Boolean);
  return (
    <li>
      <Icon name={icon} label={word} spin={icon === 'loading'} />
      <div class="exchange">
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          <strong>{call.tool}</strong>
          <samp class="muted">{clip(given, GLIMPSE)}</samp>
          {result?.source === 'server' && <span class="aside muted">{duration(result.duration_ms)}</span>}
          <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        </button>
        {faults.map((fault, at) => (
          <p key={at} class="aside">
            {fault}
          </p>
        ))}
        {open ? (
          <div class="preview">
            <p class="aside muted">Arguments</p>
            <pre>
              <JsonText text={given} isJson={call.unparsable === undefined} />
            </pre>
            {result && <p class="aside muted">What the model was given</p>}
            {result && (
              <pre>
                <JsonText text={result.text} isJson={/^\s*[[{]\s*["[{\]}\d]/.test(result.text)} />
              </pre>
            )}
          </div>
        ) : (
          result &&
          result.source !== 'blocked' && <samp class="glimpse muted">{clip(result.text, GLIMPSE)}</samp>
        )}
      </div>
    </li>
  );
}
