import { perText } from './per-text.ts';
import { matchesIn, type Span } from './spans.ts';

/** Between seconds and milliseconds, minutes and seconds, bytes and kilobytes, shares and percentages… */
const UNIT_RATIOS = [60, 100, 1000, 1024, 3600, 60_000, 86_400, 1e6, 1024 ** 2, 3_600_000];

/** A literal that prose gives as a default or a bound. */
export class StatedValue implements Span {
  readonly value: string;
  readonly start: number;
  readonly end: number;
  readonly isQuoted: boolean;
  /** What follows it. */
  readonly tail: string;

  constructor(
    match: RegExpExecArray,
    /** As in "fast (default)", where the value cannot be swapped for another. */
    readonly isLabel: boolean = false,
  ) {
    const { quoted, bare } = match.indices?.groups ?? {};
    [this.start, this.end] = quoted ?? bare ?? [0, 0];
    this.value = match.input.slice(this.start, this.end);
    this.isQuoted = quoted !== undefined;
    this.tail = match.input.slice(this.end + (quoted ? 1 : 0), this.end + 40);
  }

  /** Undefined if it is no number. A number with a unit may be `actual` in another one. */
  equals(actual: number): boolean | undefined {
    const [, digits, suffix] = /^(-?[\d,]*\.?\d+)([a-z%]*)$/i.exec(this.value) ?? [];
    if (!digits) return undefined;
    const amount = Number(digits.replaceAll(',', ''));
    const hasUnit = suffix !== '' || /^ ?(?:%|ms|sec|min|hour|day|[kmg]i?b|k\b|million)/i.test(this.tail);
    const isConverted = (ratio: number): boolean => amount * ratio === actual || actual * ratio === amount;
    return amount === actual || (hasUnit && UNIT_RATIOS.some(isConverted));
  }
}

const LITERAL = String.raw`(?:["'\`](?<quoted>[^"'\`\n]{1,60})["'\`]|(?<bare>-?\d[\d,]{0,20}(?:\.\d{1,9})?[a-z%]{0,3}(?<!,)(?![\w/:-])|[a-z][\w/-]{0,40}))`;
const NUMBER = String.raw`(?<bare>-?\d[\d,]{0,20}(?:\.\d{1,9})?(?<!,))(?![\w/:-]|\.\d)`;
const DEFAULT = new RegExp(
  String.raw`\bdefault(?:s? to|(?: value)?(?: is|:| ?=)|s?)\s{0,2}${LITERAL}`,
  'dgi',
);
const LABELLED = new RegExp(String.raw`(?<![\w.])${LITERAL} (?:\((?:the )?default[),]|by default)`, 'dgi');
const IF_OMITTED = new RegExp(
  String.raw`\bif (?:omitted|not (?:given|set|provided|specified)), ${LITERAL} is used`,
  'dgi',
);
const CONDITIONAL = /^\)? (?:for|when|if (?!not|omitted|un)|unless|on|in (?!sec|milli|ms)|with|or)\b/i;

export const statedDefaults = perText((text: string): StatedValue[] => {
  if (!/default| is used/i.test(text)) return [];
  return [
    ...[DEFAULT, IF_OMITTED]
      .flatMap((pattern) => matchesIn(text, pattern))
      .map((match) => new StatedValue(match)),
    ...matchesIn(text, LABELLED).map((match) => new StatedValue(match, true)),
  ].filter(({ tail }) => !CONDITIONAL.test(tail));
});

const BOUNDS = {
  maximum: [
    String.raw`\b(?:max(?:imum)?\.?(?: value| allowed)?(?: is| of|:| ?=)?|up to|at most|capped at|no more than|(?:cannot|must not) exceed) ?${NUMBER}`,
    String.raw`(?:\(|, (?=\d{1,9}[-–]\d{1,9}\.?$)|\bbetween |\bfrom |\brange:? )\d{1,9} ?(?:-|–|to|and) ?${NUMBER}`,
  ],
  minimum: [String.raw`\b(?:min(?:imum)?\.?(?: value)?(?: is| of|:| ?=)?|at least) ?${NUMBER}`],
};

const BOUND_PATTERNS = {
  maximum: BOUNDS.maximum.map((source) => new RegExp(source, 'dgi')),
  minimum: BOUNDS.minimum.map((source) => new RegExp(source, 'dgi')),
};

export function statedBounds(text: string, bound: keyof typeof BOUNDS): StatedValue[] {
  if (!/\d/.test(text)) return [];
  return BOUND_PATTERNS[bound]
    .flatMap((pattern) => matchesIn(text, pattern))
    .map((match) => new StatedValue(match))
    .filter(({ tail }) => !CONDITIONAL.test(tail));
}
