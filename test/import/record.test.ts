import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, test } from 'vitest';
import { JobEvent } from '../../server/src/formats/events.ts';
import { membersOf } from '../../server/src/mcp/process-tree.ts';
import { cliPath, projectRoot, workspace } from '../support/cli.ts';
import { claudeCode, importIn, jsonl } from './support.ts';

const node = (script) => [process.execPath, '-e', script];
const ECHO = node(
  `process.stdin.pipe(process.stdout); process.stdin.pipe(process.stderr); process.exitCode = 7`,
);

function proxy(command, { cwd = workspace(), options = [], before = [] } = {}) {
  const [program, ...args] = [...before, process.execPath, cliPath, 'record', ...options, '--', ...command];
  const child = spawn(program, args, { cwd });
  const exchange = async (input) => {
    child.stdin.end(input);
    const [stdout, stderr, [code, signal]] = await Promise.all([
      buffer(child.stdout),
      buffer(child.stderr),
      once(child, 'close'),
    ]);
    return { stdout, stderr, code, signal };
  };
  return { child, cwd, exchange };
}

function recorded(root) {
  const folder = join(root, '.mcp-assay/recordings');
  return readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('');
}

test("a real client's calls are recorded in the server's project, without secrets, and imported", async () => {
  const everything = join(projectRoot, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
  const root = workspace({ 'mcp-assay.json': {}, 'src/server.mjs': `import '${everything}';` });
  const client = new Client({ name: 'host', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [cliPath, 'record', '--name', 'tracker', '--', process.execPath, join(root, 'src/server.mjs')],
      cwd: workspace(),
      env: { SERVICE_TOKEN: 'from-the-env-1' },
      stderr: 'ignore',
    }),
  );
  const echo = {
    name: 'echo',
    arguments: { message: 'héllo argument-42', password: 'argument-42', api_key: 'x' },
  };
  expect((await client.callTool(echo)).content[0].text).toContain('héllo argument-42');
  await client.callTool(echo);
  await client.callTool({ name: 'get-sum', arguments: { a: 'one' } });
  expect((await client.callTool({ name: 'get-env' })).content[0].text).toContain('from-the-env-1');
  const transcript = claudeCode([['get-sum', { a: 1, b: 2 }, '3']]);
  const _meta = { 'claudecode/toolUseId': transcript[3].message.content[0].id };
  await client.callTool({ name: 'get-sum', arguments: { a: 1, b: 2 }, _meta });
  await client.close();

  const text = recorded(root);
  expect(text).not.toMatch(/argument-42|from-the-env|api_key\\":\\"x/);
  const events = text
    .trim()
    .split('\n')
    .map((line) => JobEvent.parse(JSON.parse(line)));
  expect(events.at(-1)).toMatchObject({ type: 'finished', exit_code: 0 });
  const { tool, report } = await importIn(root, { files: [] });
  expect(report).toMatchObject({ calls: 5, formats: { recording: 1 } });
  expect(tool('echo')).toMatchObject({ server: 'tracker', calls: 2, errors: 0, polls: 1 });
  expect(tool('get-sum')).toMatchObject({ errors: 1, inferred: 0 });
  const both = await importIn(root, {
    files: ['.mcp-assay/recordings', workspace({ 'a.jsonl': jsonl(transcript) })],
  });
  expect(both.report).toMatchObject({ calls: 5, repeated_calls: 1 });
});

test('a call that the server interrupts with a question is one call, and its declared secret is masked', async () => {
  const inputSchema = { type: 'object', properties: { pin: { type: 'string', writeOnly: true } } };
  const results = [
    {
      tools: [{ name: 'pay', inputSchema }],
      _meta: { 'io.modelcontextprotocol/serverInfo': { name: 'bank' } },
    },
    { resultType: 'input_required', requestState: 'asked' },
    { content: [{ type: 'text', text: 'Paid' }] },
  ];
  const { child, cwd, exchange } = proxy(
    node(`require('readline').createInterface(process.stdin).on('line', (line) => {
      const { id } = JSON.parse(line);
      console.log(JSON.stringify({ jsonrpc: '2.0', id, result: ${JSON.stringify(results)}[id] }));
    })`),
  );
  const params = { name: 'pay', arguments: { pin: 'x7q' } };
  const requests = [
    ['tools/list'],
    ['tools/call', params],
    ['tools/call', { ...params, requestState: 'asked' }],
  ];
  for (const [id, [method, given]] of requests.entries()) {
    child.stdin.write(jsonl([{ jsonrpc: '2.0', id, method, params: given }]));
    await once(child.stdout, 'data');
  }
  await exchange();
  expect(recorded(cwd)).not.toContain('x7q');
  expect((await importIn(cwd, { files: [] })).report.tools).toMatchObject([
    { server: 'bank', calls: 1, errors: 0, unknown: 0 },
  ]);
});

test('any bytes pass unchanged to a slow host, with stderr and the exit status', async () => {
  const deep = `{"jsonrpc":"2.0","result":${'['.repeat(50_000)}${']'.repeat(50_000)}}\r\n`;
  const input = Buffer.concat([randomBytes(200_000), Buffer.from(`\n${deep}${'é'.repeat(1_000_000)}`)]);
  const { child, exchange } = proxy(ECHO);
  child.stdin.write(input);
  await sleep(700);
  const { stdout, stderr, code } = await exchange();
  expect([stdout.equals(input), stderr.equals(input), code]).toEqual([true, true, 7]);
});

test.each([
  ['an unwritable folder', { options: ['--root', 'a-file'] }],
  ['a full disk', { before: ['sh', '-c', 'ulimit -f 1; exec "$@"', 'sh'] }],
])('%s costs one line on stderr and nothing else', async (_name, options) => {
  const input = jsonl(Array.from({ length: 50 }, () => ({ jsonrpc: '2.0', method: 'notifications/x' })));
  const { stdout, stderr, code } = await proxy(['cat'], {
    cwd: workspace({ 'a-file': '' }),
    ...options,
  }).exchange(input);
  expect([String(stdout), code]).toEqual([input, 0]);
  expect(String(stderr)).toMatch(/^mcp-assay: Not recording in .*\n$/);
});

test('a command that does not exist ends as in a shell', async () => {
  const { stdout, stderr, code } = await proxy(['no-such-server']).exchange();
  expect([String(stdout), code]).toEqual(['', 127]);
  expect(String(stderr)).toContain('"no-such-server" was not found');
});

test("a closed stdin, a signal and even a kill end a stubborn server's whole tree", async () => {
  const stubborn = ['sh', '-c', 'trap "" TERM; sleep 60 & echo $$; wait'];
  const endings = [
    (child) => child.stdin.end(),
    (child) => child.kill('SIGTERM'),
    (child) => child.kill('SIGKILL'),
  ];
  await Promise.all(
    endings.map(async (end) => {
      const { child } = proxy(stubborn);
      const pid = Number(await once(child.stdout, 'data'));
      expect(membersOf({ pid })).toHaveLength(2);
      end(child);
      expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
      await expect.poll(() => membersOf({ pid }), { timeout: 10_000 }).toEqual([]);
    }),
  );
});

test('a signal reaches the server as it was sent', async () => {
  const { child } = proxy(
    node(`process.on('SIGINT', () => process.exit(42)); console.log(); setInterval(() => {}, 1000)`),
  );
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([42, null]);
});
