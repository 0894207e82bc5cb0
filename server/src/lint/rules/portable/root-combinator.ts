import { isObject, member, type Json, type JsonObject } from '../../../formats/json.ts';
import type { Fix, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { ISSUE_KEY, toolTaking } from '../../schema/examples.ts';
import { at, isReferredTo, removeKeywords, review, set } from '../../schema/fixes.ts';
import { effectsIn } from '../../schema/hosts.ts';
import { COMBINATORS } from '../../schema/keywords.ts';
import { isSameValue } from '../../schema/misfit.ts';
import { followRefs } from '../../schema/refs.ts';
import { SOURCES } from '../../schema/sources.ts';

const id = ISSUE_KEY;
const url = { type: 'string', description: 'Address of the page that shows the issue.' };
const action = (name: string, properties: JsonObject): Json => ({
  properties: {
    action: { type: 'string', description: 'What to do with the issue.', const: name },
    ...properties,
  },
  required: ['action', ...Object.keys(properties)],
});

export const rootCombinator: Rule = {
  id: 'root-combinator',
  code: 'AX2004',
  group: 'portable',
  severity: 'error',
  summary: 'An input schema has `anyOf`, `oneOf`, `allOf` or a condition at its root.',
  rationale:
    "The Anthropic API refuses every request that carries such a tool, and OpenAI's Chat Completions is reported to. Claude Code flattens the branches and VS Code deletes them, so the model never sees the constraint.\n\n`not`, `if`, `enum` and `const` at the root pass at Anthropic and are warnings. Inside a parameter all of these are left alone.",
  citations: [SOURCES.rootCombinator],
  remedy:
    'List all parameters under "properties", say in the description which go together, and check that in the handler. Or split the tool.',
  remedyIn: {
    zod: 'Use one z.object() with optional fields rather than a union or intersection, and check the combination in the handler.',
    pydantic: 'Use one model with optional fields and a model_validator rather than a union of models.',
  },
  examples: {
    bad: [
      toolTaking({ id, url }, { anyOf: [{ required: ['id'] }, { required: ['url'] }] }),
      toolTaking({}, { oneOf: [action('open', { url }), action('close', { id })] }),
      toolTaking({ id }, { allOf: [{ properties: { url }, required: ['url'] }] }),
      toolTaking({ id, url }, { not: { required: ['id', 'url'] } }),
    ],
    good: [toolTaking({ id, url }), toolTaking({ id: { anyOf: [{ type: 'string' }, { type: 'integer' }] } })],
  },
  checkTool(context) {
    const [root] = context.tool.roots;
    if (root?.side !== 'inputSchema') return;
    for (const keyword of [...COMBINATORS, 'not', 'if', 'enum', 'const']) {
      if (root.schema[keyword] === undefined) continue;
      const combines = keyword.endsWith('Of');
      const effects = effectsIn(context, {
        anthropic: combines && 'refuses the request',
        openai: keyword !== 'if' && 'is reported to refuse the request',
        'claude-code': combines && 'flattens it',
        vscode: keyword !== 'enum' && keyword !== 'const' && 'deletes it',
      });
      if (!effects) continue;
      const path = at(root, keyword);
      context.report({
        path,
        anchor: 'key',
        severity: combines && context.hosts.has('anthropic') ? 'error' : 'warning',
        message: `The input schema has "${keyword}" at its root: ${effects}.`,
        fixes: isReferredTo(context.tool, path) ? [] : [flatten(root, keyword)],
      });
    }
  },
};

function flatten(root: SchemaNode, keyword: string): Fix {
  const { schema } = root;
  const changes = removeKeywords(root, keyword === 'if' ? ['if', 'then', 'else'] : [keyword]);
  const held = keyword.endsWith('Of') ? schema[keyword] : [];
  const branches = (Array.isArray(held) ? held : []).map((each) => followRefs(schema, each)).filter(isObject);

  const added = new Map<string, Json[]>();
  for (const { properties } of branches) {
    for (const [name, variant = {}] of Object.entries(isObject(properties) ? properties : {})) {
      if (member(schema.properties, name) !== undefined) continue;
      if (!added.get(name)?.push(variant)) added.set(name, [variant]);
    }
  }
  const merged = [...added].map(([name, variants]) => [name, mergedSchema(variants, keyword)] as const);
  if (isObject(schema.properties))
    changes.push(...merged.map(([name, each]) => set(at(root, 'properties', name), each)));
  else changes.push(set(at(root, 'properties'), Object.fromEntries(merged)));

  const lists = branches.map(requiredOf);
  const always =
    keyword === 'allOf'
      ? lists.flat()
      : (lists[0] ?? []).filter((name) => lists.every((list) => list.includes(name)));
  if (always.length > 0)
    changes.push(set(at(root, 'required'), [...new Set([...requiredOf(schema), ...always])]));
  return review(
    added.size > 0
      ? 'Merge the branches into one object'
      : `Remove "${keyword}" and leave the check to the server`,
    ...changes,
  );
}

function requiredOf({ required }: JsonObject): Json[] {
  return Array.isArray(required) ? required : [];
}

/** One schema for a property that several branches declare. A discriminator becomes an enum. */
function mergedSchema(variants: Json[], keyword: string): Json {
  const [first = {}] = variants;
  if (variants.every((variant) => isSameValue(variant, first))) return first;
  if (keyword === 'allOf') return { allOf: variants };
  const choices = variants.flatMap((variant) => member(variant, 'const') ?? member(variant, 'enum') ?? null);
  if (!isObject(first) || !choices.every((choice) => typeof choice === 'string')) return { anyOf: variants };
  const { description } = first;
  return { type: 'string', enum: [...new Set(choices)], ...(description ? { description } : {}) };
}
