import type { Json } from '../../../formats/json.ts';
import type { Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { askForWords } from '../../text/fixes.ts';
import { sharing, withPartners } from '../../text/groups.ts';
import { wordingOf } from '../../text/likeness.ts';

const withSibling = (description: string): Json => ({
  tools: [example('list_issues', 'List the issues of a project.'), example('list_my_issues', description)],
});

export const copiedToolDescription: Rule = {
  id: 'copied-tool-description',
  code: 'AX5007',
  group: 'consistent',
  severity: 'warning',
  summary: 'Two tools have the same description, word for word.',
  rationale:
    'Only the names are left to choose by, and the text is usually wrong for one of the two. Each of the tools is reported, as the catalog does not show which is the copy.',
  citations: [],
  remedy: 'Say in each description what sets the tool apart.',
  examples: {
    bad: [withSibling('List the issues of a project.')],
    good: [withSibling('List the issues that are assigned to the signed-in user.')],
  },
  checkCatalog({ tools, report }) {
    const path = ['description'];
    for (const [tool, other] of sharing(tools, wordingOf).flatMap(withPartners)) {
      if (tool.name === other.name) continue;
      const message = `"${tool.name}" has the same description as "${other.name}", so a model has only the names to choose by.`;
      report({ path, message, fixes: [askForWords('Say what sets it apart', path, tool.description)] }, tool);
    }
  },
};
