import { fold } from '../../../formats/suggest.ts';
import { member } from '../../../formats/json.ts';
import type { Fix, Problem, Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { askForWords, cutSpans, setValue } from '../../text/fixes.ts';
import { toolMentionsIn } from '../../text/mentions.ts';
import { vocabularyOf } from '../../text/parameters.ts';
import { otherEntries, otherPassages, passagesOf, type Passage } from '../../text/passages.ts';
import { replaceSpans, sentenceAround, textOf, withoutSpans, type Span } from '../../text/spans.ts';
import { namesOf } from '../../text/tool-names.ts';
import { referencesIn, type Reference } from '../../text/tool-references.ts';
import { perTool, type Tool } from '../../tool.ts';
import { isThin } from '../../text/thin.ts';

const ELSEWHERE =
  /\b(?:if|when|where) (?:it is |it's )?(?:available|enabled|installed|present)|\b(?:another|other|separate|external) (?:mcp )?server|\b(?:formerly|previously (?:called|named)|renamed|no longer)\b/i;

const referencesOf = perTool((tool: Tool): [Passage, Reference[]][] =>
  passagesOf(tool).flatMap((passage): [Passage, Reference[]][] => {
    const all = passage.isTitle ? [] : referencesIn(passage.text);
    // In camel case, the tool's own name is that of the upstream method behind it.
    const isOwn = ({ name, style, cue }: Reference): boolean =>
      vocabularyOf(tool).has(name) || (style === 'camel' && cue !== 'tool' && fold(name) === fold(tool.name));
    const foreign = all.length ? all.filter((each) => !isOwn(each)) : all;
    return foreign.length ? [[passage, foreign]] : [];
  }),
);

/** Cuts the sentences that hold the name, unless the description would then say nothing. */
function removal(passage: Passage, name: string, spans: Span[], tool?: Tool): Fix {
  const { text, path } = passage;
  const sentences = spans.map((span) => sentenceAround(text, span));
  return tool && !passage.node && isThin(withoutSpans(text, sentences), tool.name)
    ? askForWords('Correct the text', path, text)
    : cutSpans(`Remove what is said of "${name}"`, passage, sentences);
}

function problemFor(passage: Passage, name: string, meant: string | undefined, tool?: Tool): Problem {
  const { text, path } = passage;
  const spans = toolMentionsIn(text).filter((mention) => mention.name === name);
  return {
    path,
    message: `${passage.subject} sends the model to "${name}", which is not a tool of this server.${meant ? ` Did you mean "${meant}"?` : ''}`,
    // Tools that are absent altogether mostly share one cause, such as a set that is switched off.
    cause: meant,
    fixes: [
      meant
        ? setValue(`Change "${name}" to "${meant}"`, path, replaceSpans(text, spans, meant))
        : removal(passage, name, spans, tool),
    ],
  };
}

export const unknownToolMention: Rule = {
  id: 'unknown-tool-mention',
  code: 'AX5001',
  group: 'consistent',
  severity: 'warning',
  summary: 'Text sends the model to a tool that the catalog does not list.',
  rationale:
    'A model that follows the text calls a tool that is not there, or gives up. It happens when a tool is renamed, gains a prefix or is switched off. A name counts only where the words around it treat it as a tool and it is written like the tools of this catalog. Parameters, enum values, result fields, prompts and tools that are said to belong elsewhere are left alone.',
  citations: [],
  remedy: 'Use the name that the tool is listed under, or remove the mention.',
  examples: {
    bad: ['find_labels', 'list_labels'].map((name, index) => ({
      tools: [
        example(index ? 'tracker_list_labels' : 'list_labels', 'List the labels in use.'),
        example('add_label', `Put a label on an issue. Call ${name} first.`),
      ],
    })),
    good: [
      {
        tools: [
          example('list_labels', 'List the labels in use.'),
          example('add_label', 'Put a label on an issue. Call list_labels first.'),
        ],
      },
    ],
  },
  checkCatalog({ catalog, tools, report }) {
    const names = namesOf(tools);
    let declared: Set<unknown> | undefined;
    const isDeclared = (name: string): boolean => {
      if (!declared) {
        declared = new Set(otherEntries(catalog).map(({ raw }) => member(raw, 'name')));
        for (const tool of tools) for (const word of compoundsOf(tool)) declared.add(word);
      }
      return declared.has(name);
    };
    const check = (passage: Passage, references: Reference[], tool?: Tool): void => {
      let reported: Set<string> | undefined;
      for (const reference of references) {
        const { name } = reference;
        if (names.has(name) || reported?.has(name) || !names.isMeantAsTool(reference)) continue;

        if (isDeclared(name) || ELSEWHERE.test(textOf(passage.text, sentenceAround(passage.text, reference))))
          continue;
        (reported ??= new Set()).add(name);
        const meant = names.guess(name);
        report(
          problemFor(passage, name, meant === tool?.name && !names.respelt(name) ? undefined : meant, tool),
          tool,
        );
      }
    };
    for (const tool of tools) for (const [passage, found] of referencesOf(tool)) check(passage, found, tool);
    for (const passage of otherPassages(catalog))
      if (!passage.isTitle) check(passage, referencesIn(passage.text));
  },
};

/** What a tool declares that could be taken for a tool's name. */
const compoundsOf = perTool((tool: Tool): unknown[] => [
  tool.fields.title,
  tool.annotations.title,
  ...[...vocabularyOf(tool)].filter((word) => /[_-]|[a-z][A-Z]/.test(word)),
]);
