import { expect, test } from 'vitest';
import { workspace } from '../support/cli.ts';
import { RICH_CLIENT, startEditor, uriOf } from '../support/lsp.ts';

const RULE = 'root-not-object';
const TEXT = `{
  "tools": [
    {
      "name": "first",
      "inputSchema": { "properties": {} } // kept
    },
    { "name": "second", "description": "Reads the second label.", "inputSchema": { "properties": {} } },
    { "name": "third", "description": "Reads the third label.", "inputSchema": { "type": "array" } }
  ]
}`;

async function edit({ client = RICH_CLIENT, files = {}, name = 'tools.json' } = {}) {
  const root = workspace(files);
  const editor = await startEditor([root], client);
  const document = editor.open(uriOf(root, name), TEXT);
  const actionsOf = async (needle, rule) =>
    (await document.actions(needle)).filter(({ diagnostics }) => diagnostics?.[0].code === rule);
  return { root, editor, document, actionsOf };
}
const editsOf = ({ edit }) => edit.documentChanges.at(-1).edits;
const titled = (actions, words) => actions.find(({ title }) => title.includes(words));

test('a safe patch is the preferred fix, tied to the version; one for review asks first', async () => {
  const { document, actionsOf } = await edit();
  const [review] = await actionsOf('"array"', RULE);
  expect(review.isPreferred).toBe(false);
  expect(review.edit.changeAnnotations[editsOf(review)[0].annotationId].needsConfirmation).toBe(true);

  const [safe] = await actionsOf('"inputSchema"', RULE);
  expect(safe).toMatchObject({ kind: 'quickfix', isPreferred: true });
  expect(safe.edit).toEqual({
    documentChanges: [{ textDocument: { uri: document.model.uri, version: 1 }, edits: [expect.anything()] }],
  });
  document.apply(editsOf(safe));
  expect(document.model.getText()).toBe(TEXT.replace('{} } // kept', '{}, "type": "object" } // kept'));
});

test('where words are needed the cursor goes there, by a snippet or else by a command', async () => {
  const rich = await edit();
  const [snippet] = await rich.actionsOf('"first"', 'missing-tool-description');
  expect(editsOf(snippet)).toMatchObject([{ snippet: { value: '\n"description": "${0}",' } }]);

  const { editor, document, actionsOf } = await edit({ client: { window: RICH_CLIENT.window } });
  const [{ edit: plain, command }] = await actionsOf('"first"', 'missing-tool-description');
  document.apply(plain.changes[document.model.uri]);
  await editor.connection.sendRequest('workspace/executeCommand', command);
  const [{ selection }] = editor.all('window/showDocument');
  expect(document.model.getText().slice(0, document.model.offsetAt(selection.start))).toMatch(
    /\n {6}"description": "$/,
  );
});

test('fixes in many places are resolved on demand, and refused once the text has changed', async () => {
  const { editor, document, actionsOf } = await edit();
  const resolve = (action) => editor.connection.sendRequest('codeAction/resolve', action);
  const alike = titled(await actionsOf('"inputSchema"', RULE), 'in all 2 places');
  const [fixAll, ...others] = await document.actions('{', ['source.fixAll']);
  expect([fixAll.kind, fixAll.edit, others]).toEqual(['source.fixAll.mcp-assay', undefined, []]);
  expect(editsOf(await resolve(alike))).toHaveLength(2);

  document.apply(editsOf(await resolve(fixAll)));
  expect(await document.diagnostics(RULE)).toHaveLength(1);
  expect(document.model.getText()).toContain('"type": "array"');
  await expect(resolve(alike)).rejects.toThrow('has changed');
});

test('an editor that offers nothing gets whole edits, and no action that it cannot carry out', async () => {
  const { document } = await edit({ client: {} });
  const actions = await document.actions('"inputSchema"');
  expect(actions.map(({ kind }) => kind)).toContain('source.fixAll.mcp-assay');
  for (const action of actions) expect(action.edit.changes[document.model.uri]).not.toEqual([]);
});

test('a suppression creates the configuration, and counts once it has a reason', async () => {
  const { root, editor, document, actionsOf } = await edit();
  const suppress = titled(await actionsOf('"inputSchema"', RULE), 'with a reason…');
  const [create] = suppress.edit.documentChanges;
  expect(create.kind).toBe('create');
  expect(decodeURIComponent(create.uri)).toBe(decodeURIComponent(uriOf(root, 'mcp-assay.json')));
  const config = editor.open(create.uri, '');
  config.apply(editsOf(suppress));
  expect(JSON.parse(config.model.getText())).toEqual({
    suppressions: [{ rule: RULE, tool: 'first', at: '/inputSchema', reason: '' }],
  });
  expect(await document.diagnostics(RULE)).toHaveLength(3);

  const again = titled(await actionsOf('"inputSchema"', RULE), 'with a reason…');
  expect(again.command).toEqual(suppress.command);
  config.change([{ range: suppress.command.arguments[0].selection, text: 'A gateway adds it.' }]);
  expect(await document.diagnostics(RULE)).toHaveLength(2);
});

test('a suppression joins the configuration that is there, whose other settings hold meanwhile', async () => {
  const text = `{\n  // Ours.\n  "rules": { "${RULE}": "warning" },\n}\n`;
  const { root, editor, document, actionsOf } = await edit({ files: { 'mcp-assay.json': text } });
  const suppress = titled(await actionsOf('"array"', RULE), 'with a reason…');
  const config = editor.open(uriOf(root, 'mcp-assay.json'), text);
  config.apply(editsOf(suppress));
  expect(config.model.getText()).toMatch(/Ours[^]*"warning" },\n {2}"suppressions": \[\n {4}\{\n {6}"rule"/);
  expect((await document.diagnostics(RULE)).map(({ severity }) => severity)).toEqual([2, 2, 2]);
});

test('a view of the last catalog is never edited, but its rules can be read and suppressed', async () => {
  const { document, actionsOf } = await edit({ name: '.mcp-assay/catalogs/tracker.tools.json' });
  expect((await actionsOf('"inputSchema"', RULE)).map(({ title }) => title)).toEqual([
    expect.stringContaining('with a reason…'),
    `Open the page of ${RULE}`,
  ]);
  expect(await document.actions('{', ['source'])).toEqual([]);
});

test('only an editor with the inspector is offered a draft, and only on a description', async () => {
  const drafts = async ({ document }, needle) =>
    (await document.actions(needle)).filter(({ command }) => command?.command === 'mcpAssay.openPatch');
  expect(await drafts(await edit(), '"first"')).toEqual([]);

  const ours = await edit({ client: { ...RICH_CLIENT, experimental: { commands: ['mcpAssay.openPatch'] } } });
  const topic = { tool: 'first', pointer: '/description', before: '' };
  expect(await drafts(ours, '"first"')).toMatchObject([
    { title: 'Draft a description…', command: { arguments: [{ isCatalog: true, topic }] } },
  ]);
  expect(await drafts(ours, '"array"')).toEqual([]);

  ours.document.replace('Reads the second label.', 'Reads the \u202Esecond label.');
  const [attempt] = await drafts(ours, '\u202E');
  expect(attempt.title).toMatch(/^Try this patch: /);
  expect(attempt.command.arguments[0].topic).toMatchObject({
    tool: 'second',
    offered: 'Reads the second label.',
  });
});
