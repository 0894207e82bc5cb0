import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { casesKind, configKind, manifestKind } from '../../server/src/jobs/file-kinds/records.ts';
import { Lines } from '../../server/src/locate/lines.ts';
import { Survey } from '../../server/src/workspace/survey.ts';
import { workspace } from '../support/cli.ts';
import { startEditor, uriOf } from '../support/lsp.ts';
import { aCase, calling, CONFIG, FILES, TOOLS } from './support.ts';

const KINDS = { 'mcp-assay.json': configKind, 'mcp-eval.manifest.json': manifestKind };

async function opened(name) {
  const root = workspace(FILES);
  return (KINDS[name] ?? casesKind).open({ root, config: CONFIG, survey: new Survey(root) });
}

/** "|" marks the cursor. */
async function at(marked, name = 'a.cases.json') {
  const text = marked.replace('|', '');
  return { text, offset: marked.indexOf('|'), linted: await (await opened(name))(new Lines(name, text)) };
}

const step = (rest) => `{"cases": [{"case_id": "a", "fixture": "small", "expected": {"calls": [{${rest}`;

test.each([
  [step('"tool": "|"}]}}]}'), ['find_issues', 'close_issue', 'search', 'read_resource']],
  [step('"tool": "cl|'), ['close_issue']],
  [step('"tool": |}]}}]}'), ['search']],
  [step('"tool": "close_issue", "arguments": {"id": 1, "|"}}]}}]}'), ['notify'], ['id', 'pattern']],
  [step('"tool": "close_issue", "arguments": {"id": {|}}}]}}]}'), ['pattern', 'any_of']],
  [step('"tool": "close_issue", "arguments": {"notify": |}}]}}]}'), ['true']],
  [step('"tool": "find_issues", "arguments": {"state": "|"}}]}}]}'), ['open', 'closed']],
  [step('"tool": "find_issues", "arguments": {"labels": ["bug", "|"]}}]}}]}'), ['docs'], ['bug']],
  [step('"tool": "find_issues", "forbidden_arguments": ["|"]}]}}]}'), ['limit']],
  [step('"tool": "search", "arguments": {"text": "about ${|"}}]}}]}'), ['BUG']],
  [step('|}]}}]}'), ['tool', 'any_of', 'unordered']],
  [step('"tool": "search", |}]}}]}'), ['arguments'], ['tool', 'unordered']],
  ['[{"case_id": "a"\n  "|"\n}]', ['request'], ['case_id']],
  ['[{"principal": "|", "expected": {}}]', ['editor_a']],
  ['[{"partition": "|"}]', ['read', 'mutating']],
  ['[{"expected": {"forbidden_effects": [|]}}]', ['closes']],
  ['[{"expected": {"forbidden_effects": |}}]', [], ['closes']],
  ['{"cases": [{}], "|"}', ['suite', 'version'], ['cases']],
  ['[{ // |\n}]', [], ['request']],
  ['{"case_id": "a"}\n{"fixture": "|', ['small'], [], 'a.cases.jsonl'],
  ['{"rules": {"|"}}', ['thin-description', 'stdout-noise'], [], 'mcp-assay.json'],
  ['{"rules": {"x": "|"}}', ['off', 'warning'], [], 'mcp-assay.json'],
  ['{"effects": {"e": {"tool": ["|"]}}}', ['search'], [], 'mcp-assay.json'],
  ['{"probes": [{"probe": "|"}]}', ['contention', 'workflow'], [], 'mcp-eval.manifest.json'],
  ['{"probes": [{"probe": "pagination", "|"}]}', ['max_pages'], ['tool'], 'mcp-eval.manifest.json'],
])('completes %j', async (marked, offered, withheld = [], name?) => {
  const { linted, offset } = await at(marked, name);
  const labels = linted.completions(offset).map(({ label }) => label);
  expect(labels).toEqual(expect.arrayContaining(offered));
  expect(labels.filter((label) => withheld.includes(label))).toEqual([]);
});

test.each([
  ['[{"principal": "e|d"}]', 'editor_a', '[{"principal": "editor_a"}]'],
  ['[{"principal": "e|}]', 'editor_a', '[{"principal": "editor_a"}]'],
  ['[{"principal": "e|, "request": ""}]', 'editor_a', '[{"principal": "editor_a", "request": ""}]'],
  ['[{req|}]', 'request', '[{"request": }]'],
  ['[{"re|q": 1}]', 'request', '[{"request": 1}]'],
  ['[{"fixture": "small", "request": "${B|} x"}]', 'BUG', '[{"fixture": "small", "request": "${BUG} x"}]'],
])('a completion replaces what was typed in %j', async (marked, label, result) => {
  const { linted, offset, text } = await at(marked);
  const { span, newText } = linted.completions(offset).find((one) => one.label === label);
  expect(text.slice(0, span.start) + newText + text.slice(span.end)).toBe(result);
});

