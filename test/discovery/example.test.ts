import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { projectRoot, runCli, workspace } from '../support/cli.ts';
import { checkCleanly, copyOfServer, serveHttp } from '../support/stock-server.ts';

const FLAWS = [
  'close_issue undescribed-optional-parameter',
  'get_issue unknown-tool-mention',
  'search_issues choices-without-enum',
  'search_issues default-mismatch',
];

const root = copyOfServer('examples/issue-tracker');
const script = join(root, 'dist/index.js');
let report;

beforeAll(async () => {
  symlinkSync(join(projectRoot, 'node_modules'), join(root, 'node_modules'), 'junction');
  report = await checkCleanly(root);
});

async function signIn(env) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [script], env }));
  onTestFinished(() => client.close());
  return async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
}

test('check builds the example and finds its flaws, none of them an error', () => {
  expect(report.findings.map(({ tool, rule }) => `${tool} ${rule}`)).toEqual(
    expect.arrayContaining([...FLAWS, 'search_issues empty-result-as-error']),
  );
});

test('in tools.json each flaw has a quick fix', async () => {
  const { findings } = (await runCli(['lint', 'tools.json', '--format', 'json'], { cwd: root })).json();
  const fixable = findings.filter(({ patches }) => patches?.[0]?.edits.length > 0);
  expect(fixable.map(({ tool, rule }) => `${tool} ${rule}`).sort()).toEqual(FLAWS);
});

test('tools.json is what the server lists', async () => {
  const { json } = await runCli(['snapshot', '--', process.execPath, script]);
  expect(JSON.parse(readFileSync(join(root, 'tools.json'), 'utf8')).tools).toEqual(json().tools);
});

test('it serves the same tools over HTTP', async () => {
  const url = await serveHttp([process.execPath, script], root);
  expect((await checkCleanly(workspace(), '--url', url)).tools).toBe(report.tools);
});

test('each user has their own rights, and changes last in the database file', async () => {
  const TRACKER_DB = join(workspace(), 'db.json');
  const [a, guest] = await Promise.all(
    ['a', 'guest'].map((user) => signIn({ TRACKER_USER: user, TRACKER_DB })),
  );
  expect(JSON.parse(await a('search_issues', { query: 'csv export' })).issues.map(({ id }) => id)).toEqual([
    'A-3',
    'A-7',
  ]);
  expect(await a('get_issue', { id: 'B-2' })).toContain('Orion');
  expect(await a('close_issue', { id: 'B-2' })).toContain('may not edit');
  expect(await guest('get_issue', { id: 'B-2' })).toContain('No issue has that id');
  expect(await guest('label_issue', { id: 'A-7', label: 'bug' })).toContain('may not edit');

  await a('close_issue', { id: 'A-7' });
  const later = await signIn({ TRACKER_DB });
  expect(JSON.parse(await later('get_issue', { id: 'A-7' })).status).toBe('closed');
});
