import type * as z from 'zod';
import { InputError } from '../formats/errors.ts';
import { member, valueAt, type Json, type Path } from '../formats/json.ts';
import { otherFormat } from '../formats/other-format.ts';
import { JsoncFile } from './jsonc.ts';

export interface ShapeFault {
  path: Path;
  anchor?: 'key';
  message: string;
}

/** A failed zod parse in plain words, a fault for each place. */
export function shapeFaults(error: z.ZodError, value: Json): ShapeFault[] {
  return error.issues.flatMap((issue): ShapeFault[] => {
    const path = issue.path as Path;
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => ({
        path: [...path, key],
        anchor: 'key',
        message: `Unknown key "${key}".`,
      }));
    }
    if (issue.code === 'invalid_key') {
      return [{ path, anchor: 'key', message: `The key "${path.at(-1)}": ${issue.issues[0]?.message}.` }];
    }
    const subject = path.length > 0 ? `"${path.join('.')}"` : 'The file';
    if (valueAt(value, path) === undefined) return [{ path, message: `${subject} is missing.` }];
    return [{ path, message: `${subject}: ${issue.message.replace(/^Invalid (input|option): /, '')}.` }];
  });
}

/** Reads a user's file as `shape`, or throws an input error that names the first faulty place. */
export function parseAs<T>(shape: z.ZodType<T>, file: string, text: string): T {
  const jsonc = new JsoncFile(file, text);
  const value = jsonc.strictValue();
  const parsed = shape.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, anchor, message }] = shapeFaults(parsed.error, value) as [ShapeFault];
  throw jsonc.errorAt(jsonc.locate(path, anchor), message);
}

/** The value of one of our stored files, which must name one of these formats. */
export function parseStored(
  formats: readonly string[],
  file: string,
  text: string,
): { format: string; value: Json } {
  const jsonc = new JsoncFile(file, text);
  const value = jsonc.strictValue();
  // The second is mcpeval's name for it.
  const format = member(value, 'format') ?? member(value, 'schema');
  if (typeof format === 'string' && formats.includes(format)) return { format, value };
  throw new InputError(`${file} ${otherFormat(format, formats)}`);
}
