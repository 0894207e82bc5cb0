import { perText } from './per-text.ts';

// oxlint-disable-next-line no-control-regex -- control characters are what it looks for
const INVISIBLE_RUN = /[\p{Default_Ignorable_Code_Point}\0-\x08\v\f\x0E-\x1F\x7F-\x9F\u2800\uFFF9-\uFFFB]+/gu;
const SHAPED_SCRIPT = /(?![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Han}\p{sc=Common}])[\p{L}\p{M}]/u;
const RIGHT_TO_LEFT = /(?!\u061C)[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
const PICTURE_BEFORE = /[\p{Extended_Pictographic}\p{Emoji_Modifier}]$/u;
const PICTURE_AFTER = /^\p{Extended_Pictographic}/u;
/** The flags of England, Scotland and Wales: a black flag, a region code in tag letters, and an end mark. */
const FLAG_TAGS = /^[\u{E0061}-\u{E007A}]{5}\u{E007F}$/u;

/** Whether emoji or a script need the run just where it stands. */
function isNeeded(run: string, last: string, next: string, hasRightToLeft: boolean): boolean {
  if (/^[\uFE0E\uFE0F]$/.test(run))
    return PICTURE_BEFORE.test(last) || next.startsWith('\u20E3') || /[\p{S}]$/u.test(last);
  if (/^\u2800+$/.test(run)) return /[\u2801-\u28FF]/.test(last + next);
  if (run === '\u200D' || run === '\uFE0F\u200D') {
    if (PICTURE_BEFORE.test(last) && PICTURE_AFTER.test(next)) return true;
  }
  if (/^(?:[\u200B-\u200D]|[\u180B-\u180F])$/.test(run)) return SHAPED_SCRIPT.test(last.slice(-1));
  if (/^[\u200E\u200F\u061C\u202A-\u202C\u2066-\u2069]{1,2}$/.test(run)) return hasRightToLeft;
  if (/^[\uFE00-\uFE0D\u{E0100}-\u{E01EF}]$/u.test(run)) return /[\p{sc=Han}\p{Sm}]$/u.test(last);
  return last === '🏴' && FLAG_TAGS.test(run);
}

export interface Invisible {
  codePoints: number[];
  /** What a run of tag characters spells. */
  hidden: string;
  cleaned: string;
}

const TAG_OFFSET = 0xe0000;

const scan = perText((text: string): Invisible | undefined => {
  const codePoints: number[] = [];
  const hasRightToLeft = RIGHT_TO_LEFT.test(text);
  const cleaned = text.replace(INVISIBLE_RUN, (run: string, at: number) => {
    const end = at + run.length;
    const last = text.slice(Math.max(0, at - 2), at);
    if (isNeeded(run, last, text.slice(end, end + 2), hasRightToLeft)) return run;
    for (const character of run) codePoints.push(character.codePointAt(0) ?? 0);
    return /[\v\f\x85\u2800]/.test(run) ? ' ' : '';
  });
  const tags = codePoints.filter((point) => point >= TAG_OFFSET + 0x20 && point < TAG_OFFSET + 0x7f);
  const hidden = tags.map((point) => String.fromCharCode(point - TAG_OFFSET)).join('');
  return codePoints.length ? { codePoints, hidden, cleaned } : undefined;
});

export function invisibleIn(text: string): Invisible | undefined {
  return /[^\t\n\r -~]/.test(text) ? scan(text) : undefined;
}
