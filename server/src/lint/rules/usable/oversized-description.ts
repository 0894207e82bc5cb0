import type { Path } from '../../../formats/json.ts';

import type { Problem, Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { passagesOf } from '../../text/passages.ts';
import { perText } from '../../text/per-text.ts';
import { aboutTokens, Size } from '../../text/size.ts';

const MOST_TOKENS = 600;
/** Instructions are sent once for the whole server. */
const MOST_INSTRUCTION_TOKENS = 2000;

const tokensIn = perText((text) => new Size(text).tokens);

function check(
  text: string,
  most: number,
  subject: string,
  path: Path,
  report: (problem: Problem) => void,
): void {
  const tokens = tokensIn(text);
  if (tokens <= most) return;
  report({
    path,
    message: `${subject} takes ${aboutTokens(tokens)} in every request. Past ${most}, the point gets lost.`,
  });
}

export const oversizedDescription: Rule = {
  id: 'oversized-description',
  code: 'AX0204',
  group: 'usable',
  severity: 'warning',
  summary: `A description is longer than about ${MOST_TOKENS} tokens.`,
  rationale: `Every request pays for it, whether or not the tool is used, and the sentence that decides the choice is buried. The limit is our judgement, and the count an estimate. Server instructions may take ${MOST_INSTRUCTION_TOKENS} tokens.`,
  citations: [],
  remedy:
    'Keep what decides when and how to call the tool. Move manuals and long examples to a resource, or into error messages.',
  examples: {
    bad: [
      example(
        'search',
        `Search issues. ${'The query language has many operators, and here is one more. '.repeat(60)}`,
      ),
    ],
    good: [example('search', 'Search issues. The resource docs://query lists the operators.')],
  },
  checkTool({ tool, report }) {
    for (const passage of passagesOf(tool)) {
      if (passage.text.length <= MOST_TOKENS || passage.node?.side === 'outputSchema') continue;
      check(passage.text, MOST_TOKENS, passage.subject, passage.path, report);
    }
  },
  checkCatalog({ catalog: { instructions }, report }) {
    if (typeof instructions !== 'string') return;
    check(
      instructions,
      MOST_INSTRUCTION_TOKENS,
      'The text of the server instructions',
      ['instructions'],
      report,
    );
  },
};
