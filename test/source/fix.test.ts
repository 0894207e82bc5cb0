import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pickerFor } from '../../server/src/formats/patch-choice.ts';
import { fixSources } from '../../server/src/jobs/fix-sources.ts';
import { lintCatalog } from '../../server/src/lint/engine.ts';
import { runCli, workspace } from '../support/cli.ts';
import { server, string, tool } from './support.ts';

async function fixed(rule, file, code, tools) {
  const { root, place } = server({ [file]: code }, tools);
  const findings = lintCatalog({ tools }).filter((finding) => finding.rule === rule);
  expect(findings).not.toEqual([]);
  const result = await fixSources(root, await place(findings), pickerFor({ fix: true }));
  return { left: result.findings.length, text: readFileSync(join(root, file), 'utf8') };
}

test('one edit of a shared literal mends the finding of each tool that uses it', async () => {
  const code = (text) => `const id = z.string().describe('${text}');
server.tool('get', 'Get.', { id }, get);
server.tool('put', 'Put.', { id }, put);`;
  const id = string('An\u200B id.');
  const tools = [tool('get', 'Get.', { id }), tool('put', 'Put.', { id })];
  expect(await fixed('invisible-characters', 'a.ts', code('An\\u200B id.'), tools)).toEqual({
    left: 0,
    text: code('An id.'),
  });
});

test('a docstring is not pulled out of its function to spare the margin', async () => {
  const doc = '\n        Ping a host.\n        It waits.\n        Then it ends.\n        ';
  const code = `def register(mcp):\n    @mcp.tool()\n    def ping():\n        """${doc}"""\n`;
  expect(await fixed('indented-description', 'a.py', code, [tool('ping', doc)])).toEqual({
    left: 1,
    text: code,
  });
});

test.each([
  ['indented-description', 'Run a query like this\n        SELECT 1\n        FROM a\n        LIMIT 1', {}],
  ['invisible-characters', 'Add a card.', { card: { type: 'object', default: { title: 'a\u200Bb' } } }],
])('%s has no safe patch where the meaning may change', (rule, description, properties) => {
  const found = lintCatalog({ tools: [tool('run', description, properties)] }).find(
    (each) => each.rule === rule,
  );
  expect(found?.patches?.map(({ safety }) => safety)).toEqual(['review']);
});

test('--apply takes the reviewed patches of one rule into the source, but none that needs words', async () => {
  const code = (printer) => `import { createInterface } from 'node:readline';
${printer}('The server is starting');
const tools = [{ name: 'peel', inputSchema: { type: 'object', properties: {} } }];
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const hello = { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo: { name: 'a', version: '1' } };
  const result = { initialize: hello, 'tools/list': { tools }, ping: {} }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'Not found' } };
  if (id !== undefined) process.stdout.write(JSON.stringify({ jsonrpc: '2.0', id, ...answer }) + '\\n');
}`;
  const cwd = workspace({ 'a.mjs': code('console.log') });
  const check = (...flags) => runCli(['check', ...flags, '--', process.execPath, 'a.mjs'], { cwd });
  const [misspelt, shown] = await Promise.all([check('--apply', 'stdout-nose'), check('--fix')]);
  expect(misspelt).toMatchObject({ status: 2, stderr: expect.stringContaining('"stdout-noise"') });
  expect(shown.stdout).toMatch(/- console\.log\n *\+ console\.error\n[^]*--apply stdout-noise/);
  const applied = await check('--apply', 'stdout-noise', '--apply', 'missing-tool-description');
  expect(applied).toMatchObject({ status: 0, stdout: expect.stringContaining('1 fixed') });
  expect(applied.stderr).toContain('Not patched: 1 finding.');
  expect(readFileSync(join(cwd, 'a.mjs'), 'utf8')).toBe(code('console.error'));
});
