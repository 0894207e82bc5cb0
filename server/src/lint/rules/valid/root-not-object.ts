import { isObject } from '../../../formats/json.ts';
import { MODERN_REVISION } from '../../../formats/names.ts';
import { capitalised } from '../../../formats/words.ts';
import type { Fix, Problem, Rule } from '../../rule.ts';
import type { SchemaNode } from '../../schema-walk.ts';
import { ISSUE_KEY, toolTaking, toolWith } from '../../schema/examples.ts';
import { at, moveIntoProperties, review, safe, set } from '../../schema/fixes.ts';
import { delegates, hasLostProperties, isStrayParameter } from '../../schema/position.ts';
import { SOURCES } from '../../schema/sources.ts';
import { typeCalled } from '../../schema/types.ts';
import { shown, subjectOf } from '../../schema/wording.ts';

const REFUSED = 'Clients on the TypeScript SDK refuse the whole tool list.';

export const rootNotObject: Rule = {
  id: 'root-not-object',
  code: 'AX1001',
  group: 'valid',
  severity: 'error',
  summary: 'The root of an input or output schema is not `"type": "object"`.',
  rationale:
    'Arguments always arrive as an object, and MCP requires the schema to say so. Clients on the TypeScript SDK refuse the whole tool list over one such tool.\n\nUntil revision 2025-11-25 the same holds for output schemas. Revision 2026-07-28 allows any output schema, so there only one with `properties` and no `type` gets a warning. Where the revision is unknown, all get one.',
  citations: [SOURCES.specTools, SOURCES.outputRoot],
  remedy: 'Set "type": "object" at the root of the schema, with the parameters under "properties".',
  remedyIn: {
    zod: 'Make the root a z.object({…}), not a union, array or effect. With zod 4, convert it by z.toJSONSchema().',
    pydantic: 'Make the root a BaseModel with fields, not a RootModel, union or list.',
    go: 'Make the root a struct, or set Type: "object" on the schema.',
  },
  examples: {
    bad: [
      toolWith({ inputSchema: { properties: {} } }),
      toolWith({ inputSchema: {} }),
      toolWith({ inputSchema: { id: ISSUE_KEY } }),
      toolWith({ inputSchema: ISSUE_KEY }),
      toolWith({ outputSchema: { type: 'array', items: { type: 'string' } } }),
    ],
    good: [
      toolTaking({}),
      { protocol: MODERN_REVISION, tools: [toolWith({ outputSchema: { type: 'string' } })] },
    ],
  },
  checkTool({ tool, protocol, report }) {
    for (const root of tool.roots) {
      if (!isObject(root.value) || root.schema.type === 'object') continue;
      const isOutput = root.side === 'outputSchema';
      const isModern = protocol !== undefined && protocol >= MODERN_REVISION;
      const forgotType = root.schema.type === undefined && root.schema.properties !== undefined;
      if (isOutput && isModern && !forgotType) continue;
      const problem = problemOf(root);
      if (isOutput && (isModern || protocol === undefined)) {
        problem.severity = 'warning';
        problem.message += ` Only revision ${MODERN_REVISION} allows it.`;
      }
      report({ cause: root.side, ...problem });
    }
  },
};

function problemOf(root: SchemaNode): Problem {
  const { schema } = root;
  const subject = capitalised(subjectOf(root));
  const strays =
    schema.properties === undefined ? Object.keys(schema).filter((key) => isStrayParameter(schema, key)) : [];
  const typePath = at(root, 'type');
  if (strays.length > 0 && (schema.type === undefined || strays.includes('type'))) {
    const changes = [...moveIntoProperties(root, strays), set(typePath, 'object')];
    return {
      path: root.path,
      message: `${subject} is a bare map of names, with no "type": "object" and "properties" around it. ${REFUSED}`,
      fixes: [review('Wrap them in an object schema', ...changes)],
      explains: { path: root.path, rules: ['stray-parameter', 'invalid-schema', 'undeclared-required'] },
    };
  }
  if (Object.keys(schema).join() === '$schema') {
    return {
      path: root.path,
      message: `${subject} holds only "$schema": its type and parameters were lost. ${REFUSED}`,
      remedy: 'zod-to-json-schema gives this for a zod 4 schema. Use z.toJSONSchema(), or pin zod 3.',
      cause: 'lost',
      fixes: [{ ...typeFix(root), title: 'Declare that it has no members', safety: 'review' }],
    };
  }
  if (schema.type === undefined) {
    return {
      path: root.path,
      message: `${subject} lacks "type": "object". ${REFUSED}`,
      fixes: [typeFix(root)],
    };
  }
  const meansObject = [schema.type].flat().some((type) => typeCalled(type) === 'object');
  return {
    path: typePath,
    message: `${subject} has the type ${shown(schema.type)}, not "object". ${REFUSED}`,
    fixes: meansObject || schema.properties ? [typeFix(root)] : wrapFixes(root),
    explains: { path: typePath },
  };
}

function typeFix(root: SchemaNode): Fix {
  const { schema, side } = root;
  const changes = [set(at(root, 'type'), 'object')];
  if (schema.properties === undefined && !delegates(schema)) changes.push(set(at(root, 'properties'), {}));
  // Arguments are an object in any case. A result need not be.
  const keepsMeaning =
    schema.type === undefined &&
    (isObject(schema.properties) || (side === 'inputSchema' && !hasLostProperties(schema)));
  return (keepsMeaning ? safe : review)('Set "type": "object"', ...changes);
}

function wrapFixes({ schema, side, path }: SchemaNode): Fix[] {
  if (JSON.stringify(schema).includes('"$ref"')) return [];
  const { $schema, ...inner } = schema;
  const name = side === 'inputSchema' ? 'input' : 'result';
  const wrapper = { ...($schema ? { $schema } : {}), type: 'object', properties: { [name]: inner } };
  return [review(`Wrap it in an object, as "${name}"`, set(path, { ...wrapper, required: [name] }))];
}
