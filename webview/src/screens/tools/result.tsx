import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { readText } from '../../../../server/src/formats/form/values.ts';
import { parsed, type Json } from '../../../../server/src/formats/json.ts';
import type { Block, CallOutcome } from '../../../../server/src/formats/session.ts';
import { count } from '../../../../server/src/formats/words.ts';
import { Button, Icon, Paged } from '../../controls/button.tsx';
import { JsonTree } from '../../controls/json-tree.tsx';
import { navigate } from '../../state.ts';
import { duration } from '../../units.ts';
import { Line } from './connection.tsx';
import { currentSession, sessionJob, type Call } from './session.ts';

export const STATUSES: Record<CallOutcome['status'], { icon: string; title: string }> = {
  result: { icon: 'pass', title: 'Result' },
  error: { icon: 'error', title: 'Error' },
  lost: { icon: 'error', title: 'No answer' },
  cancelled: { icon: 'circle-slash', title: 'Cancelled' },
  'not-sent': { icon: 'circle-slash', title: 'Not sent' },
};
const FIRST_LENGTH = 20_000;

type Follow = (uri: string) => void;

/** `isNew`: the user is waiting for it, so it is brought into view. */
export function Result({ call, isNew, follow }: { call: Call; isNew: boolean; follow: Follow }): VNode {
  const { outcome, faults = [] } = call;
  const top = useRef<HTMLDivElement>(null);
  const [wasAwaited] = useState(isNew || Boolean(document.activeElement?.closest('form')));
  useLayoutEffect(() => {
    if (wasAwaited) top.current?.scrollIntoView({ block: 'nearest' });
  }, [outcome]);
  return (
    <section class="result" aria-label="Result">
      <div class="caption" role="status" ref={top}>
        {outcome ? <Summary outcome={outcome} /> : <Waiting call={call} />}
      </div>
      {outcome?.message && <p class="description">{outcome.message}</p>}
      <Faults icon="warning" title="The arguments do not fit the input schema" faults={faults} />
      <Faults icon="error" title="The result does not fit the output schema" faults={outcome?.faults ?? []} />
      {outcome?.faults?.length === 0 && <Line icon="check">Fits the output schema</Line>}
      <ul class="blocks">
        <Paged items={outcome?.blocks ?? []} draw={(block) => <BlockView block={block} follow={follow} />} />
      </ul>
    </section>
  );
}

function Waiting({ call: { faults, progress } }: { call: Call }): VNode {
  const isOurTurn = !faults || currentSession().questions.size > 0;
  return (
    <>
      <Icon name="loading" spin />
      <span>{isOurTurn ? 'Waiting for your answer' : (progress?.message ?? 'Waiting for the server')}</span>
      {progress?.total ? (
        <progress aria-label="Progress" value={progress.progress} max={progress.total} />
      ) : null}
      {progress && <span class="muted">{[progress.progress, progress.total ?? []].flat().join(' of ')}</span>}
    </>
  );
}

function Summary({ outcome: { status, duration_ms, bytes, tokens, seq } }: { outcome: CallOutcome }): VNode {
  const facts = [
    duration_ms !== undefined && duration(duration_ms),
    bytes && count(bytes, 'byte'),
    tokens && `about ${count(tokens, 'token')}`,
  ];
  return (
    <>
      <Icon name={STATUSES[status].icon} />
      <strong>{STATUSES[status].title}</strong>
      <span class="muted">{facts.filter(Boolean).join(' · ')}</span>
      {seq !== undefined && (
        <Button look="link" onClick={() => navigate({ screen: 'trace', job: sessionJob()?.id, seq })}>
          Show in the trace
        </Button>
      )}
    </>
  );
}

function Faults({ icon, title, faults }: { icon: string; title: string; faults: string[] }): VNode | null {
  if (faults.length === 0) return null;
  return (
    <Line icon={icon}>
      {title}
      {faults.map((fault, at) => (
        <p key={at} class="muted">
          {fault}
        </p>
      ))}
    </Line>
  );
}

export function Copy({ text }: { text(): string }): VNode {
  return (
    <Button look="tool" icon="copy" title="Copy" onClick={() => void navigator.clipboard.writeText(text())} />
  );
}

function BlockView({ block, follow }: { block: Block; follow: Follow }): VNode {
  if (block.kind === 'text') return <TextBlock block={block} />;
  const caption = [block.label, 'mime' in block ? block.mime : block.kind].filter(Boolean).join(' · ');
  const source = 'data' in block ? `data:${block.mime};base64,${block.data}` : undefined;
  return (
    <li class="block">
      <div class="caption muted">{caption}</div>
      {block.kind === 'image' && <img src={source} alt={`An image from the server, as ${block.mime}`} />}
      {block.kind === 'audio' && <audio src={source} controls />}
      {block.kind === 'binary' && <p>{count(block.bytes, 'byte')}, not shown</p>}
      {block.kind === 'link' && (
        <Button look="link" icon="file" title="Go to this resource" onClick={() => follow(block.uri)}>
          {block.name ? `${block.name} (${block.uri})` : block.uri}
        </Button>
      )}
    </li>
  );
}

/** Undefined unless it is strict JSON whose numbers a tree can show as they came. */
function treeOf(text: string): Json | undefined {
  const value = /^\s*[[{]/.test(text) ? parsed(text) : undefined;
  return value !== undefined && /\d{16}/.test(text) ? readText('json', text).value : value;
}

function TextBlock({ block: { label, text, full_length } }: { block: Block & { kind: 'text' } }): VNode {
  const tree = useMemo(() => treeOf(text), [text]);
  const [isRaw, setRaw] = useState(false);
  const [length, setLength] = useState(FIRST_LENGTH);
  const isTree = tree !== undefined && !isRaw;
  return (
    <li class="block">
      <div class="caption">
        <span class="muted">{label ?? 'text'}</span>
        {tree !== undefined && (
          <Button
            look="tool"
            icon="list-tree"
            title="Show as a tree"
            pressed={isTree}
            onClick={() => setRaw(!isRaw)}
          />
        )}
        <Copy text={() => text} />
      </div>
      {isTree ? <JsonTree value={tree} /> : <pre>{text.slice(0, length)}</pre>}
      {!isTree && text.length > length && (
        <Button look="link" onClick={() => setLength(length * 8)}>
          Show more ({count(text.length - length, 'character')} left)
        </Button>
      )}
      {full_length !== undefined && (
        <p class="muted">Cut short from {count(full_length, 'character')}. The trace holds all of it.</p>
      )}
    </li>
  );
}
