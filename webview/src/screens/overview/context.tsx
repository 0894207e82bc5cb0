import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ShownCatalog } from '../../../../server/src/formats/inspector/shell.ts';
import { member } from '../../../../server/src/formats/json.ts';
import { count, figure } from '../../../../server/src/formats/words.ts';
import { Button } from '../../controls/button.tsx';
import { navigate, useKept } from '../../state.ts';
import { Meter } from './meter.tsx';

const FIRST_TOOLS = 8;

/** Which tools spend the context window, heaviest first. */
export function ContextWindow({ catalog, tokens }: ShownCatalog): VNode | null {
  const [shown, setShown] = useKept('overview.tools', FIRST_TOOLS);
  const tools = useMemo(
    () =>
      catalog.tools
        .map((tool, at) => ({ name: String(member(tool, 'name') ?? '(no name)'), size: tokens[at]! }))
        .sort((a, b) => b.size - a.size),
    [tokens],
  );
  if (tools.length === 0) return null;
  const sum = (some: typeof tools): number => some.reduce((total, { size }) => total + size, 0);
  const [total, rest] = [sum(tools), tools.slice(shown)];
  const withShare = (size: number): string => `${figure(size)} · ${Math.round((100 * size) / total)}%`;
  return (
    <section aria-label="Context window">
      <h2>Context window</h2>
      <p class="lead muted">The tools add about {count(total, 'token')} to every request.</p>
      <ul class="meters">
        {tools.slice(0, shown).map(({ name, size }, at) => (
          <li key={at}>
            <Button
              look="link"
              title={`Show ${name}`}
              onClick={() => navigate({ screen: 'tools', tool: name })}
            >
              {name}
            </Button>
            <Meter share={size / tools[0]!.size} />
            <span class="muted">{withShare(size)}</span>
          </li>
        ))}
        {rest.length > 0 && (
          <li>
            <Button look="link" icon="chevron-down" onClick={() => setShown(shown * 4)}>
              {count(rest.length, 'more tool')}
            </Button>
            <span />
            <span class="muted">{withShare(sum(rest))}</span>
          </li>
        )}
      </ul>
    </section>
  );
}
