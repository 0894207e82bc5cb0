import { toolMentionsIn, type Mention } from './mentions.ts';
import { perText } from './per-text.ts';
import { verbOfName } from './verbs.ts';
import { singular, wordSet, wordsOf } from './words.ts';

/**
 * How plainly the words around a name treat it as a tool's: "the x tool", "call x" or "x first",
 * "use x", "see x", "from x", or not at all.
 */
type Cue = 'tool' | 'call' | 'use' | 'see' | 'pointer' | 'none';

/** A name in prose that may be meant as a tool's. */
export interface Reference extends Mention {
  cue: Cue;
  words: string[];
  /** Where the name has a verb, as the names of tools do. */
  verb?: 'first' | 'later';
}

const CALLS = /\b(?:call(?: to)?|invoke|calling|invoking)\s+(?:the\s+)?$/i;
const USES = /\b(?:calls|run|running|use|using|try|prefer)\s+(?:the\s+)?$/i;
const SEES = /\b(?:see(?: also)?:?|consult|ask|(?:preceded|followed) by|together with)\s+(?:the\s+)?$/i;
const POINTS =
  /\b(?:via|from|by|with|after|before|unlike|than|over|instead of|then|through|(?:similar|pass\w* (?:\w+ ){0,2})\s?to)\s+(?:the\s+)?$/i;
const CONTINUES = /^["'`*]{0,2}(?:\(\))?(?:,? (?:or|and|then) |, | ?[/+] ?)["'`*]{0,2}$/;
const OTHER_THING =
  /^(?:\s?=|:\s?[\w"'[{]|\s(?:param|arg|field|propert|option|flag|header|value|key|attribute|action|api\b|endpoint|method|mode|format|permission|scope|role|event|type|filter|column|table|operat|setting|command|prompt|resource|syntax|object|array|variable))/i;
/** After a verb, these make the name of a field: create_time, read_only, list_id. */
const OF_A_FIELD = /^(?:ids?|only|at|time|date|mask|type|name|count|mode|size|after|before|url|token|key)$/;

function cueOf({ lead, tail, style, isQuoted }: Mention): Cue {
  const calls = CALLS.test(lead);
  const uses = USES.test(lead);
  const isCodeLike = style === 'snake' || style === 'dotted' || isQuoted;
  if (/^\s(?:mcp )?tool\b(?![- ](?:param|arg|call|name|use|result))/i.test(tail)) {
    if (isCodeLike || calls || uses || (style === 'camel' && (POINTS.test(lead) || SEES.test(lead))))
      return 'tool';
  }
  if (calls || (isCodeLike && /\b(?:tool:?|tools:)\s$/.test(lead))) return 'call';
  if (/^ (?:has been|was|must be|is) called\b|^ is the (?:\w+ )?tool\b/.test(tail)) return 'call';
  if (uses) return /^\(\)|^ first\b/.test(tail) ? 'call' : 'use';
  if (/\b(?:check|with|via)\s+$/i.test(lead) && /^ (?:first[.,]|before calling)/.test(tail)) return 'call';
  if (SEES.test(lead) || /^ (?:returns|gives|lists|provides)\b/.test(tail)) return 'see';
  return POINTS.test(lead) || /^\(\)|^ first\b/.test(tail) ? 'pointer' : 'none';
}

/** They open the names of tools, and say nothing of whether one writes. */
const OTHER_VERBS = wordSet(`amend authenticate authorize confirm convert export generate print render resolve
  summarize swap translate`);

function verbPlace(name: string, words: readonly string[]): Reference['verb'] {
  const [word = '', ...object] = words;
  const verb = OTHER_VERBS.has(word) ? { word, object } : verbOfName(name);
  if (!verb) return undefined;
  const isField = verb.word !== 'get' && verb.object.length === 1 && OF_A_FIELD.test(verb.object[0] ?? '');
  if (isField) return undefined;
  return verb.word === words[0] ? 'first' : 'later';
}

export const referencesIn = perText((text: string): Reference[] => {
  const references: Reference[] = [];
  for (const mention of toolMentionsIn(text)) {
    const { name, style, start, tail } = mention;
    if (style === 'word' && !/^\s(?:mcp )?tool\b/i.test(tail)) continue;
    if (OTHER_THING.test(tail) || name.startsWith('mcp_') || name === name.toUpperCase()) continue;
    const previous = references.at(-1);
    const gap =
      previous && previous.cue !== 'none' && start - previous.end < 16 ? text.slice(previous.end, start) : '';
    const own = cueOf(mention);
    const cue = own === 'none' && CONTINUES.test(gap) ? 'pointer' : own;
    if (cue === 'none' && style !== 'snake' && style !== 'dotted' && name.split('-').length < 3) continue;
    if (style === 'word' && (cue !== 'tool' || !(CALLS.test(mention.lead) || USES.test(mention.lead))))
      continue;
    const words = wordsOf(name);
    references.push({ ...mention, cue, words: words.map(singular), verb: verbPlace(name, words) });
  }
  return references;
});
