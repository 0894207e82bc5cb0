import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { CallMemory } from '../../client/src/tools/memory.ts';
import { schemaInside, shapesOf } from '../../server/src/formats/form/shapes.ts';
import {
  isSame,
  readText,
  settled,
  shapeFor,
  startOf,
  textOf,
  withMember,
} from '../../server/src/formats/form/values.ts';
import { expandTemplate, variablesOf } from '../../server/src/formats/uri-template.ts';
import { withoutSecrets } from '../../server/src/jobs/session/secret-arguments.ts';

const name = fc.oneof(
  fc.constantFrom('id', 'constructor', '__proto__', 'a/b', 'é', 'properties', '$ref'),
  fc.string(),
);
const withValues = (schema, values) => fc.constant({ schema, values });

/** Schemas, each with the values that it allows. */
const { typed, object } = fc.letrec((tie) => ({
  typed: fc.oneof(
    { maxDepth: 4, depthSize: 'medium' },
    fc.oneof(
      withValues({ type: 'string' }, fc.string({ minLength: 1, unit: 'binary' })),
      withValues({ type: 'integer' }, fc.maxSafeInteger()),
      withValues(
        { type: 'number' },
        fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
      ),
      withValues({ type: ['boolean', 'null'] }, fc.constantFrom(true, false, null)),
      withValues({ enum: [1, '1', '', null, 'null'] }, fc.constantFrom(1, '1', '', null, 'null')),
    ),
    tie('typed').map(({ schema, values }) => ({
      schema: { type: 'array', items: schema },
      values: fc.array(values, { maxLength: 3 }),
    })),
    tie('typed').map(({ schema, values }) => ({
      schema: { allOf: [schema], description: 'Wrapped.' },
      values,
    })),
    tie('typed').map(({ schema, values }) => ({
      schema: { anyOf: [schema, { type: 'null' }] },
      values: fc.option(values),
    })),
    fc.tuple(tie('typed'), tie('typed')).map((branches) => ({
      schema: {
        oneOf: branches.map(({ schema }, tag) => ({
          properties: { tag: { const: tag }, held: schema },
          required: ['tag'],
        })),
      },
      values: fc.oneof(...branches.map(({ values }, tag) => values.map((held) => ({ tag, held })))),
    })),
    tie('object'),
  ),
  object: fc
    .uniqueArray(fc.tuple(name, tie('typed'), fc.boolean()), { selector: ([key]) => key, maxLength: 4 })
    .map((members) => ({
      schema: {
        type: 'object',
        properties: Object.fromEntries(members.map(([key, { schema }]) => [key, schema])),
        required: members.filter(([, , isRequired]) => isRequired).map(([key]) => key),
      },
      values: fc
        .tuple(
          ...members.map(([key, { values }, isRequired]) =>
            fc.array(
              values.map((value) => [key, value]),
              { minLength: Number(isRequired), maxLength: 1 },
            ),
          ),
        )
        .map((set) => Object.fromEntries(set.flat())),
    })),
}));

/** Copies a value field by field, through the text of each, touching the fields that are not set too. */
function fillIn(root, schema, value) {
  const shapes = shapesOf(root, schema);
  if (value === undefined) return readText(shapes[0].kind, textOf(shapes[0].kind, value)).value;
  const shape = shapeFor(root, shapes, value);
  expect(shape?.kind ?? 'json').not.toBe('json');
  if (shape.kind === 'choice') return shape.options.find((option) => isSame(option.value, value)).value;
  if (shape.kind === 'array')
    return [...value.map((item, at) => fillIn(root, schemaInside(shape, at), item)), undefined];
  if (shape.kind !== 'object') return readText(shape.kind, textOf(shape.kind, value)).value;
  return Object.keys(shape.properties).reduce(
    (draft, key) =>
      withMember(
        draft,
        key,
        fillIn(root, schemaInside(shape, key), Object.hasOwn(value, key) ? value[key] : undefined),
      ),
    startOf(root, shape) ?? {},
  );
}

test('whatever a schema allows goes from its form to JSON and back unchanged', () => {
  const example = fc
    .oneof(object, typed)
    .chain(({ schema, values }) => fc.tuple(fc.constant(schema), values));
  fc.assert(
    fc.property(example, ([schema, value]) => {
      const root = { $ref: '#/$defs/the%20~1schema', $defs: { 'the /schema': schema } };
      const draft = fillIn(root, root, value);
      const read = readText('json', textOf('json', draft)).value;
      expect(read).toEqual(value);
      expect(settled(fillIn(root, root, read))).toEqual(value);
    }),
    { numRuns: 300 },
  );
});

