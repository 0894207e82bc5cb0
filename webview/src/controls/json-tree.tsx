import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Json } from '../../../server/src/formats/json.ts';
import { clip, count } from '../../../server/src/formats/words.ts';
import { Icon, Paged } from './button.tsx';

const STRING_LENGTH = 20_000;
/** Shared among a branch's children, so that a large value opens only as far as it stays quick. */
const OPEN_ROWS = 400;

export function JsonTree({ value }: { value: Json }): VNode {
  return (
    <ul class="json-tree">
      <Node value={value} room={OPEN_ROWS} />
    </ul>
  );
}

function Node({ name, value, room }: { name?: string; value: Json | undefined; room: number }): VNode {
  const [toggled, setToggled] = useState<boolean>();
  const key = name !== undefined && <span class="key">{name}: </span>;
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  if (entries.length === 0) {
    return (
      <li>
        {key}
        {typeof value === 'string' ? (
          <span class="string">"{clip(value, STRING_LENGTH)}"</span>
        ) : (
          <span class="literal">{JSON.stringify(value)}</span>
        )}
      </li>
    );
  }
  const open = toggled ?? (name === undefined || entries.length <= room);
  const draw = ([member, child]: [string, Json | undefined]): VNode => (
    <Node key={member} name={member} value={child} room={room / Math.max(2, entries.length)} />
  );
  return (
    <li>
      <button type="button" aria-expanded={open} onClick={() => setToggled(!open)}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        {key}
        <span class="muted">
          {Array.isArray(value)
            ? `[${count(entries.length, 'item')}]`
            : `{${count(entries.length, 'field')}}`}
        </span>
      </button>
      {open && (
        <ul>
          <Paged items={entries} draw={draw} />
        </ul>
      )}
    </li>
  );
}
