import { createHash } from 'node:crypto';
import { isObject } from '../formats/json.ts';

const DIGEST_LENGTH = 16;

/** The same for equal values, in whatever order their members come. */
export function digestOf(value: unknown): string {
  const text = JSON.stringify(value ?? null, (_, part: unknown) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
  return createHash('sha256').update(text).digest('hex').slice(0, DIGEST_LENGTH);
}
