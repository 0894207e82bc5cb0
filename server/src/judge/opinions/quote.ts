import type { Finding } from '../../formats/finding.ts';
import type { Json, Path } from '../../formats/json.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { clip } from '../../formats/words.ts';
import { folded, Haystack } from '../text.ts';

/** Anything shorter is found in most texts, so it shows nothing unless it is the whole value. */
const TELLING_LENGTH = 8;
const LONGEST_REASON = 400;
const LONGEST_QUOTE = 200;

function* leavesOf(value: Json | undefined, path: Path): Generator<[Path, Json]> {
  if (value === undefined) return;
  const members = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  if (members.length === 0 || Array.isArray(value)) yield [path, value];
  for (const [key, part] of members) yield* leavesOf(part, [...path, key]);
}

const bare = (text: string): string => folded(text).replace(/[\s"'`]|^\{|[,}]+$/g, '');

/**
 * Where a value holds a quote: within one of its strings, or as a whole member such as `"force": true`.
 * Case, spacing and JSON's escapes may differ. A paraphrase, or a quote with a gap, is not found.
 */
export function findQuote(value: Json, quote: string): Path | undefined {
  const words = quote.trim().replace(/^["“`]([^]*)["”`]$/, '$1');
  const [spelt, squeezed] = [folded(words).trim(), bare(quote)];
  if (!/[\p{L}\p{N}]/u.test(spelt)) return undefined;
  // The model read JSON, and may have copied its escapes.
  const readings = [words, words.replace(/\\[nrt]/g, ' ').replace(/\\(["\\/])/g, '$1')];
  for (const [path, leaf] of leavesOf(value, [])) {
    if (squeezed === bare(`${path.at(-1)}:${JSON.stringify(leaf)}`)) return path;
    if (typeof leaf !== 'string') continue;
    if (spelt.length < TELLING_LENGTH) {
      if (folded(leaf).trim() === spelt) return path;
      continue;
    }
    const text = new Haystack(leaf);
    if (readings.some((reading) => text.has(reading))) return path;
  }
  return undefined;
}

export function opinionFinding(
  { id, code, severity, remedy }: RuleInfo,
  model: string,
  { quote, reason }: { quote: string; reason: string },
): Finding {
  const message = `A model's opinion: ${clip(reason.trim(), LONGEST_REASON)} It rests on “${clip(quote.trim(), LONGEST_QUOTE)}”.`;
  return { rule: id, code, severity, message, remedy, cause: message, opinion: { model, quote } };
}
