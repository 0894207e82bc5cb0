import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixSources } from '../../server/src/jobs/fix-sources.ts';
import { lintCatalog } from '../../server/src/lint/engine.ts';
import { server, string, tool } from './support.ts';

async function fixed(rule, file, code, tools) {
  const { root, place } = server({ [file]: code }, tools);
  const findings = lintCatalog({ tools }).filter((finding) => finding.rule === rule);
  expect(findings).not.toEqual([]);
  const result = await fixSources(root, await place(findings));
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
