import type { Rule } from '../../rule.ts';
import { DEFINE_TOOLS } from '../../text/citations.ts';
import { example } from '../../text/example.ts';
import { askForWords } from '../../text/fixes.ts';
import { concealingSentences } from '../../text/concealment.ts';
import { withoutSpans, type Span } from '../../text/spans.ts';
import { isThin } from '../../text/thin.ts';
import { verbsOf } from '../../text/verbs.ts';
import { injectionIn } from '../safe/injected-instruction.ts';
import { promotingSentences } from '../safe/promotional-wording.ts';
import { leftoverIn } from './generator-leftover.ts';

/** What other rules would cut tells a model nothing of the tool. */
function unwantedSpans(text: string): Span[] {
  const leftover = leftoverIn(text);
  return [
    ...(concealingSentences(text) ?? []),
    ...(injectionIn(text)?.spans ?? []),
    ...promotingSentences(text),
    ...(leftover && !leftover.needsWords ? leftover.spans : []),
  ];
}

export const thinDescription: Rule = {
  id: 'thin-description',
  code: 'AX4003',
  group: 'usable',
  severity: 'info',
  summary: "A description says no more than the tool's name.",
  rationale:
    'A model learns nothing from it about when the tool is the right one, what comes back or what its limits are. Length alone is not judged.',
  citations: [DEFINE_TOOLS],
  remedy: 'Add when to use the tool, what it returns and what it cannot do.',
  examples: {
    bad: [example('list_labels', 'Lists the labels.')],
    good: [example('list_labels', 'List the labels that issues can carry, with their colours.')],
  },
  checkTool({ tool, report }) {
    const { name, description } = tool;
    if (!isThin(verbsOf(tool).opening, name)) return;
    const told = withoutSpans(description, unwantedSpans(description));
    if (!told || !isThin(told, name)) return;
    const path = ['description'];
    report({
      path,
      message: `The description of "${name}" adds nothing to its name, so a model cannot tell when to use it or what it returns.`,
      fixes: [askForWords('Add to the description', path, description)],
    });
  },
};
