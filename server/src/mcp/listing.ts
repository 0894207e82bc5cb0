import type { Catalog } from '../formats/catalog.ts';
import { member, type Json } from '../formats/json.ts';
import { MAX_TOOLS, tooManyTools } from '../formats/limits.ts';
import type { Connection } from './connection.ts';
import type { Reply } from './frame.ts';
import type { RequestOptions } from './session.ts';

export const MAX_PAGES = 1000;
const MAX_EMPTY_PAGES = 100;

export const LISTS = {
  tools: { method: 'tools/list', capability: 'tools' },
  resources: { method: 'resources/list', capability: 'resources' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources' },
  prompts: { method: 'prompts/list', capability: 'prompts' },
} as const;
export type ListName = keyof typeof LISTS;

export interface Listing {
  /** As far as the list could be read. A page that came twice counts once. */
  items: Json[];
  pages: Reply[];
  /**
   * Why it ended early, which the last page shows. `failed`: no result. `malformed`: no array in it.
   * `loop`: a cursor or a page came again. `endless`: pages went on past our limits.
   */
  fault?: 'failed' | 'malformed' | 'loop' | 'endless';
}

/** Undefined on the last page. Before the stateless revision, an empty cursor ends a list too. */
export function nextCursor(page: Json | undefined, { handshake }: Connection): string | undefined {
  const next = member(page, 'nextCursor');
  return typeof next === 'string' && (next !== '' || handshake.modern) ? next : undefined;
}

export async function listAll(
  connection: Connection,
  list: ListName,
  options?: RequestOptions,
): Promise<Listing> {
  const listing: Listing = { items: [], pages: [] };
  const cursors = new Set<string>();
  const contents = new Set<string>();
  let emptyPages = 0;
  for (let cursor: string | undefined; ;) {
    const page = await connection.request(
      LISTS[list].method,
      cursor === undefined ? undefined : { cursor },
      options,
    );
    listing.pages.push(page);
    if (page.kind !== 'result') return { ...listing, fault: 'failed' };
    const items = member(page.result, list);
    if (!Array.isArray(items)) return { ...listing, fault: 'malformed' };
    const next = nextCursor(page.result, connection);
    const isLast = next === undefined;

    if (items.length === 0) emptyPages++;
    else if (cursor !== undefined || !isLast) {
      const content = JSON.stringify(items);
      if (contents.has(content)) return { ...listing, fault: 'loop' };
      contents.add(content);
    }
    for (const item of items) listing.items.push(item);
    if (list === 'tools' && listing.items.length > MAX_TOOLS) throw tooManyTools('The server');
    if (isLast) return listing;
    if (cursors.has(next)) return { ...listing, fault: 'loop' };
    if (
      emptyPages > MAX_EMPTY_PAGES ||
      listing.pages.length === MAX_PAGES ||
      listing.items.length > MAX_TOOLS
    )
      return { ...listing, fault: 'endless' };
    cursors.add((cursor = next));
  }
}

export interface ListedCatalog {
  catalog: Catalog;
  /** Tools are always asked for; the other lists only if their capability is declared. */
  listings: { tools: Listing } & Partial<Record<ListName, Listing>>;
}

/** A list that is slow to come must not hold up the tools for long. */
const SIDE_LIST_TIMEOUT_MS = 5000;

export async function listCatalog(connection: Connection, options?: RequestOptions): Promise<ListedCatalog> {
  const others = (['resources', 'resourceTemplates', 'prompts'] as const).filter((list) =>
    connection.declares(LISTS[list].capability),
  );
  const [tools, ...rest] = await Promise.all([
    listAll(connection, 'tools', options),
    ...others.map((list) => listAll(connection, list, { timeoutMs: SIDE_LIST_TIMEOUT_MS })),
  ]);
  const { name, version, protocol } = connection.summary;
  const listed: ListedCatalog = {
    catalog: {
      server: { name, version },
      protocol,
      instructions: connection.handshake.instructions,
      tools: tools.items,
    },
    listings: { tools },
  };
  others.forEach((list, index) => {
    listed.listings[list] = rest[index];
    listed.catalog[list] = rest[index]?.items;
  });
  return listed;
}
