import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { projectRoot, workspace } from '../support/cli.ts';
import { startEditor, uriOf } from '../support/lsp.ts';

const RULE = 'root-not-object';
const untyped = (name) => ({
  name,
  description: `Reads the ${name} label.`,
  inputSchema: { properties: {} },
});
const catalog = { tools: [untyped('first'), untyped('second')] };
const patience = { timeout: 30_000, interval: 10 };

test('a finding is a squiggle on its place, with its rule and page, until it is mended', async () => {
  const root = workspace();
  const editor = await startEditor([root]);
  const document = editor.open(uriOf(root, 'tools.json'), catalog);
  const [first, second] = await document.diagnostics(RULE);
  expect(first).toMatchObject({ source: 'mcp-assay', severity: 1 });
  expect(document.model.getText(first.range)).toBe('"inputSchema"');
  expect(fileURLToPath(first.codeDescription.href)).toBe(join(projectRoot, `docs/rules/${RULE}.md`));
  expect(first.message).toMatch(/\(1 more place\)\n\S/);
  expect(second.message).not.toContain('\n');

  const { resultId } = await document.report();
  expect(await document.report(resultId)).toEqual({ kind: 'unchanged', resultId });
  document.replace('"properties"', '"type": "object", "properties"');
  expect(await document.report(resultId)).toMatchObject({ kind: 'full' });
  expect((await document.diagnostics(RULE)).map(({ range }) => range)).toEqual([second.range]);
  expect(editor.all('textDocument/publishDiagnostics')).toEqual([]);
  expect((await document.at('hover', '"second"')).contents.value).toMatch(/about \*\*\d+ tokens\*\*/);
});

test('an editor that cannot pull gets them pushed, with no folder open, and cleared on closing', async () => {
  const root = workspace({ 'mcp-assay.json': { rules: { [RULE]: 'warning' } } });
  const editor = await startEditor([], {});
  expect(editor.capabilities.diagnosticProvider).toBeUndefined();
  const pushed = () => editor.all('textDocument/publishDiagnostics').at(-1);
  const levels = () =>
    pushed()
      ?.diagnostics.filter(({ code }) => code === RULE)
      .map(({ severity }) => severity);
  const document = editor.open(uriOf(root, 'deep [er]', 'é.tools.json'), `\uFEFF${JSON.stringify(catalog)}`);
  await expect.poll(levels, patience).toEqual([2, 2]);
  document.replace('"properties"', '"type": "object", "properties"');
  await expect.poll(levels, patience).toEqual([2]);
  expect(pushed().version).toBe(2);
  await document.close();
  await expect.poll(() => pushed().diagnostics, patience).toEqual([]);
  expect(await editor.stop()).toEqual([0, null]);
});

test('half-typed and refused text is marked, and the server goes on', async () => {
  const editor = await startEditor();
  const document = editor.open('untitled:Untitled-1', catalog);
  document.replace('"description"', '"descr');
  expect(await document.diagnostics('unreadable-file')).toHaveLength(1);
  expect(await document.diagnostics(RULE)).toHaveLength(1);
  expect(await document.diagnostics('missing-tool-description')).toEqual([]);

  document.change([{ text: `{"tools": [${'['.repeat(100_000)}` }]);
  expect(await document.diagnostics()).toMatchObject([{ message: expect.stringContaining('limit of 200') }]);
  document.change([{ text: JSON.stringify(catalog) }]);
  expect(await document.diagnostics(RULE)).toHaveLength(2);
});

test("other programs' files are left alone", async () => {
  const root = workspace();
  const editor = await startEditor([root]);
  const others = {
    'manifest.json': { manifest_version: 3, name: 'A browser extension' },
    'package.json': { contributes: { tools: [untyped('first')] } },
    'index.ts': 'export const tools = [];',
  };
  for (const [name, content] of Object.entries(others)) {
    expect(await editor.open(uriOf(root, name), content, 'plaintext').diagnostics()).toEqual([]);
  }
});

test('each folder has its own configuration, read again when it changes on disk or in the editor', async () => {
  const [strict, lax] = [workspace(), workspace({ 'mcp-assay.json': { rules: { [RULE]: 'off' } } })];
  const editor = await startEditor([strict, lax]);
  const [inStrict, inLax] = [strict, lax].map((root) => editor.open(uriOf(root, 'tools.json'), catalog));
  expect(await inStrict.diagnostics(RULE)).toHaveLength(2);
  expect(await inLax.diagnostics(RULE)).toHaveLength(0);
  expect(JSON.stringify(editor.all('client/registerCapability'))).toContain('**/mcp-assay.json');

  writeFileSync(join(lax, 'mcp-assay.json'), '{}');
  const changes = [{ uri: uriOf(lax, 'mcp-assay.json'), type: 2 }];
  await editor.connection.sendNotification('workspace/didChangeWatchedFiles', { changes });
  expect(await inLax.diagnostics(RULE)).toHaveLength(2);
  expect(editor.all('workspace/diagnostic/refresh')).toHaveLength(1);

  const config = editor.open(
    uriOf(lax, 'mcp-assay.json'),
    `{"hosts": 7, "rules": {"x": "loud", "${RULE}": "info"`,
  );
  expect(await inLax.diagnostics(RULE)).toMatchObject([{ severity: 3 }, { severity: 3 }]);
  await config.close();
  expect(await inLax.diagnostics(RULE)).toMatchObject([{ severity: 1 }, { severity: 1 }]);
});

test('advice that repeats stays marked everywhere, but fills only ten lines of the list', async () => {
  const root = workspace({ 'mcp-assay.json': { rules: { [RULE]: 'info' } } });
  const tools = Array.from({ length: 12 }, (_, index) => untyped(`tool_${index}`));
  const document = (await startEditor([root])).open(uriOf(root, 'tools.json'), tools);
  expect((await document.diagnostics(RULE)).map(({ severity }) => severity).join('')).toBe('333333333344');
});

test('after any batches of edits the diagnostics are those of the same text opened afresh', async () => {
  const editor = await startEditor();
  const position = fc.record({ line: fc.nat(20), character: fc.nat(30) });
  const typed = fc.constantFrom('', 'x', '😀', '"', '{', '}', ',', '\r\n', '\n', '//');
  const batches = fc.array(fc.array(fc.tuple(position, fc.nat(3), typed), { maxLength: 3 }), {
    maxLength: 4,
  });
  let opened = 0;
  const open = (content) => editor.open(`untitled:/${opened++}/tools.json`, content);
  await fc.assert(
    fc.asyncProperty(batches, async (steps) => {
      const document = open(JSON.stringify(catalog, null, 2).replaceAll('\n', '\r\n'));
      for (const batch of steps) {
        await document.diagnostics();
        const end = ({ line, character }, length) => ({ line, character: character + length });
        document.change(
          batch.map(([start, length, text]) => ({ range: { start, end: end(start, length) }, text })),
        );
      }
      expect(await document.diagnostics()).toEqual(await open(document.model.getText()).diagnostics());
    }),
    { numRuns: 60 },
  );
});
