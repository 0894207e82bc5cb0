// The quick version, with the project's own packages. test/interop/action.test.ts installs them, and covers more.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { afterAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { projectRoot, workspace } from '../support/cli.ts';
import { BOT, standIn, TOKEN } from './github.ts';
import { cleanCopy, lendPackages, runAction } from './runner.ts';
import { afterBuild, SERVER } from './support.ts';

const copy = mkdtempSync(join(tmpdir(), 'mcp assay '));
afterAll(() => rmSync(copy, { recursive: true }));

let building;
function built() {
  return (building ??= (async () => {
    lendPackages(cleanCopy(copy));
    const env = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };
    const { status, log } = await runAction(copy, copy, {}, { env, only: (step) => step === 'build' });
    expect(status, log).toBe(0);
  })());
}

async function run(cwd, inputs, options) {
  await built();
  return runAction(copy, cwd, inputs, { only: afterBuild, ...options });
}

test('a failing server is reported everywhere, and never sees the token', async () => {
  const marker = '<!-- mcp-assay:orchard -->';
  const person = { login: 'reader', type: 'User' };
  const comments = Array.from({ length: 230 }, (_, index) => ({
    id: index + 1,
    user: person,
    body: 'Fine.',
  }));
  comments[3].body = `${marker} is what it looks for`;
  Object.assign(comments[4], { user: BOT, body: '<!-- mcp-assay:orchard-2 -->' });
  Object.assign(comments[214], { user: BOT, body: `${marker}\nOld.` });
  const before = structuredClone(comments);
  const api = await standIn({ comments });
  const root = workspace({ '.git/HEAD': '', 'the server/server.mjs': SERVER, 'the server/package.json': {} });
  const inputs = {
    name: 'orchard',
    'working-directory': 'the server',
    command: `node server.mjs twin "$(touch made); two words"`,
    'min-area': 'protocol=10 catalog=100',
    comment: true,
    sarif: true,
    artifact: true,
  };
  const env = {
    GH_TOKEN: 'another',
    CLONE_URL: `https://x:${TOKEN}@127.0.0.1/`,
    ACTIONS_RUNTIME_TOKEN: 'a',
    KEPT: 'yes',
  };
  const { status, log, outputs, summary, artifacts } = await run(root, inputs, { api, env });

  expect(status, log).toBe(1);
  expect(outputs).toMatchObject({
    passed: 'false',
    'exit-code': '1',
    readiness: expect.stringMatching(/^\d+$/),
  });
  expect(log).toMatch(/^::error title=duplicate-tool-name,file=the server\/package\.json,line=1::/m);
  expect(summary).toContain('duplicate-tool-name');
  expect(readFileSync(outputs.junit, 'utf8')).toContain('catalog floor');
  expect(artifacts).toEqual({ 'mcp-assay-orchard': outputs.reports });

  const { body } = comments[214];
  expect(comments).toEqual(before.with(214, { ...before[214], body }));
  expect(body).toContain(`${marker}\n### MCP Assay: orchard failed`);
  expect(body.split('\n').length).toBeLessThan(40);
  expect(api.uploads).toMatchObject([
    { ref: 'refs/pull/7/merge', sarif: JSON.parse(readFileSync(outputs.sarif, 'utf8')) },
  ]);

  const seen = JSON.parse(readFileSync(join(root, 'the server/seen.json'), 'utf8'));
  expect(seen.args).toEqual(['twin', '$(touch made); two words']);
  expect(globSync('**/made', { cwd: root })).toEqual([]);
  expect(seen.env.KEPT).toBe('yes');
  expect(Object.keys(seen.env).filter((name) => /TOKEN|^INPUT_|CLONE_URL|GITHUB_OUTPUT/.test(name))).toEqual(
    [],
  );
  expect(JSON.stringify(seen) + log).not.toContain(TOKEN);
});

test('a read-only token only warns', async () => {
  const api = await standIn({ readOnly: true });
  const inputs = { command: '["node", "server.mjs"]', comment: true, sarif: true };
  const { status, log, outputs } = await run(workspace({ 'server.mjs': SERVER }), inputs, { api });
  expect([status, outputs.passed], log).toEqual([0, 'true']);
  expect(log).toMatch(/^::warning::The comment was not posted.*pull-requests: write/m);
  expect(log).toMatch(/^::warning::SARIF was not uploaded.*security-events: write/m);
});

test('an input that would do nothing is refused before the server starts', async () => {
  const root = workspace({ 'server.mjs': SERVER });
  const { status, log, outputs } = await run(root, { command: 'node server.mjs', 'max-readiness-drop': 3 });
  expect([status, outputs['exit-code'], existsSync(join(root, 'seen.json'))]).toEqual([2, '2', false]);
  expect(log).toContain('::error::The input "max-readiness-drop" needs "against".');
});

const ACTIONS = ['action.yml', 'actions/corpus/action.yml'];
const read = (file) => readFileSync(join(projectRoot, file), 'utf8');

test.each(ACTIONS)('in %s every input reaches a step, and none a script', (file) => {
  const { inputs, runs } = parse(read(file));
  expect(runs.steps.filter(({ run: script }) => script?.includes('${{'))).toEqual([]);
  for (const name of Object.keys(inputs)) {
    const variable = `INPUT_${name.toUpperCase().replaceAll('-', '_')}`;
    expect(runs.steps.map(({ env }) => env?.[variable])).toContain(`\${{ inputs.${name} }}`);
  }
});

test("others' actions are pinned to commits", () => {
  const files = [...ACTIONS, ...globSync('examples/workflows/*.yml', { cwd: projectRoot })];
  const used = files.flatMap((file) =>
    [...read(file).matchAll(/uses: ([^.\s]\S*)/g)].map(([, name]) => name),
  );
  expect(used.length).toBeGreaterThan(0);
  expect(used.filter((name) => !/@[0-9a-f]{40}$/.test(name))).toEqual([]);
});

test('the docs name every input and output', () => {
  const names = ACTIONS.map((file) => parse(read(file))).flatMap(({ inputs, outputs }) =>
    Object.keys({ ...inputs, ...outputs }),
  );
  expect(names.filter((name) => !read('docs/ci.md').includes(`\`${name}\``))).toEqual([]);
});
