import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { schemaChanges } from '../../server/src/compare/schema-changes.ts';

const object = (properties, rest = {}) => ({ type: 'object', properties, ...rest });
const closed = { additionalProperties: false };
const [text, whole] = [{ type: 'string' }, { type: 'integer' }];
const told = (side, before, after) =>
  schemaChanges(side, before, after).map(
    ({ severity, path = '', message }) => `${severity} ${path}: ${message}`,
  );
const variant = (kind, rest = {}) => object({ kind: { const: kind }, ...rest }, { required: ['kind'] });
const tree = (name) => ({
  ...object({ root: { $ref: '#/$defs/node' } }),
  $defs: { node: object({ name, children: { type: 'array', items: { $ref: '#/$defs/node' } } }) },
});

describe('one parameter', () => {
  test.each([
    [{ enum: ['a', 'b', 'c'] }, { enum: ['c', 'a'] }, 'breaking a: No longer accepts "b".'],
    [{ enum: ['a'] }, { enum: ['b', 'a'] }, 'compatible a: Now accepts "b".'],
    [text, { ...text, enum: ['x', 'y'] }, 'breaking a: Is now limited to one of "x" and "y".'],
    [{ type: ['string', 'null'] }, text, 'breaking a: No longer accepts null.'],
    [whole, { type: 'number' }, 'compatible a: Now accepts a number.'],
    [{ ...whole, maximum: 100 }, { ...whole, maximum: 50 }, 'breaking a: maximum: 100 → 50.'],
    [{ ...whole, minimum: 1 }, { ...whole, minimum: 0 }, 'compatible a: minimum: 1 → 0.'],
    [text, { ...text, minLength: 1 }, 'breaking a: minLength: none → 1.'],
    [text, { ...text, pattern: '^A-' }, 'breaking a: pattern: none → "^A-".'],
    [{ ...text, pattern: '^A' }, { ...text, pattern: '^[AB]' }, 'review a: pattern: "^A" → "^[AB]".'],
    [text, { ...text, format: 'date' }, 'review a: format: none → "date".'],
    [{ ...whole, default: 10 }, { ...whole, default: 20 }, 'review a: default: 10 → 20.'],
    [
      text,
      { ...text, not: { const: '' } },
      'review a: "not" differs, with an effect that was not worked out.',
    ],
    [
      { type: 'array', items: object({ id: text }) },
      { type: 'array', items: object({ id: text }, { required: ['id'] }) },
      'breaking a[].id: Is now required.',
    ],
    [
      { oneOf: [variant('x'), variant('y')] },
      { oneOf: [variant('x')] },
      'breaking a.kind: No longer accepts "y".',
    ],
    [
      { oneOf: [variant('x'), variant('y')] },
      { oneOf: [variant('z'), variant('y'), variant('x')] },
      'compatible a: Has a new alternative.',
    ],
    [
      object({ b: text }),
      { type: 'object' },
      'compatible a.b: Now accepts a number or a boolean or an array or an object or null.',
    ],
  ])('%j → %j', (before, after, expected) => {
    expect(told('input', object({ a: before }), object({ a: after }))).toEqual([expected]);
  });

  test.each([
    [{ type: ['string', 'null'] }, { anyOf: [{ type: 'null' }, text] }],
    [{ enum: ['a', 'b'] }, { oneOf: [{ const: 'b' }, { const: 'a' }] }],
    [
      { ...whole, exclusiveMinimum: 0 },
      { ...whole, minimum: 1 },
    ],
    [{ ...whole, minimum: 1, maximum: 3 }, { enum: [3, 2, 1] }],
    [object({ b: text, c: whole }), { allOf: [object({ c: whole }), object({ b: text })] }],
    [
      { ...text, description: 'Old.' },
      { ...text, description: 'New.', title: 'A' },
    ],
    [
      { oneOf: [text, { minLength: 2 }], not: { const: 'x' } },
      { not: { const: 'x' }, oneOf: [{ minLength: 2 }, text] },
    ],
  ])('%j says the same as %j', (before, after) => {
    expect(told('input', object({ a: before }), object({ a: after }))).toEqual([]);
  });
});

