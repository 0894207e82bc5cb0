import type { Json } from '../../formats/json.ts';
import { compileSchema, type Validator, type ValueFault } from '../../lint/schema/validate.ts';

const compiled = new Map<string, Validator | undefined>();

/** Undefined if the schema cannot judge. Large catalogs repeat their schemas, and compiling is slow. */
export function faultsOf(schema: Json | undefined, value: Json): ValueFault[] | undefined {
  const key = JSON.stringify(schema ?? null, (name, part: unknown) =>
    name === 'description' && typeof part === 'string' ? '' : part,
  );
  if (!compiled.has(key)) compiled.set(key, compileSchema(schema));
  return compiled.get(key)?.(value);
}
