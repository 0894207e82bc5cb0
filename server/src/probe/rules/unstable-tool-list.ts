import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../../formats/finding.ts';
import { member, type Json } from '../../formats/json.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { listOf } from '../../formats/words.ts';
import { replyEvidence } from '../../mcp/frame.ts';
import type { Listing } from '../../mcp/listing.ts';
import { SPEC } from '../citations.ts';
import { findingOf } from '../finding.ts';

export const unstableToolList: RuleInfo = {
  id: 'unstable-tool-list',
  code: 'AX7019',
  group: 'protocol',
  severity: 'warning',
  summary: 'The tools come in another order, or are other tools, when they are listed again.',
  rationale:
    "The tools open every prompt, so any change to them discards the provider's prompt cache, and a host that kept the first list calls what is gone. The list is read again on the same session and on a fresh one. A change that the server announces is left alone.",
  citations: [SPEC.modernTools],
  remedy:
    'List the tools in a fixed order, such as by name, with texts that do not vary from one listing to the next.',
};

const nameOf = (tool: Json): string => String(member(tool, 'name'));

/** `announced`: the server has said that its list changed. */
export function judgeListings(first: Listing, later: readonly Listing[], announced: boolean): Finding[] {
  const found = new Map<string, Finding>();
  const before = new Map(first.items.map((tool) => [nameOf(tool), tool]));
  for (const listing of first.fault ? [] : later.filter(({ fault }) => !fault)) {
    const evidence = [first, listing].flatMap(({ pages }) => replyEvidence(pages[0]!).slice(1));
    const report = (cause: string, message: string, tool?: string): void =>
      void found.set(cause, findingOf(unstableToolList, { cause, message, tool, evidence }));
    const after = new Map(listing.items.map((tool) => [nameOf(tool), tool]));
    const common = [...before.keys()].filter((name) => after.has(name));
    if (
      !isDeepStrictEqual(
        common,
        [...after.keys()].filter((name) => before.has(name)),
      )
    ) {
      report(
        'order',
        "The order of the tools changes from one tools/list to the next, which discards the model's prompt cache each time.",
      );
    }
    if (announced) continue;
    const moved = [...before.keys(), ...after.keys()].filter((name) => before.has(name) !== after.has(name));
    if (moved.length > 0) {
      report(
        'set',
        `The set of tools changes from one tools/list to the next, with no notification: ${listOf(moved.sort(), 3)} came or went.`,
      );
    }
    const changed = common.sort().find((name) => !isDeepStrictEqual(before.get(name), after.get(name)));
    if (changed !== undefined) {
      report(
        'definition',
        `The definition of ${changed} changes from one tools/list to the next, with no notification.`,
        changed,
      );
    }
  }
  return [...found.keys()].sort().map((cause) => found.get(cause)!);
}
