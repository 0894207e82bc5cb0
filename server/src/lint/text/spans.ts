import { clip } from '../../formats/words.ts';

/** A stretch of a text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

const LONGEST_SENTENCE = 400;
/** A line break that is followed by a lower-case word only wraps the sentence. */
const SENTENCE_END = /(?<!\be\.g|\bi\.e)[.!?]["')]?(?=\s|$)|[。！？]|(?=\r?\n(?![ \t]{0,40}[a-z]))/g;

/** The sentence, or run of sentences, that holds a span. */
export function sentenceAround(text: string, span: Span): Span {
  const from = Math.max(0, span.start - LONGEST_SENTENCE);
  const window = text.slice(from, span.end + LONGEST_SENTENCE);
  let start = from;
  let end = from + window.length;
  for (const stop of window.matchAll(SENTENCE_END)) {
    const at = from + stop.index + stop[0].length;
    if (at <= span.start) start = at;
    else if (at >= span.end) {
      end = at;
      break;
    }
  }
  while (start < span.start && /\s/.test(text.charAt(start))) start++;
  return { start, end };
}

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

export function textOf(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

/** Enough of a text to judge what a match is in: some characters before it. */
export function before(text: string, at: number, length: number = 60): string {
  return text.slice(Math.max(0, at - length), at);
}

/** More matches than this in one text tell the author nothing new. */
const MOST_MATCHES = 200;

/** `matchAll` would copy the pattern on every call. */
const globalForms = new WeakMap<RegExp, RegExp>();

/** The pattern must not match the empty string. */
export function matchesIn(text: string, written: RegExp): RegExpExecArray[] {
  let pattern = globalForms.get(written);
  if (!pattern)
    globalForms.set(written, (pattern = new RegExp(written, `${written.flags.replace('g', '')}g`)));
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match; matches.length < MOST_MATCHES && (match = pattern.exec(text));) matches.push(match);
  return matches;
}

/** A span as one short quoted line, for a message. */
export function excerpt(text: string, span: Span = { start: 0, end: text.length }): string {
  return `"${clip(textOf(text, span).slice(0, 400).replace(/\s+/g, ' ').trim(), 70)}"`;
}

export function replaceSpans(text: string, spans: readonly Span[], replacement: string): string {
  const kept = spans.map((span, index) => text.slice(spans[index - 1]?.end ?? 0, span.start));
  return [...kept, text.slice(spans.at(-1)?.end ?? 0)].join(replacement);
}

/** The text without some spans, and without the gaps that they would leave. */
export function withoutSpans(text: string, spans: readonly Span[]): string {
  let result = '';
  let at = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(at, Math.max(at, start));
    at = Math.max(at, end);
    while (/[ \t]/.test(text.charAt(at))) at++;
    if (/[\r\n]/.test(text.charAt(at))) result = result.trimEnd();
  }
  return (result + text.slice(at)).trim();
}