test('any JSON is a schema that has a form', () => {
  const key = fc.constantFrom(
    ...'$ref type enum const anyOf allOf oneOf properties required items default a'.split(' '),
  );
  const leaf = fc.constantFrom('#', '#/properties/a', '#/%', 'object', 'array', 'a', null, true, 3);
  fc.assert(
    fc.property(fc.anything({ key, values: [leaf], maxDepth: 4 }), (schema) => {
      const shapes = shapesOf(schema, schema);
      expect(shapes.length).toBeGreaterThan(0);
      for (const shape of shapes) startOf(schema, shape);
    }),
    { numRuns: 500 },
  );
});

test('a new form holds only what is required', () => {
  const schema = z.toJSONSchema(
    z.object({
      query: z.string(),
      limit: z.int().default(10),
      note: z.string().nullish(),
      filter: z.object({ kind: z.literal('open'), labels: z.array(z.string()) }),
      page: z.object({ size: z.int() }).optional(),
    }),
    { io: 'input' },
  );
  expect(settled(startOf(schema, shapesOf(schema, schema)[0]))).toStrictEqual({
    filter: { kind: 'open', labels: [] },
  });
});

test.each([
  ['integer', '9007199254740993', 'too large'],
  ['json', '{"id": [9007199254740993]}', 'too large'],
  ['number', '1e999', 'too large'],
  ['number', '0x10', 'not a number'],
  ['json', '{\r\n"a": 1\r\n"b": 2}', 'Comma expected on line 3.'],
  ['json', '['.repeat(50_000), 'nested'],
])('%s field %# is refused', (kind, text, why) => {
  expect(readText(kind, text).error).toContain(why);
});

test('JSON may have comments and trailing commas', () => {
  expect(readText('json', '{ // why\n "a": [1,], }').value).toStrictEqual({ a: [1] });
});

test('a template names its variables, and leaves out those that are not set', () => {
  const template = 'repo://{owner}/{+path}{?ref,constructor}';
  expect(variablesOf(template).map((each) => each.name + (each.required ? '' : '?'))).toEqual([
    'owner',
    'path',
    'ref?',
    'constructor?',
  ]);
  expect(expandTemplate(template, { owner: 'é /', path: 'a/b', ref: 'main' })).toBe(
    'repo://%C3%A9%20%2F/a/b?ref=main',
  );
});

test('secrets are found at any depth and in any branch, and cursors are not secrets', () => {
  const pin = { type: 'string', writeOnly: true };
  const schema = {
    properties: {
      logins: { items: { anyOf: [{ properties: {} }, { properties: { pin: { $ref: '#/pin' } } }] } },
    },
    pin,
  };
  const ordinary = { key: 'colour', page_token: 'abcdef123', site: 'https://example.com/a?b=c' };
  const args = {
    ...ordinary,
    logins: [{ user: 'a', pin: '12' }],
    api_keys: ['abcdef123'],
    headers: { Authorization: 'Bearer x' },
  };
  expect(withoutSecrets(args, schema)).toEqual({
    ...ordinary,
    logins: [{ user: 'a' }],
    api_keys: [],
    headers: {},
  });
});

test('no part of a password in an address is kept as it is typed', () => {
  const address = 'postgres://a:Zq@db:5432/x';
  const kept = [...address].map((_, at) => withoutSecrets({ database: address.slice(0, at + 1) }, {}));
  expect(JSON.stringify(kept)).not.toContain('Z');
  expect(withoutSecrets({ url: 'http://localhost:3000' }, {})).toEqual({ url: 'http://localhost:3000' });
});

test('the history keeps the last calls of each item that were sent', () => {
  const stored = new Map();
  const memory = new CallMemory(
    { get: (key) => stored.get(key), update: (key, value) => stored.set(key, value) },
    'folder',
  );
  const call = (tool, id, status = 'result') => {
    memory.take({ type: 'calling', id, kind: 'tool', name: tool, arguments: {} });
    memory.take({ type: 'called', id, outcome: { status } });
  };
  call('rare', 'first');
  for (let at = 0; at < 25; at++) call('common', `${at}`);
  call('rare', 'refused', 'not-sent');
  expect(memory.kept.history.map(({ id }) => id)).toEqual([
    'first',
    ...Array.from({ length: 20 }, (_, at) => `${at + 5}`),
  ]);
  memory.forget('tool common');
  expect(memory.kept.history).toHaveLength(1);
});
