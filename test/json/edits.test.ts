import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toPointer } from '../../server/src/formats/json.ts';
import { jsonEdits } from '../../server/src/locate/json/edits.ts';
import { JsoncFile } from '../../server/src/locate/jsonc.ts';
import { Lines } from '../../server/src/locate/lines.ts';
import { compose } from '../../server/src/locate/splice.ts';
import { applyEdits, applyOperations, layouts, commentsOf, write } from './support.ts';

const set = (pointer, value) => ({ op: 'set', pointer, value });
const remove = (pointer) => ({ op: 'remove', pointer });
const rename = (pointer, to) => ({ op: 'rename', pointer, to });

/** The text after the operations, with | at the cursor. */
function edited(text, operations, cursor?) {
  const file = new JsoncFile('a.json', text);
  const edits = jsonEdits(file, operations, cursor).map((edit) =>
    edit.cursor === undefined
      ? edit
      : { ...edit, new_text: `${edit.new_text.slice(0, edit.cursor)}|${edit.new_text.slice(edit.cursor)}` },
  );
  return applyEdits(file.lines, edits);
}

test.each([
  ['{"a":1}', [set('/b/c', [1, 2])], '{"a":1,"b":{"c":[1,2]}}'],
  ['{ "a": 1 }', [set('/b', { c: true })], '{ "a": 1, "b": {"c": true} }'],
  ['{"a":[{"b":1},"x"]}', [set('/a/-', 2)], '{"a":[{"b":1},"x",2]}'],
  [
    '{\n\t"a": 1 // one\n}',
    [set('/b', { c: ['x'] })],
    '{\n\t"a": 1, // one\n\t"b": {\n\t\t"c": ["x"]\n\t}\n}',
  ],
  ['{\r\n  "a": 1,\r\n}', [set('/b', 2)], '{\r\n  "a": 1,\r\n  "b": 2,\r\n}'],
  ['{\n    "a": {}\n}', [set('/a/b', 1)], '{\n    "a": {\n        "b": 1\n    }\n}'],
  ['{\n  "a": [1,   2]\n}', [set('/a/-', 3)], '{\n  "a": [1,   2, 3]\n}'],
  ['{\n  "a": { "b": {} }\n}', [set('/a/b/c', 1)], '{\n  "a": { "b": {"c": 1} }\n}'],
  ['{ "name": "a", "b": 1 }', [set('/description', '')], '{ "name": "a", "description": "", "b": 1 }'],
  ['{ "a": 1, "b": 2 }', [remove('/a')], '{ "b": 2 }'],
  ['{ "a": 1, "b": 2 }', [remove('/b')], '{ "a": 1 }'],
  ['{ "a": 1, "b": 2 }', [remove('/a'), remove('/b')], '{}'],
  ['{\n  "a": 1, // one\n  "b": 2\n}', [remove('/b')], '{\n  "a": 1 // one\n}'],
  ['{\n  "a": 1,\n  "b": 2, // two\n  "c": 3\n}', [remove('/b')], '{\n  "a": 1,\n  // two\n  "c": 3\n}'],
  ['{ "a": 1, "b": 2, "a": 3 }', [remove('/a')], '{ "b": 2 }'],
  ['{ "a": 1, "a": 3 }', [set('/a', 4)], '{ "a": 1, "a": 4 }'],
  ['{ "a": 1, "a": /* kept */ 3 }', [rename('/a', 'b')], '{ "b": /* kept */ 3 }'],
  ['{ "a": 1 }', [rename('/a', 'b'), set('/b', 2)], '{ "b": 2 }'],
  ['{ "a": 1 }', [set('/__proto__/x', 2)], '{ "a": 1, "__proto__": {"x": 2} }'],
  ['{ "a": [ 1, /* two */ 2,  3 ] }', [set('/a', [2, 3, 4, 5])], '{ "a": [ /* two */ 2,  3, 4, 5 ] }'],
  ['{ "a": { "b": 1.50, "c": 1 } }', [set('/a', { b: 1.5, c: 2 })], '{ "a": { "b": 1.50, "c": 2 } }'],
  ['{\n  "a": [\n    1 // one\n  ],\n  "b": 2\n}', [remove('/a')], '{\n  // one\n  "b": 2\n}'],
  ['{ "a": 1', [set('/a', 2)], '{ "a": 1'],
])('%j after %j is %j', (text, operations, expected) => {
  expect(edited(text, operations)).toBe(expected);
});

