import { InputError } from './errors.ts';
import type { Json } from './json.ts';
import { figure } from './words.ts';

export const MAX_BYTES = 64 * 1024 * 1024;
export const MAX_TOOLS = 20_000;
export const MAX_DEPTH = 200;
/** What one run may spend. */
export const DEFAULT_CAP_USD = 0.2;
export const TOKEN_CAP = 2_000_000;

export function tooLarge(what: string): InputError {
  return new InputError(`${what} is over the limit of ${MAX_BYTES / 1024 / 1024} MB.`);
}

export function tooManyTools(what: string): InputError {
  return new InputError(`${what} lists more tools than the limit of ${figure(MAX_TOOLS)}.`);
}

export function tooDeep(what: string): InputError {
  return new InputError(`${what} is nested deeper than the limit of ${MAX_DEPTH} levels.`);
}

export function exceedsDepth(value: Json | undefined, room: number = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (room === 0) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (exceedsDepth(child, room - 1)) return true;
  }
  return false;
}
