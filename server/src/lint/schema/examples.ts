import type { Json, JsonObject } from '../../formats/json.ts';

/** A tool for a rule's examples. */
export function toolWith(fields: JsonObject): JsonObject {
  return { name: 'list_issues', inputSchema: { type: 'object', properties: {} }, ...fields };
}

export function toolTaking(properties: Json, keywords: JsonObject = {}): JsonObject {
  return toolWith({ inputSchema: { type: 'object', properties, ...keywords } });
}
