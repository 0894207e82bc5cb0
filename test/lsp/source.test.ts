import { expect, test } from 'vitest';
import { runCli, workspace } from '../support/cli.ts';
import { RICH_CLIENT, startEditor, uriOf } from '../support/lsp.ts';

const RULE = 'invisible-characters';
const SERVER = `import { createInterface } from 'node:readline';

const tools = [
  {
    name: 'list_labels',
    description: 'Lists the labels that issues can carry.',
    inputSchema: { type: 'object', properties: {} },
  },
];
const results = {
  initialize: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'labels', version: '1' } },
  'tools/list': { tools },
};
createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});
`;

test('once a server has been checked, a description is linted and mended in its source as it is typed', async () => {
  const root = workspace({ 'server.mjs': SERVER });
  const editor = await startEditor([root], {
    ...RICH_CLIENT,
    experimental: { commands: ['mcpAssay.openPatch'] },
  });
  const document = editor.open(uriOf(root, 'server.mjs'), SERVER, 'javascript');
  document.replace('the labels', 'the \u202Elabels');
  expect(await document.diagnostics()).toEqual([]);

  await runCli(['lint', '--', process.execPath, 'server.mjs'], { cwd: root });
  await editor.connection.sendNotification('mcpAssay/catalogChanged');
  expect(await document.diagnostics(RULE)).toMatchObject([{ range: { start: { line: 5 } } }]);

  const declared = () => editor.connection.sendRequest('mcpAssay/declaredTools', { uri: document.model.uri });
  expect(await declared()).toMatchObject([{ name: 'list_labels', location: { line: 5 } }]);
  document.replace('const tools', '// Above\nconst tools');
  expect(await declared()).toMatchObject([{ location: { line: 6 } }]);
  document.replace('// Above\n', '');

  const [fix, ...others] = await document.actions('\u202E');
  expect(others.find(({ title }) => title === 'Draft a description…').command.arguments).toMatchObject([
    {
      isCatalog: false,
      topic: { tool: 'list_labels', before: 'Lists the \u202Elabels that issues can carry.' },
    },
  ]);
  document.apply(fix.edit.documentChanges[0].edits);
  expect(document.model.getText()).toBe(SERVER);
  expect(await document.diagnostics(RULE)).toEqual([]);
});