test.each([
  ['input', object({}), object({ a: text }), 'additive a: Is new.'],
  ['input', object({}, closed), object({ a: text }, closed), 'compatible a: Is new.'],
  ['input', object({}), object({ a: text }, { required: ['a'] }), 'breaking a: Is new, and required.'],
  ['input', object({ constructor: text }), object({}), 'breaking constructor: Is removed.'],
  ['input', object({ a: text }, { required: ['a'] }), object({}), 'breaking a: Is removed.'],
  ['input', object({}), object({}, closed), 'breaking *: Undeclared entries are no longer allowed.'],
  ['input', tree(text), tree({ ...text, maxLength: 5 }), 'breaking root.name: maxLength: none → 5.'],
  [
    'output',
    object({ a: text }),
    object({ a: { type: ['string', 'null'] } }),
    'breaking a: May now be null.',
  ],
  ['output', object({ a: { enum: [1, 2] } }), object({ a: { enum: [1] } }), 'compatible a: Is no longer 2.'],
  [
    'output',
    object({ a: text }, { required: ['a'] }),
    object({ a: text }),
    'breaking a: Is no longer required.',
  ],
  [
    'output',
    object({ a: text }, { ...closed, required: ['a'] }),
    object({}, closed),
    'breaking a: Is removed.',
  ],
  ['output', object({ a: text }, closed), object({}, closed), 'review a: Is removed.'],
  ['output', object({}), object({ a: text }, { required: ['a'] }), 'compatible a: Is new.'],
  ['output', object({}, closed), object({ a: text }, closed), 'additive a: Is new.'],
])('%s %j → %j', (side, before, after, expected) => {
  expect(told(side, before, after)).toEqual([expected]);
});

test('what one alternative loses and another still takes is no break', () => {
  const union = (values) =>
    object({ a: { anyOf: [object({ id: text, state: { enum: values } }), object({})] } });
  expect(told('input', union([1, 2]), union([1]))).toEqual([]);
});

test('a definition that is moved, renamed or written in place is no change', () => {
  const inPlace = object({ a: object({ b: text }) });
  const referred = { ...object({ a: { $ref: '#/components/A' } }), components: { A: object({ b: text }) } };
  expect(told('input', inPlace, referred)).toEqual([]);
  expect(
    told('input', tree(text), JSON.parse(JSON.stringify(tree(text)).replaceAll('node', 'item'))),
  ).toEqual([]);
});

test('references that double at each level, or only loop, end at once', () => {
  const doubling = (leaf) => {
    const level = (index) => ({ $ref: `#/$defs/${index}` });
    const levels = Array.from({ length: 60 }, (_, index) =>
      object({ l: level(index + 1), r: level(index + 1) }),
    );
    return { ...level(0), $defs: { ...[...levels, leaf] } };
  };
  expect(schemaChanges('input', doubling(text), doubling(whole))[0].severity).toBe('breaking');
  expect(told('input', object({ a: text }), { $ref: '#' })).toEqual([
    'review : Differs, and is too intricate to compare.',
  ]);
});

