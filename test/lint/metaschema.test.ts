import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lintCatalog } from '../../server/src/lint/engine.ts';
import { invalidSchema } from '../../server/src/lint/rules/valid/invalid-schema.ts';
import { KEYWORDS } from '../../server/src/lint/schema/keywords.ts';
import { misfits } from '../../server/src/lint/schema/misfit.ts';
import { compileSchema } from '../../server/src/lint/schema/validate.ts';

const options = { strict: false, validateFormats: false };
const draft06 = createRequire(import.meta.url)('ajv/dist/refs/json-schema-draft-06.json');
const DIALECTS = [
  ['http://json-schema.org/draft-06/schema#', () => new Ajv(options).addMetaSchema(draft06)],
  ['http://json-schema.org/draft-07/schema#', () => new Ajv(options)],
  ['https://json-schema.org/draft/2019-09/schema', () => new Ajv2019(options)],
  ['https://json-schema.org/draft/2020-12/schema', () => new Ajv2020(options)],
] as const;

// prettier-ignore
const VALUES = [
  null, true, false, 0, 1, -1, 1.5, '', 'string', 'text', 'a#b', '_a', 'a:b',
  [], ['a'], ['a', 'a'], ['string', 'null'], ['null', 'null'], [1], [{}], [true], [[]],
  {}, { a: {} }, { a: true }, { a: 1 }, { a: ['b'] }, { a: ['b', 'b'] }, { a: [1] },
];
// Only metaschemas use these.
const UNCHECKED = ['$vocabulary', '$recursiveAnchor'];

const isInvalid = (inputSchema) =>
  lintCatalog({ tools: [{ inputSchema }] }, { rules: [invalidSchema] }).length > 0;

test.each(DIALECTS)('the keyword table gives the verdicts of ajv for %s', ($schema, create) => {
  const ajv = create();
  const isValid = (subschema) => ajv.validateSchema({ $schema, allOf: [subschema] });
  const agrees = (subschema) => {
    expect(isInvalid({ $schema, allOf: [subschema] }), JSON.stringify(subschema)).toBe(!isValid(subschema));
  };
  // We also check the keywords of other dialects, since hosts read every schema as draft-07 or 2020-12.
  const keywords = [...KEYWORDS.keys()].filter(
    (keyword) => !UNCHECKED.includes(keyword) && VALUES.some((value) => !isValid({ [keyword]: value })),
  );
  expect(keywords.length).toBeGreaterThan(30);
  // ajv's older metaschemas make a MUST of the SHOULD that an enum has choices, all distinct. Other rules warn.
  const isCompared = ([keyword, value]) =>
    keyword !== 'enum' || !Array.isArray(value) || (value.length > 0 && new Set(value).size === value.length);
  const pairs = keywords.flatMap((keyword) => VALUES.map((value) => [keyword, value])).filter(isCompared);
  for (const pair of pairs) agrees(Object.fromEntries([pair]));

  const valid = pairs.filter((pair) => isValid(Object.fromEntries([pair])));
  const holders = keywords.filter((keyword) => keyword !== 'enum');
  const { schema } = fc.letrec((tie) => ({
    schema: fc.array(tie('pair'), { maxLength: 2 }).map(Object.fromEntries),
    pair: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...valid),
      fc.constantFrom(...pairs),
      fc.tuple(
        fc.constantFrom(...holders),
        tie('schema').chain((inner) => fc.constantFrom(inner, [inner], { name: inner })),
      ),
    ),
  }));
  fc.assert(fc.property(schema, agrees), { numRuns: 1000 });
});

test('a value that the quick check refuses is refused by ajv too', () => {
  const small = fc.integer({ min: 0, max: 3 });
  const value = fc.constantFrom(...VALUES);
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof({ maxDepth: 2 }, tie('leaf'), tie('holder')),
    leaf: fc.record(
      {
        type: fc.constantFrom('string', 'integer', 'number', 'array', 'object', ['string', 'null']),
        ...Object.fromEntries(
          ['minimum', 'exclusiveMaximum', 'minLength', 'maxItems'].map((keyword) => [keyword, small]),
        ),
        pattern: fc.constantFrom('^a', '\\w+$'),
      },
      { requiredKeys: [] },
    ),
    holder: fc.oneof(
      fc.record({ enum: fc.array(value, { minLength: 1, maxLength: 9 }) }),
      fc.record({ items: tie('schema') }),
      fc.record({ properties: fc.record({ a: tie('schema') }), required: fc.subarray(['a']) }),
      ...['anyOf', 'oneOf', 'allOf'].map((keyword) =>
        fc.record({ [keyword]: fc.tuple(tie('schema'), tie('schema')) }),
      ),
    ),
  }));
  let refused = 0;
  fc.assert(
    fc.property(schema, (generated) => {
      const plain = JSON.parse(JSON.stringify(generated));
      const validate = compileSchema(plain);
      for (const each of VALUES.filter((candidate) => misfits(candidate, plain).length > 0)) {
        refused++;
        expect(validate(each), JSON.stringify(each)).not.toEqual([]);
      }
    }),
    { numRuns: 150 },
  );
  expect(refused).toBeGreaterThan(500);
});
