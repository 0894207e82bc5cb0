import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot, runCli, workspace } from '../support/cli.ts';
import { claudeCode, imported, importIn, jsonl, STORY } from './support.ts';

const sessions = (steps, times = 3) =>
  Object.fromEntries(
    Array.from({ length: times }, (_, index) => [
      `logs/${index}.jsonl`,
      jsonl(claudeCode(steps, `s${index}`)),
    ]),
  );
const rulesOf = ({ report }) => report.findings.map(({ rule, tool }) => `${tool} ${rule}`);
const failing = ['close_issue', { id: 'A-7' }, 'Locked', true];

test.each([
  [
    STORY,
    [
      'find_issues often-fails',
      'find_issues given-up-for-sibling',
      'find_issues often-empty',
      'get_job often-polled',
    ],
  ],
  [
    [failing, failing],
    ['close_issue often-fails', 'close_issue retried-in-vain'],
  ],
  [[failing, ['unlock', {}, 'Open'], ['close_issue', {}, 'Closed']], ['close_issue often-fails']],
  [
    [
      ['delete_issue', {}, '{}'],
      ['Bash', {}, 'Exit code 1', true],
    ],
    [],
  ],
])('findings need a pattern, and not one event (%#)', async (steps, expected) => {
  expect(rulesOf(await imported(sessions(steps)))).toEqual(expected);
  expect(rulesOf(await imported(sessions(steps, 1)))).toEqual([]);
});

test('the configuration can silence a finding or make it gate', async () => {
  const config = {
    rules: { 'often-fails': 'error' },
    suppressions: [{ rule: 'retried-in-vain', reason: 'Known' }],
  };
  const result = await imported(
    { ...sessions([failing, failing]), 'mcp-assay.json': config },
    { files: ['logs'] },
  );
  expect(result).toMatchObject({ exitCode: 1, report: { suppressed: 1, findings: [{ severity: 'error' }] } });
});

test('no secret reaches the report or a trace, and ordinary values stay', async () => {
  const steps = [
    [
      'log_in',
      { password: 'hunter2-extra', pin_secret: '91', key: 'PROJ-123' },
      'Bad login for hunter2-extra',
      true,
    ],
    [
      'get_config',
      {},
      '{"api_key": "k-7781-abc", "next_page_token": "page-0002", "db": "postgres://u:pw-99-zz@h/x"}',
    ],
    ['ping', { note: 'with k-7781-abc' }, 'ok'],
    ['Bash', { command: 'env' }, `GITHUB_TOKEN=abc123def456\nghp_${'a'.repeat(36)}\ntoken: string`],
  ];
  const request = 'Log in, my password is letmein42.';
  const { root, report } = await imported(
    { 'a.jsonl': jsonl(claudeCode(steps, 's', request)) },
    { allTraces: true },
  );
  const folder = join(root, '.mcp-assay/imports');
  const written =
    JSON.stringify(report) + readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  expect(written).not.toMatch(/hunter2|"91"|k-7781|pw-99|abc123def|ghp_a|letmein/);
  for (const kept of ['PROJ-123', 'page-0002', 'token: string']) expect(written).toContain(kept);
});

test('a second import says the same and adds no file, and an unwritable folder costs only the traces', async () => {
  const first = await imported(sessions(STORY));
  const saved = readdirSync(join(first.root, '.mcp-assay/imports'));
  expect((await importIn(first.root, { files: ['logs/*.jsonl', 'logs'] })).report).toEqual(first.report);
  expect(readdirSync(join(first.root, '.mcp-assay/imports'))).toEqual(saved);
  const blocked = await imported({ ...sessions(STORY), '.mcp-assay': 'a file' });
  expect(blocked.tool('get_job')).toMatchObject({ calls: 6, examples: [] });
  expect(blocked.events.filter(({ type }) => type === 'note')).toHaveLength(1);
});

test.each([
  [{ files: ['gone.jsonl'] }, /gone\.jsonl: there is no such file/],
  [{ files: ['other.json'] }, /other\.json: it holds no transcript/],
  [{ files: [] }, /Name the transcripts/],
  [{ servers: ['github'] }, /no tool call in 3 transcripts to the server github/],
])('an import that measured nothing is bad input (%#)', async (request, message) => {
  const result = await imported({ ...sessions(STORY), 'other.json': {} }, request);
  expect(result).toMatchObject({ exitCode: 2, error: expect.stringMatching(message) });
});

test('after a check, the command puts findings on the source', async () => {
  const sdk = join(projectRoot, 'node_modules/@modelcontextprotocol/sdk/dist/esm/server');
  const cwd = workspace({
    ...sessions([...STORY.slice(0, 3), ['Read', {}, 'text']]),
    'server.mjs': `import { McpServer } from '${sdk}/mcp.js';
import { StdioServerTransport } from '${sdk}/stdio.js';
const server = new McpServer({ name: 'issues', version: '1' });
server.registerTool('find_issues', {
  description: 'Finds issues by their words.' }, () => ({ content: [] }));
server.registerTool('list_issues', { description: 'Lists all issues.' }, () => ({ content: [] }));
await server.connect(new StdioServerTransport());`,
  });
  await runCli(['lint', '--', process.execPath, 'server.mjs'], { cwd });
  const { status, stdout } = await runCli(['import', 'logs'], { cwd });
  expect(status).toBe(0);
  expect(stdout).toMatch(/find_issues +6 +3 +3 +3 +0 +26 \/ 26 +list_issues \(3\)/);
  expect(stdout).toMatch(/often-fails[^]*server\.mjs:4:[^]*given-up-for-sibling[^]*server\.mjs:5:/);
  expect(stdout).toContain('12 calls of 3 tools in 3 conversations, from 3 files (Claude Code).');
});
