import { perText } from './per-text.ts';

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** The lower-case words of a name or of prose, in any naming style and script. */
export const wordsOf = perText((text): readonly string[] => {
  const parted = text.replace(/[a-z\d](?=[A-Z])|[A-Z](?=[A-Z][a-z]{2})/g, '$& ').toLowerCase();
  return parted.match(/[\p{L}\p{N}]+/gu) ?? [];
});

/** Takes the "s" off a plural or a verb: "entries" is "entry", "pushes" is "push". */
export function singular(word: string): string {
  if (word.length < 3 || !word.endsWith('s') || /(?:ss|us|is)$/.test(word)) return word;
  if (word.endsWith('ies')) return `${word.slice(0, -3)}y`;
  return word.slice(0, /(?:ss|sh|ch|x)es$/.test(word) ? -2 : -1);
}

const OPENING_LENGTH = 400;

/** The first sentence that says something: headings and a label such as "Notion |" are passed over. */
export function openingOf(description: string): string {
  const lines = description.trimStart().slice(0, OPENING_LENGTH).split('\n');
  const start = lines.findIndex((line) => /[a-z\u00C0-\u1FFF\u3040-\uD7AF]/i.test(line) && !isHeading(line));
  if (start < 0) return '';
  const paragraph =
    lines
      .slice(start)
      .join('\n')
      .split(/\n\s*(?![a-z\s])/, 1)[0] ?? '';
  const unlabelled = paragraph.replace(
    /^[^A-Za-z[(\u00C0-\u1FFF\u3040-\uD7AF]*(?:[\w ]{1,20} \| |\[[^\]]*\]\s*)?/,
    '',
  );
  return unlabelled.split(/(?<!\be\.g|\bi\.e)[.!?](?:\s|$)/, 1)[0] ?? '';
}

function isHeading(line: string): boolean {
  return /^\s*(?:#|<\w+>\s*$)/.test(line) || (line.trimEnd().endsWith(':') && wordsOf(line).length < 3);
}

const FILLER =
  wordSet(`a an the this that these those of for to in on at by from with within and or as is are be
  it its their your you given specified specific provided particular tool function`);

/** The words that carry meaning, in the singular. */
export const contentWords = perText((text): readonly string[] =>
  wordsOf(text)
    .filter((word) => !FILLER.has(word))
    .map(singular),
);

/** Whether two words are likely forms of one: "repo" and "repository", "create" and "creating". */
export function isKin(a: string, b: string): boolean {
  const shared = Math.min(a.length, b.length, 5);
  return a === b || (shared >= 3 && a.slice(0, shared) === b.slice(0, shared));
}

/** A pattern from parts, for those too long to read on one line. Ignores case. */
export function anyOf(...patterns: string[]): RegExp {
  return new RegExp(patterns.join('|'), 'i');
}
