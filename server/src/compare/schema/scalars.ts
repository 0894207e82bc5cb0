// What the keywords of strings and numbers, and the sizes of containers, leave out.
import { canonicalText, type Json } from '../../formats/json.ts';
import type { Gap, Unplaced } from './gap.ts';
import { matches, Shape, type Bound } from './shapes.ts';

/** The values of one type that fit a shape, or just one value. */
export interface Kind {
  shape: Shape;
  type: string;
  value?: Json;
}

/** A pattern that refuses one of these is no formality. */
const ORDINARY_TEXTS = ['', 'a', 'A b', '0', 'é!', 'x'.repeat(300)];

const differs = (keyword: string, inner?: Json, outer?: Json, isCertain: boolean = true): Unplaced => ({
  kind: 'keyword',
  keyword,
  inner,
  outer,
  refuses: isCertain ? 'yes' : 'maybe',
});

/** `least` is a size that the inner shape implies without saying so. */
export function sizeGaps(inner: Shape, outer: Shape, unit: string, least = 0, most = Infinity): Unplaced[] {
  const [min, max] = [`min${unit}`, `max${unit}`];
  const [innerMin, outerMin] = [Math.max(0, ...inner.numbers(min)), Math.max(0, ...outer.numbers(min))];
  const [innerMax, outerMax] = [Math.min(...inner.numbers(max)), Math.min(...outer.numbers(max))];
  const isCertain = unit !== 'Length' || !hasGrammar(inner);
  const stated = (size: number): number | undefined => (size > 0 && size < Infinity ? size : undefined);
  return [
    ...(Math.max(innerMin, least) < outerMin ? [differs(min, stated(innerMin), outerMin, isCertain)] : []),
    ...(Math.min(innerMax, most) > outerMax ? [differs(max, stated(innerMax), outerMax, isCertain)] : []),
  ];
}

function hasGrammar(shape: Shape): boolean {
  return shape.all('pattern').length + shape.all('format').length > 0;
}

/** `text`, if the inner shape is that one string. */
function stringGaps(inner: Shape, outer: Shape, text?: string): Unplaced[] {
  const added = (keyword: string): Json[] =>
    outer.all(keyword).filter((each) => !inner.all(keyword).includes(each));
  const length = [...(text ?? '')].length;
  const sized = text === undefined ? inner : new Shape([{ minLength: length, maxLength: length }]);
  const lengths = [
    Math.max(0, ...inner.numbers('minLength')),
    Math.min(...inner.numbers('maxLength')),
  ] as const;
  const samples = ORDINARY_TEXTS.map((each) =>
    each.padEnd(Math.min(lengths[0], 1000), '~').slice(0, lengths[1]),
  );
  const patterns = (text === undefined ? added('pattern') : outer.all('pattern')).flatMap((pattern) => {
    const refusesOne = (text === undefined ? samples : [text]).some(
      (each) => !matches(String(pattern), each),
    );
    const isCertain = refusesOne && (text !== undefined || !hasGrammar(inner));
    return text === undefined || refusesOne
      ? [differs('pattern', inner.all('pattern')[0], pattern, isCertain)]
      : [];
  });
  // A validator may or may not hold a string to its format.
  const formats = added('format').map((format) => differs('format', inner.all('format')[0], format, false));
  return [...sizeGaps(sized, outer, 'Length'), ...patterns, ...formats];
}

/** `value`, if the inner shape is that one number. */
function numberGaps(inner: Shape, outer: Shape, type: string, value?: number): Unplaced[] {
  const own = value === undefined ? inner : new Shape([{ minimum: value, maximum: value }]);
  const steps =
    value === undefined ? [...inner.numbers('multipleOf'), ...(type === 'integer' ? [1] : [])] : [value];
  const gaps = outer
    .numbers('multipleOf')
    .filter((step) => !steps.some((each) => Number.isInteger(each / step)))
    // Decimal fractions do not divide exactly.
    .map((step) =>
      differs('multipleOf', inner.numbers('multipleOf')[0], step, step >= 1 || steps.length === 0),
    );
  for (const end of ['minimum', 'maximum'] as const) {
    const [from, to] = [own.bound(end), outer.bound(end)];
    const [a, b] = type === 'integer' ? [whole(from), whole(to)] : [from, to];
    if (a.limit < b.limit || (a.limit === b.limit && (a.exclusive || !b.exclusive))) continue;
    // Some generators state the range of a double on every integer.
    gaps.push(differs(end, shown(from, end), shown(to, end), b.limit < Number.MAX_SAFE_INTEGER));
  }
  return gaps;
}

function whole({ limit, exclusive }: Bound): Bound {
  return { limit: exclusive ? Math.ceil(limit) - 1 : Math.floor(limit), exclusive: false };
}

function shown({ limit, exclusive }: Bound, end: 'minimum' | 'maximum'): Json | undefined {
  if (limit === Infinity) return undefined;
  const value = end === 'maximum' ? limit : 0 - limit;
  return exclusive ? { exclusive: value } : value;
}

export function scalarGaps({ shape, type, value }: Kind, outer: Shape): Unplaced[] {
  if (type === 'string') return stringGaps(shape, outer, value as string | undefined);
  return type === 'number' || type === 'integer'
    ? numberGaps(shape, outer, type, value as number | undefined)
    : [];
}

export function isRefused(kind: Kind, shape: Shape): boolean {
  return (
    shape.listed?.has(canonicalText(kind.value)) === false ||
    scalarGaps(kind, shape).some(({ refuses }) => refuses === 'yes')
  );
}

export function wholeRangeRefusal(inner: Shape, values: Json[]): Gap['refuses'] {
  const [from, to] = [Math.ceil(-inner.bound('minimum').limit), Math.floor(inner.bound('maximum').limit)];
  if (to - from > values.length + 2) return inner.all('multipleOf').length > 0 ? 'maybe' : 'yes';
  const range = Array.from({ length: to - from + 1 }, (_, index) => from + index);
  const lost = (value: number): boolean =>
    !values.includes(value) && !isRefused({ shape: inner, type: 'integer', value }, inner);
  return range.some(lost) ? 'yes' : 'no';
}
