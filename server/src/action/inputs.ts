import { getInput } from '@actions/core';
import { split } from 'shlex';
import { InputError } from '../formats/errors.ts';

/** Empty if it is not given. A shell cannot hold a variable with a hyphen, so action.yml writes underscores. */
export function text(name: string): string {
  return getInput(name.replaceAll('-', '_'));
}

export function isOn(name: string): boolean {
  const value = text(name).toLowerCase();
  if (['', 'true', 'false'].includes(value)) return value === 'true';
  throw new InputError(`The input "${name}" is true or false.`);
}

export function lines(name: string): string[] {
  return text(name)
    .split('\n')
    .flatMap((line) => line.trim() || []);
}

export function list(name: string): string[] {
  return text(name)
    .split(/[\s,]+/)
    .filter(Boolean);
}

/** A JSON array, or words with a shell's quotes. Nothing is expanded or run. */
export function words(name: string): string[] {
  const value = text(name);
  try {
    const parsed: unknown[] = value.startsWith('[') ? JSON.parse(value) : split(value);
    if (parsed.every((word) => typeof word === 'string')) return parsed;
  } catch {
    // Its message would quote the value, which may hold a secret.
  }
  throw new InputError(
    `The input "${name}" is neither a JSON array of strings nor words with closed quotes.`,
  );
}
