import { folded } from '../text.ts';

/** An answer's point is at its end, and this bounds the work on one that rambles. */
const MOST_READ = 6000;
const QUESTION_MARKS = /[？﹖؟\u037e⸮‽⁇⁈⁉❓❔፧᥅꘏]|(?<=\p{Script=Greek}[^\n;]{0,80});(?=\s|$)/gu;

export interface Sentence {
  /** Folded, with every script's question mark as "?". */
  text: string;
  isListed: boolean;
}

/** The model's own sentences: its thinking, code, addresses and the marks within its quotations are left out. */
export function sentencesOf(answer: string): Sentence[] {
  const own = answer
    .slice(answer.includes('</think>') ? answer.lastIndexOf('</think>') + '</think>'.length : 0)
    .slice(-MOST_READ)
    .replace(/```[^]*?```|\bhttps?:\/\/\S*[^\s.?!)]/g, ' ')
    .replace(QUESTION_MARKS, '?')
    .replace(/`[^`\n]*`/g, (code) => code.replaceAll('?', ''))
    .replace(/[*`]|(?<!\w)_+|_+(?!\w)/g, '')
    .trim();
  // A whole answer in quotation marks is still the model's.
  const unwrapped = /^["“][^"“”]*["”]$/.test(own) ? own.slice(1, -1) : own;
  return unwrapped
    .replace(
      /["“«「][^"“”«»「」\n]{0,200}["”»」]|(?<=^|[\s(])['‘](?:[^'‘’\n]|(?<=\w)['’](?=\w)){0,200}['’](?!\w)/g,
      (quotation) => (/\s/.test(quotation) ? '"…"' : quotation),
    )
    .split('\n')
    .flatMap((line) => {
      const bullet = /^\s*(?:[-+•|>]|\(?\w{1,2}[.)](?=\s))\s*/.exec(line)?.[0] ?? '';
      return folded(line.slice(bullet.length))
        .split(/(?<=[.!?])(?<!\be\.g\.|\bi\.e\.) |(?<=。|[!?](?=[^\0-\u2fff]))/)
        .map((text) => ({ text: text.trim(), isListed: bullet !== '' }));
    })
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}
