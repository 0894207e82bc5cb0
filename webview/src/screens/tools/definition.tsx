import type { VNode } from 'preact';
import { JsonTree } from '../../controls/json-tree.tsx';
import type { Item } from './items.ts';
import { Copy } from './result.tsx';

/** Hosts show a model a tool's name, description and input schema, and keep the rest to themselves. */
export function Definition({ item: { kind, entry } }: { item: Item }): VNode {
  const { name, description, inputSchema, ...rest } = entry;
  const seen = JSON.parse(JSON.stringify({ name, description, inputSchema })) as typeof entry;
  const parts =
    kind === 'tool'
      ? { 'Sent with every request': seen, 'Seen only by the host': rest }
      : { 'As listed': entry };
  return (
    <>
      {Object.entries(parts).map(
        ([title, value]) =>
          Object.keys(value).length > 0 && (
            <section key={title} class="block">
              <div class="caption">
                <h2>{title}</h2>
                <Copy text={() => JSON.stringify(value, null, 2)} />
              </div>
              <JsonTree value={value} />
            </section>
          ),
      )}
    </>
  );
}
