import { fold } from '../../formats/suggest.ts';
import { perTool, type Tool } from '../tool.ts';
import { docEntries } from './docstring.ts';
import { mentionsIn, type Mention } from './mentions.ts';
import { parametersOf, vocabularyOf } from './parameters.ts';
import type { Passage } from './passages.ts';
import { perText } from './per-text.ts';
import { sentenceAround, textOf, type Span } from './spans.ts';
import { verbOfName } from './verbs.ts';

const CALLED_PARAMETER = /^\s(?:param(?:eter)?|arg(?:ument)?)\b(?!\s(?:of|in|on|from)\s(?!this\b))/i;
const PASSED = /\b(?:pass(?: it| them)? as|pass|set|provide|specify|supply|omit)\s(?:the\s)?$/i;
/** "Pass `weeks` to choose…", "Use dry_run=true to…". */
const ORDERED = /(?:^|[.;] )(?:pass|provide|supply|use)\s$/i;
const TO_STEER = /^(?: to (?:choose|control|limit|filter|narrow|specify)\b|=(?:true|false)\b)/i;
const ABOUT_RESULTS = /\b(?:returns?|returned|response|results?|output|each)\b/i;
const DENIED = /\b(?:not|no|never|instead of|rather than)\s(?:\w+\s){0,2}$/i;

const folded = perText(fold);

const inputsOf = perTool((tool: Tool): Map<string, string> => {
  const inputs = new Map<string, string>();
  for (const { name } of parametersOf(tool)) inputs.set(folded(name), name);
  return inputs;
});

function isCalledParameter({ name, lead, tail, isQuoted, style }: Mention): boolean {
  if (style === 'kebab' && !isQuoted) return false;
  if (CALLED_PARAMETER.test(tail) || (isQuoted && /\b(?:parameter|argument)\s$/i.test(lead))) return true;
  if (/\bas\s$/.test(lead)) return isQuoted && PASSED.test(lead);
  if (ORDERED.test(lead) && (isQuoted || style === 'snake') && TO_STEER.test(tail))
    return !/^(?:true|false|null)$/.test(name);
  return (
    PASSED.test(lead) && (isQuoted || style === 'snake') && /^(?: to |\s?=\s?)(?:true|false|\d)/i.test(tail)
  );
}

/** A spelling in the parameter's own description names what it is passed on to, such as a CSS feature. */
function isUpstreamName(tool: Tool, name: string, meant: string): boolean {
  return parametersOf(tool).some(
    (each) => each.name === meant && each.node.schema.description === each.text && each.text.includes(name),
  );
}

/** Whether another spelling of a parameter is meant as that parameter, and not as a field of some result. */
function misspells(tool: Tool, text: string, mention: Mention, meant: string): boolean {
  if (/^[$@]/.test(meant) || /^ (?:from|returned|field (?:of|from))\b/.test(mention.tail)) return false;
  if (isCalledParameter(mention)) return true;
  if (mention.style === 'word' || isUpstreamName(tool, mention.name, meant)) return false;
  return !ABOUT_RESULTS.test(text.slice(sentenceAround(text, mention).start, mention.start));
}

/** A free-form object may hold any name. */
const takesAnyName = perTool((tool: Tool): boolean =>
  parametersOf(tool).some((each) => each.hasType('object') && !each.schema.properties),
);

function isStray(tool: Tool, text: string, mention: Mention): boolean {
  const { name, style, isQuoted, lead } = mention;

  const isCodeLike = isQuoted || (style !== 'kebab' && /^[a-z]/.test(name));
  if (!isCodeLike) return false;
  const meant = inputsOf(tool).get(folded(name));
  if (meant === name || !(meant || isCalledParameter(mention))) return false;
  const isForeign = (each: string): boolean => each !== tool.name && !vocabularyOf(tool).has(each);
  if (!isForeign(name) || DENIED.test(lead)) return false;
  if (meant) return misspells(tool, text, mention, meant);
  if (takesAnyName(tool)) return false;
  const namesOtherTool = (other: Mention): boolean =>
    other.name !== name &&
    other.style !== 'word' &&
    isForeign(other.name) &&
    verbOfName(other.name) !== undefined;
  return !mentionsIn(textOf(text, sentenceAround(text, mention))).some(namesOtherTool);
}

/** Arguments that frameworks hide from the schema, and words that open a line of prose. */
const NO_PARAMETER = /^(?:ctx|context|self|none|[A-Z][a-z]*|[A-Z]+)$/;
const MOST_ENTRIES = 200;

interface StrayName {
  name: string;
  spans: Span[];
  /** The parameter that differs from it only in case or separators. */
  respelt?: string;
}

/** The names that a passage gives for parameters, and the tool's schema does not have. */
export function strayParameterNames(tool: Tool, { text, node }: Passage): StrayName[] {
  const mentions = mentionsIn(text);
  if (node && mentions.length === 0) return [];
  const entries = (node ? [] : docEntries(tool).slice(0, MOST_ENTRIES))
    .filter(({ name, isListed }) => isListed && !NO_PARAMETER.test(name))
    .filter(({ name }) => !vocabularyOf(tool).has(name) && !takesAnyName(tool))
    .map(({ name, nameSpan }) => ({ name, ...nameSpan }));
  const strays = [...entries, ...mentions.filter((mention) => isStray(tool, text, mention))];
  return [...new Set(strays.map(({ name }) => name))].map((name) => {
    const places = [...entries, ...mentions].filter((each) => each.name === name);
    const spans = [...new Map(places.map((span) => [span.start, span])).values()];
    return { name, spans: spans.sort((a, b) => a.start - b.start), respelt: inputsOf(tool).get(fold(name)) };
  });
}
