import { member } from '../../../formats/json.ts';
import type { Fix, Problem, Rule } from '../../rule.ts';
import { example } from '../../text/example.ts';
import { cutSpans, setValue } from '../../text/fixes.ts';
import { mentionsIn, type Mention } from '../../text/mentions.ts';
import { vocabularyOf } from '../../text/parameters.ts';
import { otherEntries, otherPassages, passagesOf, perText, type Passage } from '../../text/passages.ts';
import { replaceSpans, sentenceAround, textOf } from '../../text/spans.ts';
import { namesOf, type ToolNames } from '../../text/tool-names.ts';
import { verbOfName } from '../../text/verbs.ts';
import { fold, wordsOf } from '../../text/words.ts';
import { perTool, type Tool } from '../../tool.ts';

/** How plainly the words around a name say that it is a tool's. */
type Cue = 'tool' | 'call' | 'pointer' | 'none';

interface Reference extends Mention {
  cue: Cue;
  firstWord: string;
  /** Led or ended by a verb, as the names of tools are. */
  hasVerb: boolean;
}

const CALLS = /\b(?:(?:call|invoke|run)s?|calling|invoking|running|use|using|try|prefer)\s+(?:the\s+)?$/i;
const POINTS =
  /\b(?:see(?: also)?:?|via|from|by|with|after|before|unlike|than|instead of|then|through|of)\s+(?:the\s+)?$/i;
const CONTINUES = /^["'`*]{0,2}(?:\(\))?(?:,? (?:or|and|then) |, | ?\/ ?)["'`*]{0,2}$/;
const OTHER_THING =
  /^(?:\s?[=:]\s?\S|\s(?:param|arg|field|propert|option|flag|header|value|key|attribute|action|api\b|endpoint|method|mode|format|permission|scope|role|event|type|filter|column|table|operat|setting|command|prompt|resource|syntax|object|array|instead of \w+ing))/i;
const ELSEWHERE =
  /\b(?:if|when|where) (?:it is |it's )?(?:available|enabled|installed|present)|\b(?:another|other|separate|external) (?:mcp )?server|\b(?:formerly|previously|renamed|replaces|no longer)\b/i;

function cueOf({ lead, tail, style, isQuoted }: Mention): Cue {
  const calls = CALLS.test(lead);
  const isCalledTool = /^\s(?:mcp )?tool\b(?![- ](?:param|arg|call|name|use|result))/i.test(tail);
  if (isCalledTool && (style === 'snake' || isQuoted || calls)) return 'tool';
  if (/\btool:?\s$/.test(lead) && (style === 'snake' || isQuoted)) return 'call';
  if (calls) return 'call';
  return POINTS.test(lead) || /^\(\)|^ first\b/.test(tail) ? 'pointer' : 'none';
}

const referencesIn = perText((text: string): Reference[] => {
  const references: Reference[] = [];
  for (const mention of mentionsIn(text)) {
    const previous = references.at(-1);
    const continues =
      previous &&
      mention.start - previous.end < 16 &&
      CONTINUES.test(text.slice(previous.end, mention.start));
    const own = cueOf(mention);
    const cue = own === 'none' && continues && previous.cue !== 'none' ? 'pointer' : own;
    if (cue === 'none' && mention.style !== 'snake') continue;
    if (OTHER_THING.test(mention.tail) || mention.name.startsWith('mcp_')) continue;
    const words = wordsOf(mention.name);
    const verb = verbOfName(mention.name);
    const isFirm = verb !== undefined && (verb.effect !== 'unsure' || cue === 'call');
    const hasVerb =
      isFirm && verb.word === words[0] && !/^(?:id|ids|only|at|time|mask|type|name)$/.test(words[1] ?? '');
    references.push({ ...mention, cue, firstWord: words[0] ?? '', hasVerb });
  }
  return references;
});

const referencesOf = perTool((tool: Tool): [Passage, Reference[]][] =>
  passagesOf(tool).flatMap((passage): [Passage, Reference[]][] => {
    const all = referencesIn(passage.text);
    const foreign = all.length ? all.filter(({ name }) => !vocabularyOf(tool).has(name)) : all;
    return foreign.length ? [[passage, foreign]] : [];
  }),
);

function looksLikeTool(
  { name, cue, style, hasVerb, firstWord, isQuoted, lead, tail }: Reference,
  names: ToolNames,
): boolean {
  if (style === 'word') return cue === 'tool' && CALLS.test(lead) && !names.respelt(name);
  if (cue === 'tool') return true;
  if (names.respelt(name)) return cue === 'call' || (names.usesStyle(style) && (cue !== 'none' || hasVerb));
  if (cue === 'none' || !names.usesStyle(style)) return false;
  const isFamiliar = names.startsSome(firstWord);
  const isOrdered =
    /\b(?:call|invoke|calling)\s+$/i.test(lead) || /^(?:\(\))? (?:first|instead)\b/.test(tail);
  if (style === 'snake')
    return hasVerb
      ? cue === 'call' || isFamiliar || /^(?:get|list|search|find)$/.test(firstWord)
      : (cue === 'call' && (isOrdered || (isFamiliar && !!verbOfName(name)))) ||
          (isFamiliar && verbOfName(name)?.word !== firstWord && !!verbOfName(name));
  // Hyphens and humps are common in prose and in upstream APIs, so more is asked of them.
  return (
    (isFamiliar && (hasVerb || !!verbOfName(name))) ||
    (hasVerb && (isOrdered || (isQuoted && cue === 'call')))
  );
}

function problemFor(passage: Passage, name: string, meant: string | undefined): Problem {
  const { text, path } = passage;
  const spans = mentionsIn(text).filter((mention) => mention.name === name);
  const fix: Fix = meant
    ? setValue(`Change to "${meant}"`, path, replaceSpans(text, spans, meant))
    : cutSpans(
        `Remove what is said of "${name}"`,
        passage,
        spans.map((span) => sentenceAround(text, span)),
      );
  return {
    path,
    message: `${passage.subject} sends the model to "${name}", which is not a tool of this server.${meant ? ` Did you mean "${meant}"?` : ''}`,
    fixes: [fix],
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
        const { name, cue } = reference;
        if (names.has(name) || reported?.has(name) || !looksLikeTool(reference, names)) continue;
        if (tool && cue !== 'tool' && reference.style === 'camel' && fold(name) === fold(tool.name)) continue;
        if (isDeclared(name) || ELSEWHERE.test(textOf(passage.text, sentenceAround(passage.text, reference))))
          continue;
        (reported ??= new Set()).add(name);
        const meant = names.respelt(name) ?? names.guess(name);
        report(
          problemFor(passage, name, meant === tool?.name && !names.respelt(name) ? undefined : meant),
          tool,
        );
      }
    };
    for (const tool of tools) for (const [passage, found] of referencesOf(tool)) check(passage, found, tool);
    for (const passage of otherPassages(catalog)) check(passage, referencesIn(passage.text));
  },
};

/** What a tool declares that could be taken for a tool's name. */
const compoundsOf = perTool((tool: Tool): unknown[] => [
  tool.fields.title,
  tool.annotations.title,
  ...[...vocabularyOf(tool)].filter((word) => /[_-]|[a-z][A-Z]/.test(word)),
]);