describe('on random schemas', () => {
  const NAMES = ['a', 'b'];
  const SCALARS = [null, true, false, -1, 0, 0.5, 1, 2, 3, '', 'a', 'b', 'ab', 'abc'];
  const scalar = fc.constantFrom(...SCALARS);
  const small = fc.integer({ min: 0, max: 2 });
  const typeName = fc.constantFrom('string', 'number', 'integer', 'boolean', 'array', 'object', 'null');
  const schemaAt = (depth) => {
    const inner =
      depth > 0
        ? fc.oneof({ arbitrary: schemaAt(depth - 1), weight: 8 }, fc.boolean())
        : fc.constantFrom(true, text, whole, { $ref: '#/$defs/d' });
    const several = fc.array(inner, { minLength: 1, maxLength: 3 });
    const members = fc.dictionary(fc.constantFrom(...NAMES), inner, { noNullPrototype: true });
    const keywords = {
      type: fc.oneof(typeName, fc.uniqueArray(typeName, { minLength: 1, maxLength: 3 })),
      enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 4 }),
      const: fc.oneof(scalar, fc.constantFrom([], {}, { a: 1 })),
      ...Object.fromEntries(
        'minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties'
          .split(' ')
          .map((each) => [each, small]),
      ),
      multipleOf: fc.constantFrom(0.5, 1, 2),
      pattern: fc.constantFrom('^a', 'b$', '.*'),
      uniqueItems: fc.boolean(),
      required: fc.subarray(NAMES),
      dependentRequired: fc.constantFrom({ a: ['b'] }, { b: ['a'] }),
      properties: members,
      patternProperties: fc.dictionary(fc.constantFrom('^a', '[ac]'), inner, { noNullPrototype: true }),
      propertyNames: fc.constantFrom({ pattern: '^a' }, { maxLength: 1 }, { enum: NAMES }),
      ...Object.fromEntries(
        'items additionalProperties unevaluatedProperties not'.split(' ').map((each) => [each, inner]),
      ),
      ...Object.fromEntries('anyOf oneOf allOf prefixItems'.split(' ').map((each) => [each, several])),
    };
    const entry = fc.oneof(
      ...Object.entries(keywords).map(([keyword, value]) => value.map((each) => [keyword, each])),
    );
    return fc.array(entry, { maxLength: 3 }).map(Object.fromEntries);
  };
  const FEW = [null, 1, 0.5, '', 'a'];
  const VALUES = [
    ...SCALARS,
    [],
    {},
    ...SCALARS.flatMap((each) => [[each], { a: each }, { b: each }, { c: each }]),
    ...FEW.flatMap((a) =>
      FEW.flatMap((b) => [
        [a, b],
        [a, b, a],
        { a, b },
        { a, c: b },
        { a, b, cd: a },
        { a: { a, b } },
        { a: [a, b] },
        [{ a, b }],
        [[a, b]],
      ]),
    ),
  ];
  const subschemas = (value) =>
    typeof value !== 'object'
      ? []
      : [
          value,
          ...Object.entries(value).flatMap(([keyword, held]) =>
            /^(items|additionalProperties|not)$/.test(keyword)
              ? subschemas(held)
              : /Of$|^prefixItems$|^p.*roperties$/.test(keyword)
                ? Object.values(held).flatMap(subschemas)
                : [],
          ),
        ];
  // Two unrelated schemas are seldom compatible, so the second is the first with one place edited.
  const edited = fc
    .tuple(schemaAt(2), schemaAt(0), fc.nat(), fc.nat(), fc.boolean())
    .map(([before, more, where, which, swaps]) => {
      const after = JSON.parse(JSON.stringify(before));
      const places = subschemas(after);
      const place = places[where % places.length];
      delete place[Object.keys(place)[which % 3]];
      if (which % 2) Object.assign(place, more);
      const pair = [before, after].map((each) => ({
        ...JSON.parse(JSON.stringify(each)),
        $defs: { d: object({ a: { $ref: '#/$defs/d' }, b: text }) },
      }));
      return swaps ? pair.reverse() : pair;
    });

  // ajv throws on some mixes of anyOf and patternProperties.
  const fits = (validate, value) => {
    try {
      return validate(value);
    } catch {
      return undefined;
    }
  };

  test.each(['input', 'output'])(
    'no %s change that is called compatible refuses what was allowed',
    (side) => {
      const ajv = new Ajv2020({ strict: false, validateSchema: false, code: { optimize: false } });
      let compatible = 0;
      fc.assert(
        fc.property(edited, ([before, after]) => {
          const changes = schemaChanges(side, before, after);
          if (changes.some(({ severity }) => severity !== 'compatible')) return;
          if (changes.length > 0) compatible++;
          const [narrow, wide] = (side === 'input' ? [before, after] : [after, before]).map((each) =>
            ajv.compile(each),
          );
          expect(VALUES.filter((value) => fits(narrow, value) && fits(wide, value) === false)).toEqual([]);
        }),
        { numRuns: 500 },
      );
      expect(compatible).toBeGreaterThan(40);
    },
  );

  test('the order of lists and members is no change', () => {
    const reversed = (value, keyword = '') => {
      if (Array.isArray(value))
        return keyword === 'prefixItems'
          ? value.map((each) => reversed(each))
          : value.map((each) => reversed(each)).reverse();
      if (typeof value !== 'object' || value === null) return value;
      return Object.fromEntries(
        Object.entries(value)
          .map(([key, each]) => [key, reversed(each, key)])
          .reverse(),
      );
    };
    fc.assert(
      fc.property(
        schemaAt(2),
        (schema) => void expect(schemaChanges('input', schema, reversed(schema))).toEqual([]),
      ),
    );
  });
});
