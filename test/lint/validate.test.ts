import { describe, expect, test } from 'vitest';
import { followRefs, resolveRef } from '../../server/src/lint/schema/refs.ts';
import { compileSchema } from '../../server/src/lint/schema/validate.ts';

const faults = (schema, value) =>
  compileSchema(schema)(value).map(({ path, message }) => `${path.join('.')} ${message}`.trim());

describe('resolveRef', () => {
  const root = {
    $id: 'https://example.com/tool.json',
    $defs: {
      'a/b~ c': { title: 'escaped' },
      anchored: { $anchor: 'here', title: 'anchored' },
      old: { $id: '#old', title: 'old anchor' },
      inner: { $id: 'inner.json', title: 'inner', $defs: { deep: { title: 'deep' } } },
    },
  };

  test.each([
    ['#/$defs/a~1b~0%20c', 'escaped'],
    ['#here', 'anchored'],
    ['#old', 'old anchor'],
    ['inner.json', 'inner'],
    ['https://example.com/inner.json#/$defs/deep', 'deep'],
    ['tool.json#here', 'anchored'],
    ['#/$defs/constructor', undefined],
    ['#/%', undefined],
    ['https://example.com/other.json', undefined],
  ])('%s', (ref, title) => {
    expect(resolveRef(root, ref)?.title).toBe(title);
  });

  test('a chain is followed to its end, and a loop to nothing', () => {
    const $defs = { a: { $ref: '#/$defs/b' }, b: { type: 'string' }, c: { $ref: '#/$defs/c' } };
    expect(followRefs({ $defs }, { $ref: '#/$defs/a' })).toEqual({ type: 'string' });
    expect(followRefs({ $defs }, { $ref: '#/$defs/c' })).toBeUndefined();
  });
});

describe('compileSchema', () => {
  test('names each fault once, in plain words', () => {
    const schema = {
      type: 'object',
      properties: {
        limit: { type: 'integer' },
        state: { enum: ['open', 'closed'] },
        owner: { anyOf: [{ type: 'string' }, { type: 'null' }] },
      },
      required: ['constructor'],
      additionalProperties: false,
    };
    expect(faults(schema, { limit: '1', state: 'all', owner: 1, extra: 1 })).toEqual([
      'constructor is missing',
      'extra is not allowed',
      'limit must be an integer',
      'state must be one of "open" and "closed"',
      'owner fits none of the choices',
    ]);
  });

  test('reads each dialect in its own way', () => {
    const draft = (number) => ({ $schema: `http://json-schema.org/draft-0${number}/schema#` });
    expect(faults({ ...draft(4), minimum: 1, exclusiveMinimum: true }, 1)).toEqual(['must be > 1']);
    expect(faults({ ...draft(4), minimum: 1, exclusiveMinimum: false }, 1)).toEqual([]);
    expect(faults({ ...draft(7), items: [{ type: 'string' }] }, [1])).toEqual(['0 must be a string']);
    expect(faults({ prefixItems: [{ type: 'string' }] }, [1])).toEqual(['0 must be a string']);
  });

  test('a slow pattern is judged, and one that needs backtracking is passed', () => {
    expect(faults({ pattern: '^(a+)+$' }, `${'a'.repeat(5000)}!`)).toHaveLength(1);
    expect(faults({ allOf: [{ pattern: '^a' }, { pattern: 'b$' }] }, 'ac')).toHaveLength(1);
    expect(faults({ pattern: '^(?!x)' }, 'y')).toEqual([]);
  });

  test('references that double the work at each level come to an end', () => {
    const twice = (level) => ({ allOf: [0, 1].map(() => ({ $ref: `#/$defs/${level + 1}` })) });
    const $defs = { ...Array.from({ length: 60 }, (_, level) => twice(level)), 60: {} };
    expect(faults({ $defs, $ref: '#/$defs/0' }, 1)).toEqual([]);
  });

  test.each([
    [{ $ref: '#' }],
    [{ allOf: [{ $ref: '#' }] }],
    [{ $ref: 'https://example.com/schema.json' }],
    [{ type: 'text' }],
    ['string'],
  ])('%j cannot be compiled', (schema) => {
    expect(compileSchema(schema)).toBeUndefined();
  });
});
