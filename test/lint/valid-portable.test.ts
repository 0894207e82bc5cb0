import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { lintCatalog } from '../../server/src/lint/engine.ts';
import { PORTABLE_RULES } from '../../server/src/lint/rules/portable/index.ts';
import { VALID_RULES } from '../../server/src/lint/rules/valid/index.ts';
import { toolTaking, toolWith } from '../../server/src/lint/schema/examples.ts';
import { applyPatches } from '../../server/src/locate/apply-edits.ts';
import { placeInCatalogText } from '../../server/src/locate/json/place.ts';
import { Lines } from '../../server/src/locate/lines.ts';

const rules = [...VALID_RULES, ...PORTABLE_RULES];
const text = { type: 'string' };
const asCatalog = (example) => (Array.isArray(example?.tools) ? example : { tools: [example] });
const lint = (example, options = {}) => lintCatalog(asCatalog(example), { rules, ...options });
const brief = (example, options?) =>
  lint(example, options).map(
    ({ severity, rule, pointer }) => `${severity} ${rule} ${pointer.replace('/tools/0', '')}`,
  );

/** The catalog after each patch of its first finding, applied as text. */
function patched(example) {
  const source = JSON.stringify(asCatalog(example), null, 2);
  const [{ patches = [] }] = placeInCatalogText('tools.json', source, lint(example));
  return patches.map((patch) => JSON.parse(applyPatches(new Lines('tools.json', source), [patch]).text));
}

describe.each(rules.map((rule) => [rule.id, rule] as const))('%s', (id, { examples }) => {
  test('each fault gives one finding, and each patch leaves none', () => {
    for (const example of examples.bad) {
      expect(
        lint(example).map(({ rule }) => rule),
        JSON.stringify(example),
      ).toEqual([id]);
      for (const result of patched(example)) expect(brief(result), JSON.stringify(result)).toEqual([]);
    }
  });
});

test('faults are found at their own place, however deep', () => {
  const $defs = {
    'a/b': { type: 'object', properties: {}, additionalProperties: { oneOf: [text, { minLength: -1 }] } },
  };
  expect(lint(toolTaking({ id: { $ref: '#/$defs/a~1b' } }, { $defs }))).toMatchObject([
    {
      pointer: '/tools/0/inputSchema/$defs/a~1b/additionalProperties/oneOf/1/minLength',
      message: expect.stringContaining(
        '"minLength" of the definition "a/b" must be a whole number of 0 or more, not -1.',
      ),
    },
  ]);
});

test('a reference below an embedded $id is resolved there', () => {
  const inner = { $id: 'inner', type: 'array', items: { $ref: '#/$defs/Item' }, $defs: { Item: text } };
  expect(brief(toolTaking({ labels: inner }))).toEqual([]);
});

test('the branches of a union at the root merge into one object', () => {
  const union = z.discriminatedUnion('action', [
    z.object({ action: z.literal('open'), title: z.string() }),
    z.object({ action: z.literal('close'), id: z.string() }),
  ]);
  const [result] = patched(toolTaking({}, { oneOf: z.toJSONSchema(union).oneOf }));
  expect(result.tools[0].inputSchema).toEqual({
    type: 'object',
    properties: { action: { type: 'string', enum: ['open', 'close'] }, title: text, id: text },
    required: ['action'],
  });
});

test('the message names the configured hosts, and only reported limits are warnings', () => {
  const tool = toolTaking({ labels: { type: 'array' } });
  const under = (...hosts) =>
    lint(tool, { config: { hosts } }).map(({ severity, message }) => `${severity}: ${message}`);
  expect(under('vscode')).toEqual([
    'error: "labels" is an array with no schema in "items": VS Code fails the request.',
  ]);
  expect(under('openai', 'gemini')).toEqual([
    'warning: "labels" is an array with no schema in "items": OpenAI and Gemini are reported to refuse it.',
  ]);
  expect(under('anthropic')).toEqual([]);
});

test('the limit on tools is that of the configured hosts', () => {
  const tools = Array.from({ length: 129 }, (_, index) => toolWith({ name: `tool_${index}` }));
  expect(brief({ tools })).toEqual(['warning too-many-tools /tools']);
  expect(brief({ tools }, { config: { hosts: ['cursor'] } })).toEqual(['info too-many-tools /tools']);
  expect(brief({ tools }, { config: { hosts: ['gemini'] } })).toEqual([]);
});

test.each([
  [
    '2025-06-18',
    [
      'error root-not-object /outputSchema/type',
      'warning outdated-keyword-form /inputSchema/properties/pair/items',
    ],
  ],
  ['2026-07-28', ['error invalid-schema /inputSchema/properties/pair/items']],
  [
    undefined,
    ['warning root-not-object /outputSchema/type', 'error invalid-schema /inputSchema/properties/pair/items'],
  ],
])('the revision %s decides what is allowed', (protocol, expected) => {
  const tool = { ...toolTaking({ pair: { type: 'array', items: [text, text] } }), outputSchema: text };
  expect(brief({ protocol, tools: [tool] })).toEqual(expected);
});

test('an MCPB manifest needs no schemas, but legal names', () => {
  expect(brief({ name: 'list_issues' }, { summariesOnly: true })).toEqual([]);
  expect(brief({ name: 'list issues' }, { summariesOnly: true })).toEqual(['error invalid-tool-name /name']);
});

describe('what zod writes', () => {
  const tree = z.object({
    name: z.string(),
    get children() {
      return z.array(tree).optional();
    },
  });
  const shape = z.object({
    email: z.email().default('a@example.com'),
    id: z.uuid(),
    at: z.iso.datetime().nullable(),
    limit: z.int().positive().max(50).default(20),
    state: z.enum(['open', 'closed']).nullish().default(null),
    counts: z.record(z.enum(['open', 'closed']), z.number()),
    extra: z.record(z.string(), z.unknown()),
    both: z.intersection(z.object({ a: z.string() }), z.object({ b: z.string() })),
    constructor: z.union([z.string(), z.literal(3)]),
    tree,
  });

  test.each(['draft-7', 'draft-2020-12'])('as %s has no finding', (target) => {
    const [inputSchema, outputSchema] = ['input', 'output'].map((io) =>
      z.toJSONSchema(shape, { target, io }),
    );
    expect(brief(toolWith({ inputSchema, outputSchema }))).toEqual([]);
  });

  test('is one error if it was not converted', () => {
    const inputSchema = JSON.parse(JSON.stringify(z.object({ id: z.string() })));
    expect(brief(toolWith({ inputSchema }))).toEqual(['error unconverted-schema /inputSchema']);
  });
});
