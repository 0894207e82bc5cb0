import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { parsed } from '../../../../server/src/formats/json.ts';
import { count } from '../../../../server/src/formats/words.ts';
import { Button } from '../../controls/button.tsx';
import { JsonText } from '../../controls/json-text.tsx';
import { inEditor } from '../../editor.ts';
import { duration } from '../../units.ts';
import { partnerOf, resultTexts } from './frames.ts';
import type { Row } from './timeline.ts';
import type { TraceView } from './view.ts';

const LOOKS_LIKE_JSON = /^\s*(\{\s*["}]|\[\s*[{"\]])/;

/** One event in full, with the ways to those that belong to it. */
export function Detail({ row, view, open }: { row: Row; view: TraceView; open(): void }): VNode {
  const { event, meaning, label, duration_ms, trial, frame } = row;
  const { rows } = view.timeline;
  const partner = useMemo(() => partnerOf(row, rows), [row, rows.length]);
  const said = useMemo(
    () => (event.type === 'frame' ? resultTexts(parsed(event.text)).join('\n') : ''),
    [row],
  );
  const text = event.type === 'stderr' || event.type === 'build' ? event.text : row.text;
  const facts = [
    meaning,
    `at ${duration(event.at_ms - view.rows[0]!.event.at_ms)}`,
    duration_ms !== undefined && `took ${duration(duration_ms)}`,
    ...(row.facts ?? [text && count(event.full_length ?? text.length, 'character')]),
    'session' in event && event.session > 1 && `connection ${event.session}`,
  ];
  const link = (title: string, go: () => void): VNode => (
    <Button look="link" onClick={go}>
      {title}
    </Button>
  );
  return (
    <div class="detail" role="region" aria-label="Selected event">
      <div class="bar">
        <strong>{label}</strong>
        {partner && link(partner.index > row.index ? 'Reply' : 'Request', () => view.reveal(partner))}
        {frame && link('Frame', () => view.reveal(frame))}
        {trial && !view.trial && link('Trial', () => view.showTrial(trial, row.line))}
        {row.kind !== 'job' && inEditor && (
          <Button look="tool" icon="go-to-file" title="Open in an editor" onClick={open} />
        )}
        <Button look="tool" icon="close" title="Close" onClick={() => view.select(undefined)} />
      </div>
      <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
      <div key={row.index} class="text" tabIndex={0}>
        {said && (
          <pre class="said">
            <JsonText text={said} isJson={LOOKS_LIKE_JSON.test(said)} />
          </pre>
        )}
        <pre>
          <JsonText
            text={text}
            isJson={event.type !== 'stderr' && event.type !== 'build' && LOOKS_LIKE_JSON.test(text)}
          />
        </pre>
      </div>
    </div>
  );
}
