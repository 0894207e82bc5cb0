import type { Json, Path } from '../../../formats/json.ts';
import { count } from '../../../formats/words.ts';
import type { Fix, Problem, Rule } from '../../rule.ts';
import { toolTaking, toolWith } from '../../schema/examples.ts';
import { at, review, set } from '../../schema/fixes.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { SOURCES } from '../../schema/sources.ts';
import { subjectOf } from '../../schema/wording.ts';

const OLD_OPENAI_LIMIT = 1024;
const CLAUDE_CODE_LIMIT = 4096;

const sentences = (amount: number): string => 'List the issues of a project. '.repeat(amount).trim();

export const descriptionTooLong: Rule = {
  id: 'description-too-long',
  code: 'AX2010',
  group: 'portable',
  severity: 'warning',
  summary: 'A description, or the server instructions, are longer than a host takes.',
  rationale:
    "Older OpenAI models, notably on Azure, are reported to refuse a request with a tool description over 1,024 characters. For `gpt-4` models VS Code cuts the descriptions inside a schema at that length. Claude Code cuts a tool's description, and the server's instructions, at 4,096.",
  citations: [SOURCES.longDescription],
  remedy: 'Put what the model needs first, and move the rest to the parameters, a resource or the results.',
  examples: {
    bad: [
      toolWith({ description: sentences(35) }),
      toolTaking({ query: { type: 'string', description: sentences(35) } }),
      { tools: [], instructions: sentences(140) },
    ],
    good: [toolWith({ description: sentences(1) })],
  },
  checkTool(context) {
    const { description } = context.tool;
    if (description.length <= OLD_OPENAI_LIMIT) return;
    const effects = effectsIn(context, {
      'claude-code': description.length > CLAUDE_CODE_LIMIT && 'cuts it at 4,096',
      openai: 'is reported to refuse the request above 1,024 on older models',
    });
    const limit = context.hosts.has('openai') ? OLD_OPENAI_LIMIT : CLAUDE_CODE_LIMIT;
    if (effects) context.report(problemOf(['description'], 'The description', description, limit, effects));
  },
  watches: (keyword) => keyword === 'description',
  checkKeyword(keyword, node, { hosts, report }) {
    const text = node.schema.description;
    if (!isOver(text, OLD_OPENAI_LIMIT) || node.side !== 'inputSchema' || !hosts.has('vscode')) return;
    const subject = `The description of ${subjectOf(node)}`;
    const effects = 'for gpt-4 models VS Code cuts it at 1,024';
    report({ ...problemOf(at(node, keyword), subject, text, OLD_OPENAI_LIMIT, effects), cause: 'schema' });
  },
  checkCatalog({ catalog: { instructions }, hosts, report }) {
    if (!isOver(instructions, CLAUDE_CODE_LIMIT) || !hosts.has('claude-code')) return;
    const subject = 'The text of the instructions';
    const problem = problemOf(
      ['instructions'],
      subject,
      instructions,
      CLAUDE_CODE_LIMIT,
      'Claude Code cuts it at 4,096',
    );
    report({ ...problem, cause: 'instructions' });
  },
};

function isOver(text: Json | undefined, limit: number): text is string {
  return typeof text === 'string' && text.length > limit;
}

function problemOf(path: Path, subject: string, text: string, limit: number, effects: string): Problem {
  const message = `${subject} has ${count(text.length, 'character')}: ${effects}.`;
  const fixes = shorteningFixes(path, text.slice(0, limit + 1));
  return { path, message, fixes, explains: { path, rules: ['oversized-description'] } };
}

/** Cuts after the last whole paragraph of `head`, or else after its last whole sentence. */
function shorteningFixes(path: Path, head: string): Fix[] {
  const paragraphs = /^(.*[^\s:])\s*\n\r?\n/s.exec(head)?.[1];
  const kept = paragraphs && paragraphs.length > 100 ? paragraphs : /^(.*[.!?。])\s/s.exec(head)?.[1];
  return kept ? [review(`Keep the first ${count(kept.length, 'character')}`, set(path, kept))] : [];
}