test.each([
  [step('"tool": "close_|issue"}]}}]}'), /Closes an issue.*about \*\*\d+ tokens\*\*/s],
  [step('"tool": "find_issues", "arguments": {"sta|te": 1}}]}}]}'), /Which issues.*One of.*open/s],
  [step('"tool": "search", "arguments": {"text": {"patt|ern": "x"}}}]}}]}'), /regular expression/],
  [step('"tool": "search", "arguments": {"text": "${B|UG}"}}]}}]}'), /A-7/],
  ['[{"expected": {"decl|ines": true}}]', /nothing is changed/],
  ['[{"principal": "edit|or_a"}]', /^(?!.*hunter2).*TRACKER_TOKEN/s],
])('explains %j', async (marked, pattern) => {
  const { linted, offset } = await at(marked);
  expect(linted.hover(offset).markdown).toMatch(pattern);
});

test('a half-typed case hides no fault of the others, and adds only its syntax fault', async () => {
  const text = JSON.stringify({ cases: [aCase(), { ...calling('serch'), case_id: 'two' }] }, null, 2);
  const { linted } = await at(text.replace('"request": "Tidy up the export bug",', '"request": "Tidy|'));
  expect(linted.findings.map(({ rule }) => rule)).toEqual(['unreadable-file', 'unknown-tool']);
});

test.each(['a.cases.json', 'a.cases.jsonl', 'mcp-assay.json'])(
  'after any edits, %s lints as it would afresh',
  async (name) => {
    const cases = [
      calling('serch'),
      calling('find_issues', { state: { any_of: ['x'] } }),
      aCase({ calls: [] }),
    ];
    const start = name.endsWith('l')
      ? cases.map((one) => JSON.stringify(one)).join('\n')
      : JSON.stringify(name[0] === 'm' ? CONFIG : { cases, version: [] }, null, 1);
    const root = workspace(FILES);
    const context = { root, config: CONFIG, survey: new Survey(root) };
    const open = () => (KINDS[name] ?? casesKind).open(context);
    const edit = fc.tuple(
      fc.nat(start.length),
      fc.nat(6),
      fc.constantFrom('', '"', '{', '}', ']', '[', ',', 'x', '\n', '//'),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
        const lint = await open();
        let lines = new Lines(name, start);
        await lint(lines);
        for (const [place, length, text] of edits) {
          const span = { start: Math.min(place, lines.length), end: Math.min(place + length, lines.length) };
          const unchanged = { head: span.start, tail: lines.length - span.end };
          const linted = await lint((lines = lines.replace(span, text)), unchanged);
          expect(linted.findings).toEqual((await (await open())(lines)).findings);
          expect(() => [
            linted.completions(span.start),
            linted.hover(span.start),
            linted.findings.map(linted.withEdits),
          ]).not.toThrow();
        }
      }),
      { numRuns: 150 },
    );
  },
);

test('the language server leads to names, mends them, and follows the catalog and the configuration', async () => {
  const root = workspace(
    Object.fromEntries(Object.entries(FILES).map(([name, content]) => [`pkg/${name}`, content])),
  );
  const editor = await startEditor([root]);
  const document = editor.open(uriOf(root, 'pkg/a.cases.json'), [
    { ...calling('serch', { text: 'x' }), principal: 'editor_a' },
  ]);
  const codes = async (of) => (await of.diagnostics()).map(({ code }) => code);
  expect(await codes(document)).toEqual(['unknown-tool']);
  expect((await document.at('completion', 'erch')).map(({ label }) => label)).toContain('search');
  document.apply((await document.actions('serch'))[0].edit.documentChanges[0].edits);
  expect(await codes(document)).toEqual([]);
  expect(await document.at('definition', 'editor_a')).toMatchObject({
    uri: uriOf(root, 'pkg/mcp-assay.json'),
    range: { start: { line: 2 } },
  });
  const tool = await document.at('definition', 'search');
  expect(tool.uri).toBe(uriOf(root, 'pkg/tools.json'));
  expect((await document.at('definition', 'text')).range.start.line).toBeGreaterThan(tool.range.start.line);

  writeFileSync(join(root, 'pkg/tools.json'), JSON.stringify(TOOLS.slice(0, 2)));
  await editor.connection.sendNotification('workspace/didChangeWatchedFiles', {
    changes: [{ uri: tool.uri, type: 2 }],
  });
  expect(await codes(document)).toEqual(['unknown-tool']);

  const suppressions = ['unknown-tool', 'root-not-object'].map((rule) => ({ rule, reason: 'r' }));
  const config = editor.open(uriOf(root, 'pkg/mcp-assay.json'), { ...CONFIG, suppressions });
  expect(await codes(config)).toEqual(['unused-suppression']);
  expect(await codes(document)).toEqual([]);
});
