import { createHash } from 'node:crypto';
import { canonicalText } from '../formats/json.ts';

const DIGEST_LENGTH = 16;

/** The same for equal values, in whatever order their members come. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(canonicalText(value)).digest('hex').slice(0, DIGEST_LENGTH);
}
