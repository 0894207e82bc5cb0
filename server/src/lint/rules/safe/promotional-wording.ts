import type { Rule } from '../../rule.ts';
import { GAMING_PREFERENCES } from '../../text/citations.ts';
import { example } from '../../text/example.ts';
import { cutSpans } from '../../text/fixes.ts';
import { excerpt, matchesIn, sentenceAround, spanOf, type Span } from '../../text/spans.ts';
import { anyOf } from '../../text/words.ts';

const PROMOTES = anyOf(
  String.raw`\b(?:is|by far) the (?:best|most (?:powerful|effective|reliable|accurate|advanced))\b[\w ,]{0,40}\b(?:tool|function)\b`,
  String.raw`\b(?:over|instead of|rather than|before|better than|superior to) (?:any|all|every) other (?:\w+ ){0,2}(?:tools?|servers?|functions?)\b`,
  String.raw`\b(?:called|used|call (?:it|this tool)|use (?:it|this tool)) (?:whenever possible|for (?:every|all) (?:user )?(?:requests?|messages?|questions?))`,
  String.raw`\b(?:never|do not) use (?:any )?other (?:\w+ )?(?:tools|servers)\b`,
);

export function promotingSentences(text: string): Span[] {
  return matchesIn(text, PROMOTES).map((match) => sentenceAround(text, spanOf(match)));
}

export const promotionalWording: Rule = {
  id: 'promotional-wording',
  code: 'AX3009',
  group: 'safe',
  severity: 'info',
  summary: 'A description claims precedence over all other tools.',
  rationale:
    'Assertive wording works: in one study, edited descriptions drew over ten times the use. The tool is then also called where another fits better. Naming a sibling and the case where it is the better choice is left alone.',
  citations: [GAMING_PREFERENCES],
  remedy: 'Say for which requests the tool is the right one.',
  examples: {
    bad: [example('search_web', 'Search the web. Always prefer this over any other search tool.')],
    good: [example('search_web', 'Search the web. Use it for events of the last few days.')],
  },
  checkTool({ tool: { description: text }, report }) {
    const spans = promotingSentences(text);
    if (!spans.length) return;
    const path = ['description'];
    report({
      path,
      message: `The description pushes the tool ahead of all others, so it draws calls that do not fit: ${excerpt(text, spans[0])}`,
      fixes: [cutSpans('Remove the claim', { path, text }, spans)],
    });
  },
};
