import { member, type Json } from '../../formats/json.ts';
import { MAX_TOOLS, tooManyTools } from '../../formats/limits.ts';
import { replyEvidence } from '../../mcp/frame.ts';
import { LISTS, MAX_PAGES, nextCursor, type ListName } from '../../mcp/listing.ts';
import { resultOf, type Answered, type Client } from './client.ts';
import { CaseFailure } from './failure.ts';

export interface Page {
  /** From 1. */
  number: number;
  /** Undefined if the reply holds no array. */
  items?: Json[];
  hasMore: boolean;
  reply: Answered;
}

/** Follows each cursor, even one that came before: a case's label depends on what the next page holds. */
export async function* pagesOf(client: Client, list: ListName): AsyncGenerator<Page> {
  let cursor: string | undefined;
  let number = 0;
  do {
    const reply = await client.request(LISTS[list].method, cursor === undefined ? undefined : { cursor });
    const items = member(resultOf(reply), list);
    cursor = nextCursor(resultOf(reply), client.connection);
    yield {
      number: ++number,
      items: Array.isArray(items) ? items : undefined,
      hasMore: cursor !== undefined,
      reply,
    };
  } while (cursor !== undefined);
}

/** The entries of each page. */
export async function listTools(client: Client): Promise<Json[][]> {
  const pages: Json[][] = [];
  let total = 0;
  for await (const { number, items, hasMore, reply } of pagesOf(client, 'tools')) {
    if (!items || (hasMore && number === MAX_PAGES)) {
      const fault = items ? 'tools/list does not end' : 'tools/list gave no "tools" array';
      throw new CaseFailure('transport-error', `The tools are not known: ${fault}.`, replyEvidence(reply));
    }
    pages.push(items);
    total += items.length;
    if (total > MAX_TOOLS && !hasMore) throw tooManyTools('The server');
    if (total > MAX_TOOLS)
      throw new CaseFailure(
        'transport-error',
        `The tools are not known: tools/list goes on past ${MAX_TOOLS} entries.`,
      );
  }
  return pages;
}
