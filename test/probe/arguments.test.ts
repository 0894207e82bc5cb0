import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileSchema } from '../../server/src/lint/schema/validate.ts';
import { KnownValues } from '../../server/src/probe/arguments/known-values.ts';
import { validArguments } from '../../server/src/probe/arguments/valid.ts';

const needing = (name, schema, more = {}) => ({
  type: 'object',
  properties: { [name]: schema },
  required: [name],
  ...more,
});
const valueFor = (name, schema, hints?) => validArguments(needing(name, schema), hints)?.value[name];
const string = (more = {}) => ({ type: 'string', ...more });

test.each([
  ['unit', { enum: [null, 'kg', 'lb'] }, 'kg'],
  ['unit', { enum: ['kg', 'lb'], default: 'lb' }, 'lb'],
  ['code', string({ pattern: '^[A-Z]{2}$', examples: ['wrong', 'GB'] }), 'GB'],
  ['code', string({ description: 'A ticket, e.g. OPS-12.' }), 'OPS-12'],
  ['code', string({ pattern: '^CR-\\d{3}$' }), 'CR-111'],
  ['day', string({ format: 'date' }), '2025-01-15'],
  ['sourceTimezone', string(), 'UTC'],
  ['note', string({ minLength: 6 }), 'testxx'],
  ['size', { type: 'integer', exclusiveMinimum: 10, multipleOf: 4 }, 12],
  ['share', { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 }, 0.5],
  ['tags', { type: 'array', items: { enum: ['a', 'b'] }, minItems: 2, uniqueItems: true }, ['a', 'b']],
  ['either', { anyOf: [{ type: 'null' }, { type: 'boolean' }] }, false],
  ['constructor', string(), 'test'],
])('%s as %j is %j', (name, schema, expected) => {
  expect(valueFor(name, schema)).toEqual(expected);
});

test.each([
  ['url', string({ default: 'https://example.com/a' }), 'https://example.invalid/'],
  ['host', string({ description: 'For example db.internal' }), 'example.invalid'],
  ['dbHost', string({ default: 'db' }), 'example.invalid'],
  ['target', string({ examples: ['192.168.0.1', 'example.org'] }), 'test'],
  [
    'pages',
    { type: 'array', items: string({ format: 'uri' }), examples: [['http://localhost/']] },
    ['https://example.invalid/'],
  ],
  ['repo', string({ pattern: '^https://example\\.org/.+$' }), undefined],
])('%s as %j names no real host', (name, schema, expected) => {
  expect(valueFor(name, schema)).toEqual(expected);
});

test('earlier results give ids, each to the parameter that means it', () => {
  const known = new KnownValues();
  known.learn('list_projects', { items: [{ id: 'p-9' }] });
  known.learn('search_issues', 'OPS-4: Export fails');
  expect(valueFor('projectId', string(), { known })).toBe('p-9');
  expect(valueFor('id', string(), { known, tool: 'get_issue' })).toBe('OPS-4');
  expect(valueFor('ticket', string({ pattern: '^[A-Z]+-\\d+$' }), { known })).toBe('OPS-4');
});

test('a list in plain text gives names, and a sentence gives none', () => {
  const known = new KnownValues();
  known.learn('list_projects', 'alpha, beta');
  known.learn('list_tables', '- orders\n- users\n');
  known.learn('list_queues', 'Sorry, there are none.');
  expect(known.valuesFor('projectName')).toContain('alpha');
  expect(known.valuesFor('table')).toEqual(['orders', 'users']);
  expect(known.valuesFor('queue')).toEqual([]);
});

test('only values that the schema does not dictate count as guessed', () => {
  const schema = {
    type: 'object',
    properties: { unit: { enum: ['kg'] }, crate: string() },
    required: ['unit', 'crate'],
  };
  expect(validArguments(schema).guessed).toEqual(['crate']);
});

test.each([
  ['a loop', needing('next', { $ref: '#' })],
  ['a vast list', needing('all', { type: 'array', minItems: 1e9 })],
  ['a vast text', needing('all', string({ pattern: '^((a{1000}){1000}){1000}$', minLength: 1e9 }))],
  ['a contradiction', needing('size', { type: 'integer', minimum: 2, maximum: 1 })],
])('%s gives no arguments', (_, schema) => {
  expect(validArguments(schema)).toBeUndefined();
});

test('any schema that can be satisfied in these ways is', () => {
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc
        .tuple(fc.integer({ min: -50, max: 50 }), fc.nat(9))
        .map(([minimum, span]) => ({ type: 'integer', minimum, maximum: minimum + span })),
      fc
        .tuple(fc.nat(9), fc.nat(9))
        .map(([minLength, span]) => string({ minLength, maxLength: minLength + span })),
      fc
        .constantFrom('^[a-f0-9]{8}$', '^v\\d+(\\.\\d+)*$', '^(red|green)$')
        .map((pattern) => string({ pattern })),
      fc.record({ type: fc.constant('array'), items: tie('schema'), minItems: fc.nat(3) }),
      tie('schema').map((inner) => ({ anyOf: [{ type: 'null' }, inner] })),
      tie('schema').map((inner) => needing('inner', inner)),
    ),
  }));
  fc.assert(
    fc.property(schema, (inner) => {
      const whole = needing('value', { $ref: '#/$defs/value' }, { $defs: { value: inner } });
      expect(compileSchema(whole)(validArguments(whole).value)).toEqual([]);
    }),
    { numRuns: 60 },
  );
});
