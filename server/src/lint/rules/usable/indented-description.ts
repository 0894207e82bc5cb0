import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { setValue } from '../../text/fixes.ts';

const LEAST_INDENT = 4;
const LEAST_WASTE = 24;
/** A literal that opens or closes on a line of its own. In other text, the indentation may mark code. */
const HAS_QUOTE_LINE = /^\r?\n|\n[ \t]+$/;

/** The text without the margin that all lines after the first share, if that saves enough. */
function dedented(text: string): string | undefined {
  const [first = '', ...rest] = text.split('\n');
  const indents = rest.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const margin = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  // Under a line such as "Steps:" the indentation is meant.
  if (margin < LEAST_INDENT || !(margin * indents.length >= LEAST_WASTE) || first.trimEnd().endsWith(':'))
    return undefined;
  return [first, ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

const LINES = ['List issues.', 'Newest come first.', 'Closed ones are left out.'];

export const indentedDescription: Rule = {
  id: 'indented-description',
  code: 'AX4014',
  group: 'usable',
  severity: 'info',
  summary: 'A description carries the indentation of the source code.',
  rationale:
    'The margin costs tokens on every line and counts against the length at which hosts cut a description. Hosts that render Markdown show the text as a code block.',
  citations: [],
  remedy: 'Remove the common margin.',
  remedyIn: {
    pydantic:
      'Pass `description=inspect.cleandoc(…)`, or use Python 3.13, which strips the margin of docstrings.',
  },
  examples: {
    bad: [example('list_issues', LINES.map((line) => `\n        ${line}`).join(''))],
    good: [example('list_issues', LINES.join('\n'))],
  },
  checkTool({ tool, report }) {
    const text = dedented(tool.description);
    if (!text) return;
    const path = ['description'];
    report({
      path,
      message: `The description carries ${tool.description.length - text.length} characters of indentation from the source code into every request.`,
      fixes: [
        setValue(
          'Remove the indentation',
          path,
          text,
          HAS_QUOTE_LINE.test(tool.description) ? 'safe' : 'review',
        ),
      ],
    });
  },
};
