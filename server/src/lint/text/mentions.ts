import { perText } from './per-text.ts';
import { before, matchesIn, spanOf, type Span } from './spans.ts';

/** Something in prose that is written like a name in code. */
export interface Mention extends Span {
  name: string;
  style: NameStyle;
  isQuoted: boolean;
  /** The text on either side, without the quotes. */
  lead: string;
  tail: string;
}

export type NameStyle = 'snake' | 'kebab' | 'camel' | 'dotted' | 'word';

export function styleOf(name: string): NameStyle {
  if (name.includes('.')) return 'dotted';
  if (name.includes('_')) return 'snake';
  if (name.includes('-')) return 'kebab';
  return /[a-z][A-Z]/.test(name) ? 'camel' : 'word';
}

/** Not a part of a path, address, flag, placeholder or member access. */
const NAME =
  /(?<![\w/.@$#{<\\:=?&%-])(?:[A-Za-z][a-z\d]{0,40}(?:[_-]{1,2}[A-Za-z\d]|[A-Z][a-z])[\w-]{0,80}|(?<=["'`])[A-Za-z]\w{1,40}(?=["'`]))(?![\w/@*}>-]|\.\w)/g;

/** issues.list_open. As often a file, a host or a path into an object, so only the search for tools reads these. */
const DOTTED =
  /(?<![\w/.@$#{<\\:=?&%-])[A-Za-z][\w-]{1,60}(?:\.[A-Za-z][\w-]{1,60}){1,4}(?![\w/@*}>-]|\.\w)/g;

function mentionsOf(text: string, pattern: RegExp): Mention[] {
  return matchesIn(text, pattern).map((match) => {
    const { start, end } = spanOf(match);
    const lead = before(text, start);
    const tail = text.slice(end, end + 60);
    const isQuoted = /["'`]/.test(text.charAt(start - 1));
    return {
      start,
      end,
      name: match[0],
      style: styleOf(match[0]),
      isQuoted,
      lead: lead.slice(0, -2) + lead.slice(-2).replace(/["'`*]+$/, ''),
      tail: tail.replace(/^["'`*]{1,2}/, ''),
    };
  });
}

export const mentionsIn = perText((text: string): Mention[] => mentionsOf(text, NAME));

/** With the dotted names, which a tool may have and a parameter seldom does. */
export const toolMentionsIn = perText((text: string): Mention[] =>
  /\w\.[A-Za-z]/.test(text)
    ? [...mentionsIn(text), ...mentionsOf(text, DOTTED)].sort((a, b) => a.start - b.start)
    : mentionsIn(text),
);
