import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { addCase, nextVersion, withCase } from '../../server/src/workspace/add-case.ts';
import { loadCases } from '../../server/src/workspace/cases.ts';
import { workspace } from '../support/cli.ts';

const caseOf = (case_id, request = 'Show it') => ({
  case_id,
  request,
  expected: { calls: [{ tool: 'show' }] },
});
const OLD = JSON.stringify(caseOf('old'));
const ids = async (root) => (await loadCases(root, [])).map((each) => each.case.case_id);

test('a suite keeps its mark, line ends, comments and cases, and its version goes up', async () => {
  const lines = [
    '\uFEFF// Née 2026',
    '{',
    '\t"version": 3, // raise me',
    '\t"cases": [',
    `\t\t${OLD}, // the first`,
    '\t],',
    '}',
    '',
  ];
  const root = workspace({ 'é/a.cases.json': lines.join('\r\n') });
  const place = await addCase(root, 'é/a.cases.json', caseOf('constructor'));
  const text = readFileSync(join(root, 'é/a.cases.json'), 'utf8');
  expect(text.startsWith(lines.slice(0, 5).join('\r\n').replace('3,', '4,'))).toBe(true);
  expect(text).not.toMatch(/[^\r]\n/);
  expect(text.split('\n')[place.line - 1]).toContain('"constructor"');
  expect(await ids(root)).toEqual(['old', 'constructor']);
});

test.each([
  ['a.cases.json', `[${OLD}]`],
  ['a.cases.json', `{"cases": [${OLD}]}`],
  ['a.cases.jsonl', OLD],
  ['a.cases.jsonl', `${OLD}\r\n\r\n`],
])('%s that holds %j gains the case', async (name, text) => {
  const root = workspace({ [name]: text });
  await addCase(root, name, caseOf('new', 'Two\nlines'));
  expect(await ids(root)).toEqual(['old', 'new']);
});

test.each([undefined, '', '\n'])('a suite that is missing or blank (%j) is made', async (text) => {
  const root = workspace(text === undefined ? {} : { 'main.cases.json': text });
  await addCase(root, 'main.cases.json', caseOf('new'));
  expect(await loadCases(root, [])).toMatchObject([{ suite: 'main', version: 1, case: caseOf('new') }]);
});

test.each([
  ['a taken id', 'a.cases.json', '[]', caseOf('old'), 'b.case.json already has a case "old"'],
  ['a broken suite', 'a.cases.json', '{"cases": [', caseOf('new'), 'a.cases.json:1:'],
  ['a single case', 'a.case.json', JSON.stringify(caseOf('one')), caseOf('new'), 'is no suite'],
  ['a faulty case', 'a.cases.json', '[]', { case_id: 'new', expected: {} }, 'request'],
])('%s is refused, and the file is left alone', async (_, name, text, added, words) => {
  const root = workspace({ [name]: text, 'b.case.json': OLD });
  await expect(addCase(root, name, added)).rejects.toThrow(words);
  expect(readFileSync(join(root, name), 'utf8')).toBe(text);
});

test('versions count up', () => {
  const versions = [undefined, 1.5, 'v9', '1.2.09', '2026-01-31', '2026-01-31.1', 'draft'];
  expect(versions.map(nextVersion)).toEqual([
    1,
    2,
    'v10',
    '1.2.10',
    '2026-01-31.1',
    '2026-01-31.2',
    'draft.1',
  ]);
});

test('whatever the layout, the old text survives in order and only the new case and the version differ', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* ] */ ', ' // "cases": [\n');
  const property = fc.property(
    fc.array(fc.string(), { maxLength: 3 }),
    fc.string({ unit: 'binary' }),
    gap,
    fc.boolean(),
    (requests, request, blank, hasComma) => {
      const cases = requests.map((each, at) => caseOf(`c${at}`, each));
      const entries = cases.map((each) => blank + JSON.stringify(each));
      const list = entries.join() + (hasComma && cases.length > 0 ? ',' : '');
      const before = `{${blank}"cases":[${list}${blank}],${blank}"version":7${blank}}`;
      const after = withCase('a.cases.json', before, caseOf('new', request));
      expect(parse(after)).toEqual({ cases: [...cases, caseOf('new', request)], version: 8 });
      expect(after).toContain(entries.join());
      expect(after.split(blank.trim() || '\0')).toHaveLength(before.split(blank.trim() || '\0').length);
    },
  );
  fc.assert(property);
});