test('the cursor goes to the end of a new or an old string', () => {
  expect(edited('{"a":1}', [set('/b/-', { c: '', d: 1 })], '/b/0/c')).toBe('{"a":1,"b":[{"c":"|","d":1}]}');
  expect(edited('{"a":"so far"}', [], '/a')).toBe('{"a":"so far|"}');
});

const keys = fc.constantFrom('a', 'b', 'name', 'description', 'constructor', '__proto__', 'x/~y');
const { value: values } = fc.letrec((again) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(1, null, true, '', 'é "\\ // }'),
    fc.array(again('value'), { maxLength: 3 }),
    fc.array(fc.tuple(keys, again('value')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));
const roots = fc.array(fc.tuple(keys, values), { maxLength: 4 }).map(Object.fromEntries);
const pathsIn = (value) =>
  typeof value === 'object' && value
    ? Object.entries(value).flatMap(([key, item]) => [[key], ...pathsIn(item).map((path) => [key, ...path])])
    : [];
const operationsOn = (root) => {
  const known = fc.constantFrom(['a'], ...pathsIn(root));
  const fresh = fc.tuple(known, fc.oneof(keys, fc.constant('-'))).map(([path, key]) => [...path, key]);
  return fc.oneof(
    fc.tuple(fc.oneof(known, fresh).map(toPointer), values).map(([pointer, value]) => set(pointer, value)),
    known.map(toPointer).map(remove),
    fc.tuple(known.map(toPointer), fc.constantFrom('a', 'z')).map(([pointer, to]) => rename(pointer, to)),
  );
};
const withOperations = roots.chain((root) =>
  fc.tuple(fc.constant(root), fc.array(operationsOn(root), { minLength: 1, maxLength: 4 })),
);

test('any operations on any layout give exactly their value, with all comments and the same line endings', () => {
  fc.assert(
    fc.property(withOperations, layouts, ([root, operations], layout) => {
      const before = write(root, layout);
      const after = edited(before, operations);
      expect(commentsOf(after)).toEqual(commentsOf(before));
      expect(JSON.parse(JSON.stringify(applyOperations(root, operations)))).toEqual(
        new JsoncFile('', after).strictValue(),
      );
      if (layout.unit && layout.lineBreak === '\r\n' && Object.keys(root).length > 0)
        expect(after).not.toMatch(/(?<!\r)\n|\r(?!\n)/);
    }),
    { numRuns: 1500 },
  );
});

const rawSplices = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.stringMatching(/^[x\r\n]{0,3}$/)), {
  maxLength: 8,
});
const within = (text, [at, length, inserted]) => {
  const start = at % (text.length + 1);
  return { start, end: Math.min(start + length, text.length), text: inserted };
};

test('a run of replacements keeps the lines right, and composes into splices of the first text', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[ab\r\n]{0,12}$/), rawSplices, (first, raws) => {
      let lines = new Lines('', first);
      let splices = [];
      for (const raw of raws) {
        const splice = within(lines.text, raw);
        lines = lines.replace(splice, splice.text);
        splices = compose(splices, splice);
      }
      const positions = (of) => Array.from({ length: lines.text.length + 1 }, (_, at) => of.positionAt(at));
      expect(positions(lines)).toEqual(positions(new Lines('', lines.text)));
      const spliced = splices.reduceRight(
        (text, one) => text.slice(0, one.start) + one.text + text.slice(one.end),
        first,
      );
      expect(spliced).toBe(lines.text);
    }),
    { numRuns: 2000 },
  );
});
