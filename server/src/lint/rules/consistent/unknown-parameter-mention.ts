import { nearestName } from '../../../formats/suggest.ts';
import type { Problem, Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { askForWords, setValue } from '../../text/fixes.ts';
import { strayParameterNames } from '../../text/parameter-references.ts';
import { passagesOf, type Passage } from '../../text/passages.ts';
import { replaceSpans, type Span } from '../../text/spans.ts';

function problemFor({ text, path, subject }: Passage, name: string, spans: Span[], meant?: string): Problem {
  return {
    path,
    message: `${subject} names "${name}", ${meant ? `but the parameter is "${meant}"` : 'which is not a parameter of this tool'}. A model may send an argument that is ignored or refused.`,
    fixes: [
      meant
        ? setValue(`Change "${name}" to "${meant}"`, path, replaceSpans(text, spans, meant))
        : askForWords('Correct the text', path, text),
    ],
  };
}

export const unknownParameterMention: Rule = {
  id: 'unknown-parameter-mention',
  code: 'AX5002',
  group: 'consistent',
  severity: 'warning',
  summary: 'A description names a parameter that the schema spells differently or lacks.',
  rationale:
    "A model copies the name from the prose. Most servers drop an unknown argument silently, so the call succeeds and does the wrong thing. The rule reads other spellings of a real parameter, names that the text calls a parameter, and the `Args:` list of a docstring. Fields of the result and other tools' parameters are left alone.",
  citations: [],
  remedy: 'Use the name that the schema declares, or remove the mention.',
  examples: {
    bad: [
      example('list_issues', 'List issues. Set page_size to get more.', { pageSize: { type: 'integer' } }),
    ],
    good: [
      example('list_issues', 'List issues. Set pageSize to get more.', { pageSize: { type: 'integer' } }),
    ],
  },
  checkTool({ tool, report, summariesOnly }) {
    if (summariesOnly) return;
    for (const passage of passagesOf(tool)) {
      const { node } = passage;
      // Deeper text tends to describe an upstream API's own objects.
      if (passage.isTitle || (node && (node.side !== 'inputSchema' || node.parent !== node.root))) continue;
      for (const { name, spans, respelt } of strayParameterNames(tool, passage)) {
        const meant =
          respelt ??
          nearestName(
            name,
            tool.parameters.map(({ key }) => String(key)),
          );
        report(problemFor(passage, name, spans, meant));
      }
    }
  },
};
