// The files in the committed folder that commands read, change and write back.
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import type * as z from 'zod';
import { InputError } from '../formats/errors.ts';
import { isObject } from '../formats/json.ts';
import { parseAs, parseStored } from '../locate/shape.ts';
import { causeOf } from './files.ts';

/** A lock that nobody has touched for this long is one that a killed process left. */
const STALE_MS = 5000;

export function parseKept<T>(shape: z.ZodType<T>, format: string, file: string, text: string): T {
  // The second reading is for the place of the fault.
  return shape.safeParse(parseStored([format], file, text).value).data ?? parseAs(shape, file, text);
}

/** Indented JSON, but with a line for each plain record in a list, so that a changed record is one changed line. */
export function keptText(document: object): string {
  const print = (value: unknown, indent: string, inList: boolean): string => {
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    const isList = Array.isArray(value);
    const members = Object.entries(value).filter(([, part]) => part !== undefined);
    const parts = members.map(
      ([key, part]) => (isList ? '' : `${JSON.stringify(key)}: `) + print(part, `${indent}  `, isList),
    );
    const isPlain = members.every(([, part]) => !isObject(part) && !Array.isArray(part));
    const [open, close] = isList ? '[]' : '{}';
    if (parts.length === 0) return `${open}${close}`;
    if (isPlain && inList && !isList) return `{ ${parts.join(', ')} }`;
    return `${open}\n${parts.map((part) => `${indent}  ${part}`).join(',\n')}\n${indent}${close}`;
  };
  return `${print(document, '', false)}\n`;
}

/** No other command changes what `name` stands for while `work` reads and writes it. */
export async function whileLocked<T>(name: string, work: () => Promise<T>): Promise<T> {
  const { lock } = (await import('proper-lockfile')).default;
  let release: () => Promise<void>;
  try {
    await mkdir(dirname(name), { recursive: true });
    release = await lock(name, {
      realpath: false,
      stale: STALE_MS,
      retries: { retries: 200, minTimeout: 20, maxTimeout: 200 },
    });
  } catch (error) {
    throw new InputError(`Cannot write in ${dirname(name)}: ${causeOf(error)}.`);
  }
  try {
    return await work();
  } finally {
    await release();
  }
}
