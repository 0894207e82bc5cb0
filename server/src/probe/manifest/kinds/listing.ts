import { isObject, member } from '../../../formats/json.ts';
import { TOOL_NAME } from '../../../formats/probe-manifest.ts';
import type { Reason } from '../../../formats/probe-reasons.ts';
import { count } from '../../../formats/words.ts';
import { replyEvidence } from '../../../mcp/frame.ts';
import { LISTS } from '../../../mcp/listing.ts';
import type { Probe } from '../case-run.ts';
import { CaseFailure } from '../failure.ts';
import { pagesOf, type Page } from '../pages.ts';

function fault(reason: Reason, method: string, { number, reply }: Page, what: string): CaseFailure {
  return new CaseFailure(reason, `Page ${number} of ${method} ${what}.`, replyEvidence(reply));
}

function expectEnd(reason: Reason, method: string, { number, hasMore, reply }: Page, limit: number): void {
  if (!hasMore || number < limit) return;
  const message = `${method} still has a cursor after ${count(limit, 'page')}, which is "max_pages".`;
  throw new CaseFailure(reason, message, replyEvidence(reply), {
    bound: 'max_pages',
    limit,
    observed: limit + 1,
  });
}

export const pagination: Probe<'pagination'> = async ({ max_pages }, run) => {
  const { method } = LISTS.tools;
  const names = new Set<string>();
  for await (const page of pagesOf(run.client, 'tools')) {
    run.attempts = page.number;
    run.measurements = { pages: page.number };
    const invalid = (what: string): CaseFailure => fault('pagination-invalid-entry', method, page, what);
    if (!page.items) throw invalid('has no "tools" array');
    for (const entry of page.items) {
      const name = member(entry, 'name');
      if (typeof name !== 'string' || !TOOL_NAME.test(name))
        throw invalid('has an entry without a valid name');
      if (!isObject(member(entry, 'inputSchema')))
        throw invalid(`lists ${name} without an inputSchema object`);
      if (names.has(name))
        throw fault('pagination-duplicate-tool', method, page, `lists ${name} a second time`);
      names.add(name);
    }
    expectEnd('pagination-stalled-cursor', method, page, max_pages);
  }
};

export const surfaceListing: Probe<'surface-listing'> = async ({ max_pages }, run) => {
  const declared = (['resources', 'prompts'] as const).filter((list) => run.client.connection.declares(list));
  if (declared.length === 0) run.notExercised = 'The server declares neither resources nor prompts.';
  for (const list of declared) {
    const { method } = LISTS[list];
    for await (const page of pagesOf(run.client, list)) {
      run.measurements = { pages: ++run.attempts };
      if (!page.items) {
        const what = page.reply.kind === 'error' ? 'is an error' : `has no "${list}" array`;
        throw fault('surface-invalid-envelope', method, page, what);
      }
      expectEnd('surface-stalled-cursor', method, page, max_pages);
    }
  }
};
