import { Config } from '../formats/config.ts';
import { isObject, member, type Json, type JsonObject } from '../formats/json.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import { JsoncFile } from '../locate/jsonc.ts';

const NAMED = ['principals', 'fixtures', 'effects'];

function keep(object: JsonObject, fits: (one: JsonObject) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([name, item]) => fits({ [name]: item })));
}

/** A configuration that is being typed, without its faulty entries. One slip does not undo the others. */
export function soundPartOfConfig(text: string): Config {
  const value = readable(text);
  const parts = Object.keys(Config.shape).flatMap((key) => {
    const fits = (part: unknown): boolean => Config.safeParse({ [key]: part }).success;
    let part = member(value, key);
    if (Array.isArray(part)) part = part.filter((item) => fits([item]));
    else if (isObject(part)) {
      // A faulty principal, fixture or effect is still declared, so only its faulty fields go.
      const mended = Object.entries(part).map(([name, item]): [string, Json | undefined] => [
        name,
        isObject(item) && NAMED.includes(key) ? keep(item, (field) => fits({ [name]: field })) : item,
      ]);
      part = keep(Object.fromEntries(mended), fits);
    }
    return part !== undefined && fits(part) ? [[key, part]] : [];
  });
  return Object.fromEntries(parts) as Config;
}

function readable(text: string): Json | undefined {
  try {
    return new JsoncFile(CONFIG_FILE, text).value;
  } catch {
    return undefined; // Nested past the limit.
  }
}
