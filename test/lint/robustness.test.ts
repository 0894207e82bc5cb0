import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toPath, valueAt } from '../../server/src/formats/json.ts';
import { REVISIONS } from '../../server/src/formats/names.ts';
import { lintCatalog } from '../../server/src/lint/engine.ts';
import { CATALOG_RULES } from '../../server/src/lint/rules/index.ts';
import { KEYWORDS } from '../../server/src/lint/schema/keywords.ts';

const WORDS = [
  ...'name inputSchema outputSchema annotations icons src uri uriTemplate arguments readOnlyHint'.split(' '),
  ...'constructor __proto__ toString valueOf length x-mcp-header def _def id requried max'.split(' '),
  ...'string array object # #/properties/name #/% a.b ( https://example.com'.split(' '),
  '',
];
const key = fc.constantFrom(...WORDS, ...KEYWORDS.keys());
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      key,
      fc.constantFrom(null, true, false, 0, -1, 2.5),
      fc.string({ unit: 'binary', maxLength: 4 }),
    ),
    fc.array(tie('json'), { maxLength: 3 }),
    fc.array(fc.tuple(key, tie('json')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

/** Findings with a garbled message, or on an entry that is not there. */
function unsoundFindings(catalog) {
  return lintCatalog(catalog).filter(
    ({ message, pointer }) =>
      /undefined|\[object /.test(message) || valueAt(catalog, toPath(pointer).slice(0, 2)) === undefined,
  );
}

test('no JSON value in a catalog makes the linter throw', () => {
  const list = fc.array(fc.oneof(json, fc.jsonValue({ maxDepth: 2 })), { maxLength: 3 });
  const catalog = fc.record({ tools: list, resources: list, resourceTemplates: list, prompts: list });
  fc.assert(
    fc.property(catalog, (each) => {
      expect(unsoundFindings(JSON.parse(JSON.stringify(each)))).toEqual([]);
    }),
    { numRuns: 300 },
  );
});

test("no JSON value put anywhere in a rule's example makes the linter throw", () => {
  const examples = CATALOG_RULES.flatMap(({ examples: { bad, good } }) => [...bad, ...good])
    .map((example) => JSON.stringify(Array.isArray(example?.tools) ? example : { tools: [example] }))
    .filter((text) => text.length < 2000);
  const holdersIn = (value) =>
    typeof value === 'object' && value !== null ? [value, ...Object.values(value).flatMap(holdersIn)] : [];
  const change = fc.tuple(fc.nat(), fc.oneof(key, fc.nat()), json);
  const protocol = fc.constantFrom(undefined, ...REVISIONS);
  fc.assert(
    fc.property(
      fc.constantFrom(...examples),
      fc.array(change, { minLength: 1, maxLength: 3 }),
      protocol,
      (text, changes, revision) => {
        const catalog = JSON.parse(text);
        const holders = [catalog.tools, catalog.resources, catalog.prompts].flatMap(holdersIn);
        for (const [where, which, value] of changes) {
          const holder = holders[where % holders.length];
          const keys = Object.keys(holder);
          const name = typeof which === 'string' ? which : (keys[which % keys.length] ?? 0);
          Object.defineProperty(holder, name === 'length' ? 0 : name, {
            value,
            enumerable: true,
            configurable: true,
          });
        }
        expect(unsoundFindings({ ...JSON.parse(JSON.stringify(catalog)), protocol: revision })).toEqual([]);
      },
    ),
    { numRuns: 2000 },
  );
});

test('a chain of references longer than the call stack is one loop, reported once', () => {
  const length = 20_000;
  const $defs = { ...Array.from({ length }, (_, index) => ({ $ref: `#/$defs/${(index + 1) % length}` })) };
  const inputSchema = { type: 'object', properties: { id: { $ref: '#/$defs/0', default: 1 } }, $defs };
  const errors = lintCatalog({ tools: [{ name: 'get', inputSchema }] }).filter(
    ({ severity }) => severity === 'error',
  );
  expect(errors.map(({ rule }) => rule)).toEqual(['ref-loop']);
});
