import { nearestName } from '../../../formats/suggest.ts';
import type { Problem, Rule } from '../../rule.ts';
import { docEntries } from '../../text/docstring.ts';
import { example } from '../../text/example.ts';
import { askForWords, setValue } from '../../text/fixes.ts';
import { mentionsIn, type Mention } from '../../text/mentions.ts';
import { parametersOf, vocabularyOf } from '../../text/parameters.ts';
import { passagesOf, type Passage } from '../../text/passages.ts';
import { perText } from '../../text/per-text.ts';
import { replaceSpans, sentenceAround, textOf, type Span } from '../../text/spans.ts';
import { verbOfName } from '../../text/verbs.ts';
import { fold } from '../../text/words.ts';
import { perTool, type Tool } from '../../tool.ts';

const CALLED_PARAMETER = /^\s(?:param(?:eter)?|arg(?:ument)?)\b(?!\s(?:of|in|on|from)\s(?!this\b))/i;
const PASSED = /\b(?:pass(?: it| them)? as|pass|set|provide|specify|supply|omit)\s(?:the\s)?$/i;
const ABOUT_RESULTS = /\b(?:returns?|returned|response|results?|output|each)\b/i;
const DENIED = /\b(?:not|no|never|instead of|rather than)\s(?:\w+\s){0,2}$/i;

const folded = perText(fold);

const inputsOf = perTool((tool: Tool) => new Map(parametersOf(tool).map(({ name }) => [folded(name), name])));

function isCalledParameter({ lead, tail, isQuoted, style }: Mention): boolean {
  if (style === 'kebab' && !isQuoted) return false;
  if (CALLED_PARAMETER.test(tail) || (isQuoted && /\b(?:parameter|argument)\s$/i.test(lead))) return true;
  if (/\bas\s$/.test(lead)) return isQuoted && PASSED.test(lead);
  return (
    PASSED.test(lead) && (isQuoted || style === 'snake') && /^(?: to |\s?=\s?)(?:true|false|\d)/i.test(tail)
  );
}

/** The parameter that a mention misspells, true if it names none at all, or false if it is sound. */
function judge(tool: Tool, text: string, mention: Mention): string | boolean {
  const { name, style, isQuoted, lead } = mention;
  const isCodeLike = isQuoted || (style !== 'kebab' && /^[a-z]/.test(name));
  if (!isCodeLike || vocabularyOf(tool).has(name) || name === tool.name) return false;
  const isParameter = isCalledParameter(mention);
  const meant = style === 'word' && !isParameter ? undefined : inputsOf(tool).get(folded(name));
  if ((!meant && !isParameter) || DENIED.test(lead)) return false;
  const sentence = sentenceAround(text, mention);
  if (!isParameter && ABOUT_RESULTS.test(text.slice(sentence.start, mention.start))) return false;
  if (
    meant &&
    !/^[$@]/.test(meant) &&
    (isParameter || !isUpstreamName(tool, name, meant)) &&
    !/^ (?:from|returned|field (?:of|from))\b/.test(mention.tail)
  )
    return meant;
  if (meant) return false;
  const namesOtherTool = mentionsIn(textOf(text, sentence)).some(
    (other) =>
      other.name !== name &&
      other.name !== tool.name &&
      other.style !== 'word' &&
      verbOfName(other.name) &&
      !vocabularyOf(tool).has(other.name),
  );
  return !namesOtherTool && !takesAnyName(tool);
}

/** A spelling in the parameter's own description names what it is passed on to, such as a CSS feature. */
function isUpstreamName(tool: Tool, name: string, meant: string): boolean {
  return parametersOf(tool).some(
    (each) => each.name === meant && each.node.schema.description === each.text && each.text.includes(name),
  );
}

/** A free-form object may hold the name. */
function takesAnyName(tool: Tool): boolean {
  return parametersOf(tool).some((each) => each.hasType('object') && !each.schema.properties);
}

function problemFor({ text, path, subject }: Passage, name: string, spans: Span[], meant?: string): Problem {
  return {
    path,
    message: `${subject} names "${name}", ${meant ? `but the parameter is "${meant}"` : 'which is not a parameter of this tool'}. A model may send an argument that is ignored or refused.`,
    fixes: [
      meant
        ? setValue(`Change to "${meant}"`, path, replaceSpans(text, spans, meant))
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
    const topNames = tool.parameters.map(({ key }) => String(key));
    for (const passage of passagesOf(tool)) {
      const { node, text } = passage;
      // Deeper text tends to describe an upstream API's own objects.
      if (passage.isTitle || (node && (node.side !== 'inputSchema' || node.parent !== node.root))) continue;
      const wrong = new Map<string, { spans: Span[]; meant?: string }>();
      const add = (name: string, span: Span, meant?: string): void => {
        const spans = [
          span,
          ...mentionsIn(text).filter((each) => each.name === name && each.start !== span.start),
        ];
        const guess = (): string | undefined => inputsOf(tool).get(fold(name)) ?? nearestName(name, topNames);
        if (!wrong.has(name))
          wrong.set(name, { spans: spans.sort((a, b) => a.start - b.start), meant: meant ?? guess() });
      };
      if (!node && text === tool.description) {
        for (const { name, nameSpan, isListed } of docEntries(tool)) {
          const isHidden = /^(?:ctx|context|self|none|[A-Z][a-z]*|[A-Z]+)$/.test(name);
          if (isListed && !isHidden && !vocabularyOf(tool).has(name) && !takesAnyName(tool))
            add(name, nameSpan);
        }
      }
      for (const mention of mentionsIn(text)) {
        const verdict = judge(tool, text, mention);
        if (verdict) add(mention.name, mention, verdict === true ? undefined : verdict);
      }
      for (const [name, { spans, meant }] of wrong) report(problemFor(passage, name, spans, meant));
    }
  },
};
