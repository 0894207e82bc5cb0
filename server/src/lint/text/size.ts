import { count } from '../../formats/words.ts';
import { shownToModel, textTokens } from '../tokens.ts';
import { perTool, type Tool } from '../tool.ts';

const SLICES = 10;
const SLICE_LENGTH = 120;

/** Up to `most` positions, spread evenly over `length`. */
export function spread(length: number, most: number): number[] {
  const size = Math.min(length, most);
  return Array.from({ length: size }, (_, index) => Math.floor((index * length) / size));
}

/** The size of a text. The tokens of a long one are judged by slices, as counting all would slow typing. */
export class Size {
  readonly length: number;
  private readonly sample: string;
  private sampleTokens?: number;

  constructor(text: string) {
    this.length = text.length;
    const slice = (start: number): string => text.slice(start, start + SLICE_LENGTH);
    this.sample =
      text.length <= SLICES * SLICE_LENGTH ? text : spread(text.length, SLICES).map(slice).join('');
  }

  get tokens(): number {
    this.sampleTokens ??= textTokens(this.sample);
    return this.length && (this.sampleTokens * this.length) / this.sample.length;
  }
}

export const sizeOf = perTool((tool: Tool): Size => new Size(shownToModel(tool.raw)));

/** Two significant digits, which is all that an estimate has. */
export function aboutTokens(tokens: number): string {
  return `about ${count(Number(tokens.toPrecision(2)), 'token')}`;
}
