import { isObject } from '../../formats/json.ts';
import type { Fix, Rule } from '../rule.ts';
import { perTool, type Tool } from '../tool.ts';
import type { Parameter } from './parameters.ts';
import { contentWords, isKin, singular } from './words.ts';

export const HOW_TO_DESCRIBE: Rule['remedyIn'] = {
  zod: "Say what the value means, and its form, in `.describe('…')`.",
  pydantic: 'Say what the value means, and its form, in `Annotated[…, Field(description="…")]`.',
  go: 'Say what the value means, and its form, in the field\'s `jsonschema:"…"` tag.',
};

/** A parameter with no schema object gets its description from the patch that gives it one. */
export function describingFixes(parameter: Parameter): Fix[] {
  return isObject(parameter.node.value) ? [parameter.askForWords('Describe the parameter')] : [];
}

/** Fixed choices, or members that have names of their own, say what to send without prose. */
export function explainsItself({ schema }: Parameter): boolean {
  const { items, properties, anyOf, oneOf } = schema;
  const inner = typeof items === 'object' && items && !Array.isArray(items) ? items : {};
  const shape =
    schema.enum ??
    schema.const ??
    properties ??
    inner.properties ??
    inner.enum ??
    inner.description ??
    inner.$ref;
  return shape !== undefined || /"(?:description|\$ref)":/.test(JSON.stringify(anyOf ?? oneOf ?? ''));
}

const proseWords = perTool((tool: Tool): string[] => [
  ...new Set(contentWords(tool.description.slice(0, 8000))),
]);

/** Whether the tool's description speaks of the parameter, by name or in plain words. */
export function isNamedInDescription({ words }: Parameter, tool: Tool): boolean {
  return words.every((word) => proseWords(tool).some((each) => isKin(each, singular(word))));
}

/** Names that every model knows how to fill. */
export function isSelfEvident({ words }: Parameter): boolean {
  if (
    words.length > 1 &&
    /^(?:ids?|uuids?|number|name|filename|text|path|url|ms|seconds)$/.test(words.at(-1) ?? '')
  )
    return true;
  return /^(?:uuid|pid|filename|title|description|body|content|text|message|comment|query|url|email|subject|path|limit|page|offset|cursor|page size|per page)$/.test(
    words.join(' '),
  );
}
