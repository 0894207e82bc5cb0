import type { Json, JsonObject } from '../../formats/json.ts';

export const ISSUE_KEY = { type: 'string', description: 'Key of the issue, such as "A-7".' };

/** A tool for a rule's examples. */
export function toolWith(fields: JsonObject): JsonObject {
  return { name: 'list_labels', inputSchema: { type: 'object', properties: {} }, ...fields };
}

export function toolTaking(properties: Json, keywords: JsonObject = {}): JsonObject {
  return toolWith({ inputSchema: { type: 'object', properties, ...keywords } });
}
