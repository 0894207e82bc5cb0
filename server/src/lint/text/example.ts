import type { JsonObject } from '../../formats/json.ts';

interface Rest {
  required?: string[];
  annotations?: JsonObject;
}

/** A tool for a rule's examples. */
export function example(
  name: string,
  description: string,
  properties: JsonObject = {},
  { required, annotations }: Rest = {},
): JsonObject {
  const inputSchema = { type: 'object', properties, ...(required && { required }) };
  return { name, description, inputSchema, ...(annotations && { annotations }) };
}
