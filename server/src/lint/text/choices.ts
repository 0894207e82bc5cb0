import { perText } from './per-text.ts';
import { before, matchesIn, spanOf, type Span } from './spans.ts';

/** Values that prose lists side by side. */
interface ChoiceList {
  values: string[];
  span: Span;
  isQuoted: boolean;
  /** Introduced as all that is allowed, and not as examples. */
  isClosed: boolean;
}

const BARE = String.raw`(?!(?:or|and)\b)\w[\w.+-]{0,39}(?<![.-])`;
const QUOTED = String.raw`["'\`]([\w*][\w .:/+-]{0,39})["'\`]`;
const GLOSS = String.raw`(?: \([^()]{1,60}\))?`;
const SEPARATOR = String.raw`(?:,? (?:or|and) |, ?| ?[|/] ?)`;
const listOf = (item: string): string => `${item}${GLOSS}(?:${SEPARATOR}${item}${GLOSS}){1,40}`;

const QUOTED_ITEM = new RegExp(QUOTED, 'g');
const BETWEEN_ITEMS = new RegExp(SEPARATOR);
const QUOTED_LIST = new RegExp(listOf(QUOTED), 'g');
const BARE_LIST = new RegExp(
  String.raw`(?<=^|: |\(|\b(?:of|are|be|either|[Aa]ccepts|-) )${listOf(BARE)}(?=[.;)](?:\s|$)|\)|\n|$)`,
  'g',
);
const CLOSED =
  /\b(?:one of(?: the following)?|must be|either|accepts|can be|(?:valid|allowed|possible|accepted|supported|available) \w+(?: are)?|options(?: are)?|values(?: are)?|choices(?: are)?)[\s:[(]{1,4}$/i;
const OPEN = /\b(?:e\.?g\b|examples?|such as|like|including|includes?|common|typical)/i;

const BULLET = /^[ \t]{0,16}[-*•] ["'`]?([a-z][\w./-]{0,39})["'`]?(?: \(default\))?(?::| [-–=] )/gm;
const EXPLAINED = /(?<=^|[,;.:] |\b(?:or|use) )["'`]([\w./-]{1,40})["'`](?= (?:for|to|is|means|[-–=]) |: )/gi;

/** Values that each come with an explanation: "- fast: no checks", "'fast' for drafts, 'full' for print". */
export const explainedChoicesIn = perText((text: string): string[][] =>
  [BULLET, EXPLAINED].map((pattern) => matchesIn(text, pattern).map(([, value = '']) => value)),
);

export const choiceListsIn = perText((text: string): ChoiceList[] => {
  const read = (match: RegExpExecArray, isQuoted: boolean): ChoiceList => {
    const span = spanOf(match);
    const list = match[0].replace(/ \([^()]*\)/g, '');
    // An earlier sentence does not introduce the list.
    const lead = before(text, span.start, 40).replace(/^.*(?<!e\.?g)[.!?] (?=[A-Z])/s, '');
    const isOpen =
      OPEN.test(lead) || /^,? ?(?:etc|\.\.\.|…|or\b|and\b)/.test(text.slice(span.end, span.end + 8));
    const values = isQuoted
      ? matchesIn(list, QUOTED_ITEM).map(([, value = '']) => value)
      : list.split(BETWEEN_ITEMS);
    const isClosed =
      !isOpen && !values.includes('etc') && (CLOSED.test(lead) || (isQuoted && lead.endsWith(': ')));
    return { values: [...new Set(values)].filter((value) => value !== 'etc'), span, isQuoted, isClosed };
  };
  return [
    ...matchesIn(text, QUOTED_LIST).map((match) => read(match, true)),
    ...matchesIn(text, BARE_LIST).map((match) => read(match, false)),
  ];
});
