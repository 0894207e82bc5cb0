import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outlineCases, outlineManifest } from '../../client/src/testing/outline.ts';
import { roleOf } from '../../client/src/watch/role.ts';

const caseOf = (case_id) => ({ case_id, request: 'Ask é', expected: {} });
const places = ({ entries }) => entries.map(({ id, location }) => `${id}:${location.line}`);

test('each layout of a case file lists its cases on their lines', () => {
  const [a, b] = ['a', 'constructor'].map((id) => JSON.stringify(caseOf(id)));
  expect(places(outlineCases('x.case.json', `// one\r\n${a}`))).toEqual(['a:2']);
  expect(places(outlineCases('x.cases.json', `{"cases": [\r\n${a},\r\n/* c */ ${b},\r\n]}`))).toEqual([
    'a:2',
    'constructor:3',
  ]);
  expect(places(outlineCases('x.cases.jsonl', `${a}\n\n${b}\n${a}\n`))).toEqual(['a:1', 'constructor:3']);
});

test('a half-typed entry hides no other, and the fault is named', () => {
  const cases = outlineCases('x.cases.jsonl', `{"case_id": \n${JSON.stringify(caseOf('b'))}`);
  expect(places(cases)).toEqual(['b:2']);
  expect(cases.fault).toMatch(/^Line 1: /);
  const probes = outlineManifest(
    'm.json',
    '{"probes": [\n{"id": "a", "probe": "token-cost"},\n{"id": 3}, null,\n{"id"',
  );
  expect(places(probes)).toEqual(['a:2']);
  expect(probes.fault).toMatch(/^Line 4: /);
});

test('wherever a file is cut off, each id that is listed stands at its place', () => {
  const ids = fc.uniqueArray(fc.string({ minLength: 1, unit: 'grapheme' }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(ids, fc.nat(), (names, cut) => {
      const sides = [
        [outlineCases, { cases: names.map(caseOf) }],
        [outlineManifest, { probes: names.map((id) => ({ id })) }],
      ];
      for (const [outline, value] of sides) {
        const whole = JSON.stringify(value, null, 1);
        expect(outline('x.cases.json', whole).entries.map(({ id }) => id)).toEqual(names);
        const text = whole.slice(0, cut % whole.length);
        for (const { id, location } of outline('x.cases.json', text).entries) {
          const written = text.split('\n')[location.line - 1].slice(location.column - 1);
          if (names.includes(id)) expect(written).toContain(JSON.stringify(id).slice(0, -1));
        }
      }
    }),
  );
});

test.each([
  ['src/tools/read.ts', 'server'],
  ['server.py', 'server'],
  ['.vscode/mcp.json', 'server'],
  ['.env', 'server'],
  ['mcp-eval.manifest.json', 'manifest'],
  ['build/smoke.cases.jsonl', 'cases'],
  ['dist/index.js', undefined],
  ['node_modules/x/a.cases.json', undefined],
  ['.mcp-assay/catalogs/x.tools.json', undefined],
  ['mcp-assay/cassettes/a/model.1.jsonl', undefined],
  ['.vscode/settings.json', undefined],
  ['README.md', undefined],
])('a save of %s is about %s', (file, role) => {
  expect(roleOf(file)).toBe(role);
});
