import './tools.css';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { keyOf } from '../../../../server/src/formats/inspector/tools.ts';
import { count, figure } from '../../../../server/src/formats/words.ts';
import { Button, Icon } from '../../controls/button.tsx';
import { EmptyState } from '../../controls/empty-state.tsx';
import { Search } from '../../controls/fields.tsx';
import { WindowedList } from '../../controls/windowed-list.tsx';
import { assessment, useArrival, useKept } from '../../state.ts';
import { ConnectionButtons, ConnectionNotice, hasNotice } from './connection.tsx';
import { Detail } from './detail.tsx';
import { itemOf, itemsOf, KINDS, search, type Item } from './items.ts';
import { Questions } from './question.tsx';
import { command, memory, shownCatalog } from './session.ts';

export function Tools(): VNode {
  const shown = shownCatalog();
  const [query, setQuery] = useKept('tools.query', '');
  const [key, setKey] = useKept('tools.selected', '');
  useArrival('tools', ({ tool }) => {
    if (tool === undefined) return;
    setQuery('');
    setKey(keyOf({ kind: 'tool', name: tool }));
  });
  const items = useMemo(() => (shown ? itemsOf(shown) : []), [shown]);
  const found = useMemo(() => search(items, query), [items, query]);
  const severities = useWorstSeverities();
  if (!shown) return <NotListed />;

  // A result may link to a resource that no list holds.
  const linked = key.startsWith('link ') ? key.slice('link '.length) : undefined;
  const selected =
    linked === undefined
      ? (found.find((item) => item.key === key) ?? found[0])
      : (items.find(({ kind, name }) => kind === 'resource' && name === linked) ??
        itemOf({ kind: 'resource', name: linked }, { uri: linked }));
  const draw = (item: Item): VNode => {
    const severity = item.kind === 'tool' ? severities.get(item.name) : undefined;
    return (
      <>
        <Icon name={KINDS[item.kind].icon} label={item.kind} />
        <span class="name" title={item.name}>
          {item.label}
        </span>
        {severity && <Icon name={severity} label={`has a finding: ${severity}`} />}
      </>
    );
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' && !(event.key === 'ArrowDown' && event.target instanceof HTMLInputElement))
      return;
    if (event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    const next =
      event.key === 'Enter' ? '.item form :is(input, textarea, select, [type=submit])' : '.items .list';
    if (selected && linked === undefined) setKey(selected.key);
    document.querySelector<HTMLElement>(next)?.focus();
  };
  return (
    <div class="tools">
      <div class="items" onKeyDown={onKeyDown}>
        <div class="bar">
          <Search
            label="Search the catalog"
            value={query}
            set={(text) => (setQuery(text), linked !== undefined && setKey(''))}
          />
          <ConnectionButtons />
        </div>
        {found.length > 0 && (
          <WindowedList
            label="Tools, resources and prompts"
            items={found}
            selected={selected}
            select={(item) => item && setKey(item.key)}
            draw={draw}
          />
        )}
        <p class="tally muted" role="status">
          {found === items ? tally(items) : `${figure(found.length)} of ${figure(items.length)}`}
        </p>
      </div>
      <div class="item" key={`${memory.folder} ${selected?.key}`}>
        <ConnectionNotice />
        {selected ? (
          <Detail item={selected} follow={(uri) => setKey(`link ${uri}`)} />
        ) : (
          <>
            <Questions />
            <p class="muted">
              {items.length > 0 ? 'Nothing matches.' : 'The server lists no tools, resources or prompts.'}
            </p>
          </>
        )}
      </div>
    </div>
  );
}

function NotListed(): VNode {
  if (hasNotice()) {
    return (
      <div class="item">
        <ConnectionNotice />
        <Questions />
      </div>
    );
  }
  return (
    <EmptyState
      icon="tools"
      title="Try the server by hand"
      text="Start it to call its tools, read its resources and get its prompts."
      needsTrust
    >
      <Button look="primary" icon="plug" onClick={() => void command({ type: 'connect' })}>
        Connect
      </Button>
    </EmptyState>
  );
}

function tally(items: Item[]): string {
  return Object.keys(KINDS)
    .map((kind) => [items.filter((item) => item.kind === kind).length, kind] as const)
    .flatMap(([amount, kind]) => (amount > 0 ? count(amount, kind) : []))
    .join(' · ');
}

function useWorstSeverities(): Map<string | undefined, string> {
  const findings = assessment()?.findings;
  return useMemo(() => {
    const ofSeverity = (wanted: string): [string | undefined, string][] =>
      (findings ?? []).filter(({ severity }) => severity === wanted).map(({ tool }) => [tool, wanted]);
    return new Map([...ofSeverity('warning'), ...ofSeverity('error')]);
  }, [findings, findings?.length]);
}
