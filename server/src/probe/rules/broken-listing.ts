import type { Finding } from '../../formats/finding.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { describeFailure, replyEvidence } from '../../mcp/frame.ts';
import { LISTS, type ListedCatalog, type Listing, type ListName } from '../../mcp/listing.ts';
import { METHOD_NOT_FOUND } from '../error-codes.ts';
import { findingOf, type FindingDetails } from '../finding.ts';

export const brokenListing: RuleInfo = {
  id: 'broken-listing',
  code: 'AX7002',
  group: 'protocol',
  severity: 'error',
  summary: 'A list of tools, resources or prompts cannot be read to its end.',
  rationale:
    'Hosts ask for each list that a server declares, and follow `nextCursor` until it is absent. A list that fails shows as a broken server, and a cursor that comes again keeps a host paging for ever. A server with resources but no method for templates is left alone.',
  citations: [],
  remedy: 'Return each entry once, and leave "nextCursor" out of the last page.',
};

export function listingFindings(
  { listings }: ListedCatalog,
  declares: (capability: string) => boolean,
): Finding[] {
  return (Object.entries(listings) as [ListName, Listing][]).flatMap(([list, listing]) => {
    const last = listing.pages.at(-1);
    const details = listing.fault && describe(list, listing, declares(LISTS[list].capability));
    return details && last
      ? [findingOf(brokenListing, { ...details, cause: list, evidence: replyEvidence(last) })]
      : [];
  });
}

function describe(list: ListName, { fault, pages }: Listing, declared: boolean): FindingDetails | undefined {
  const { method, capability } = LISTS[list];
  const last = pages.at(-1);
  if (fault === 'loop')
    return {
      message: `The pagination of ${method} loops: page ${pages.length} repeats an earlier cursor or page, so a host never reaches the end.`,
    };
  if (fault === 'endless')
    return { message: `The pagination of ${method} does not end: page ${pages.length} still has a cursor.` };
  if (!last || last.kind === 'result') {
    return {
      message: `The result of ${method} has no "${list}" array.`,
      remedy: `Return {"${list}": […]}, with an empty array if there are none.`,
    };
  }
  if (pages.length > 1) {
    return {
      message: `Asked for page ${pages.length} of ${method} by its own cursor, the server ${describeFailure(last)}.`,
      remedy: 'Accept each cursor that the server hands out.',
    };
  }
  const isAbsent = last.kind === 'error' && last.code === METHOD_NOT_FOUND;
  if (!declared && last.kind === 'error') return undefined;
  if (list === 'resourceTemplates' && isAbsent) return undefined;
  return {
    message: `The server declares the "${capability}" capability, but asked for ${method} it ${describeFailure(last)}.`,
    remedy: `Answer ${method}, or stop declaring "${capability}".`,
    // Slow is not certainly broken.
    severity: last.kind === 'lost' && last.cause === 'timeout' ? 'warning' : undefined,
  };
}
