import { shownToModel, textTokens } from '../tokens.ts';
import { perTool, type Tool } from '../tool.ts';

const SLICES = 10;
const SLICE_LENGTH = 300;

/** Up to `most` positions, spread evenly over `length`. */
export function spread(length: number, most: number): number[] {
  const size = Math.min(length, most);
  return Array.from({ length: size }, (_, index) => Math.floor((index * length) / size));
}

/** `textTokens` for a short text. A long one is judged by slices, as counting all of it would slow typing. */
export function roughTokens(text: string): number {
  if (text.length <= SLICES * SLICE_LENGTH) return textTokens(text);
  const sample = spread(text.length, SLICES)
    .map((start) => text.slice(start, start + SLICE_LENGTH))
    .join('');
  return (textTokens(sample) * text.length) / sample.length;
}

/** Two significant digits, which is all that an estimate has. */
export function rounded(tokens: number): number {
  return Number(tokens.toPrecision(2));
}

export const shownLength = perTool((tool: Tool): number => shownToModel(tool.raw).length);

export const roughToolTokens = perTool((tool: Tool): number => roughTokens(shownToModel(tool.raw)));
