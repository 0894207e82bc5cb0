// Both actions from a clean copy, which installs its own packages, and actionlint on the workflows.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { BOT, standIn } from '../action/github.ts';
import { cleanCopy, runAction } from '../action/runner.ts';
import { afterBuild, SERVER } from '../action/support.ts';
import { collect, orchard, replay, targetsOf } from '../corpus/support.ts';
import { isRunning } from '../mcp/support.ts';
import { projectRoot, runCli, workspace } from '../support/cli.ts';
import { copyOfServer } from '../support/stock-server.ts';

const ACTIONLINT = 'actionlint=1.7.12';
const CHECKOUT = '.github/mcp-assay';

vi.setConfig({ testTimeout: 600_000 });

// Where the workflows put it: inside the repository, which must not take its examples for its own.
const tracker = copyOfServer('examples/issue-tracker');
const action = cleanCopy(join(tracker, CHECKOUT));
const read = (...path) => readFileSync(join(...path), 'utf8');

let building;
function built() {
  return (building ??= (async () => {
    // npm needs this machine's settings to find its registry.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(
        ([name]) => !/^(GITHUB_|RUNNER_|npm_config_(local_)?prefix)/.test(name),
      ),
    );
    const { status, log } = await runAction(
      join(action, 'actions/corpus'),
      tracker,
      {},
      { env, only: (step) => step === 'build' },
    );
    expect(status, log).toBe(0);
    // The example's packages are among the project's.
    symlinkSync(join(projectRoot, 'node_modules'), join(tracker, 'node_modules'));
  })());
}

async function run(cwd, inputs, { path = action, ...options } = {}) {
  await built();
  return runAction(path, cwd, inputs, { only: afterBuild, ...options });
}

const workflow = (name) => parse(read(projectRoot, 'examples/workflows', name));
const inputsOf = ({ steps }) => steps.find(({ uses }) => uses?.startsWith(`./${CHECKOUT}`)).with;

test('the pull-request workflow passes on a baseline, and fails on a narrowed schema in the same comment', async () => {
  await built();
  expect((await runCli(['baseline', 'init'], { cwd: tracker })).status).toBe(0);
  const api = await standIn();
  const inputs = inputsOf(workflow('pull-request.yml').jobs.assay);
  const green = await run(tracker, { ...inputs, 'min-readiness': 10 }, { api, only: () => true });
  expect(green.status, green.log).toBe(0);
  expect(api.comments).toMatchObject([{ body: expect.stringContaining('issue-tracker passed') }]);
  expect(api.comments[0].body).toContain('**Patches**');
  const places = api.uploads[0].sarif.runs[0].results.map(
    ({ locations }) => locations[0].physicalLocation.artifactLocation.uri,
  );
  expect(places).toContain('src/tools/read.ts');
  expect(places.filter((place) => place.startsWith(CHECKOUT))).toEqual([]);

  const file = join(tracker, 'src/tools/write.ts');
  const source = read(file);
  writeFileSync(file, source.replace('z.string()', 'z.string().max(2)'));
  const red = await run(tracker, inputs, { api });
  writeFileSync(file, source);
  expect(red.status, red.log).toBe(1);
  expect(api.comments).toMatchObject([{ body: expect.stringContaining('issue-tracker failed') }]);
  expect(api.comments[0].body).toMatch(/\*\*breaking\*\* label_issue.*maxLength/);
  const [first, second] = api.uploads.map(({ sarif }) => sarif.runs[0].automationDetails.id);
  expect(second).toBe(first);
});

test('the matrix workflow merges to the unsharded run, and a lost shard does not pass', async () => {
  const { shard, merge } = workflow('shards.yml').jobs;
  const replayed = { ...inputsOf(shard), mode: 'replay', repeat: '', 'max-cost': '' };
  const whole = await run(tracker, { ...replayed, shard: '', probe: false });
  const names = [];
  for (const share of ['1/2', '2/2']) {
    const [[name, folder]] = Object.entries((await run(tracker, { ...replayed, shard: share })).artifacts);
    cpSync(folder, join(tracker, 'shards', name), { recursive: true });
    names.push(name);
  }
  const { pattern } = merge.steps.find(({ uses }) => uses.includes('download-artifact')).with;
  expect(
    globSync(pattern, { cwd: join(tracker, 'shards'), onlyDirectories: true, expandDirectories: false }),
  ).toHaveLength(2);

  const merged = await run(tracker, { ...inputsOf(merge), gate: '--fresh' });
  const verdicts = ({ outputs }) =>
    JSON.parse(read(outputs.reports, 'run.json')).trials.map(({ case_id, outcome }) => [case_id, outcome]);
  expect(merged.status, merged.log).toBe(whole.status);
  expect(verdicts(merged).length).toBeGreaterThan(5);
  expect(verdicts(merged)).toEqual(verdicts(whole));
  expect(existsSync(join(merged.outputs.reports, 'gate.json'))).toBe(true);

  rmSync(join(tracker, 'shards', names[0]), { recursive: true });
  const short = await run(tracker, inputsOf(merge));
  expect(short.status).not.toBe(0);
  expect(JSON.parse(read(short.outputs.reports, 'run.json')).status).toBe('incomplete');
});

test("GitLab's scripts write the JUnit files that it is told to read", async () => {
  await built();
  const { baseline, shard, merge } = workflow('gitlab-ci.yml');
  const script = (job, variables) =>
    spawnSync('bash', ['-ec', job.script.join('\n')], {
      cwd: tracker,
      env: { ...process.env, ASSAY: action, ...variables },
    });
  for (const index of ['1', '2']) script(shard, { CI_NODE_INDEX: index, CI_NODE_TOTAL: '2' });
  await runCli(['baseline', 'init'], { cwd: tracker });
  for (const job of [baseline, merge]) {
    const { status, stderr } = script(job);
    expect([0, 1], String(stderr)).toContain(status);
    expect(read(tracker, job.artifacts.reports.junit)).toContain('<testcase');
    rmSync(join(tracker, job.artifacts.reports.junit));
  }
});

test('a saved report gates a removed tool; two servers keep two comments; a rejected SARIF file warns', async () => {
  const root = workspace({ 'server.mjs': SERVER });
  const api = await standIn({ sarifErrors: ['It is too large.'] });
  const first = await run(
    root,
    { command: 'node server.mjs get_unflagged', comment: true, sarif: true },
    { api },
  );
  expect(first.log).toContain('::warning::SARIF was not uploaded: It is too large.');
  cpSync(join(first.outputs.reports, 'probe.json'), join(root, '-old.json'));
  const second = await run(
    root,
    { command: 'node server.mjs', against: '-old.json', comment: true },
    { api },
  );
  expect([second.status, second.outputs['diff-exit-code']], second.log).toEqual([1, '1']);
  expect(api.comments).toHaveLength(2);
  expect(api.comments[1].body).toContain('get_unflagged');
});

test.each([
  [3, 'incomplete', { command: 'node -e "console.error(`::error::last words`)"' }],
  [2, 'invalid', { command: 'node server.mjs', cases: 'missing.cases.json' }],
])('exit %i is told in the comment, and closes no alert', async (code, word, inputs) => {
  const api = await standIn();
  const { status, log } = await run(
    workspace({ 'server.mjs': SERVER }),
    { ...inputs, comment: true, sarif: true },
    { api },
  );
  expect(status, log).toBe(code);
  expect(api.comments[0].body.split('\n')[1]).toContain(word);
  expect(api.comments[0].body).not.toContain('last words');
  expect(log).not.toMatch(/^\s*::error::last words/m);
  expect(api.uploads).toEqual([]);
});

test('an accepted failure passes with the baseline alone, and a push gets no comment', async () => {
  const cwd = workspace({ 'server.mjs': SERVER });
  await runCli(['baseline', 'init', '--', 'node', 'server.mjs', 'twin'], { cwd });
  const api = await standIn();
  const inputs = { command: 'node server.mjs twin', 'min-readiness': 10, comment: true };
  const accepted = await run(cwd, { ...inputs, baseline: true }, { api, event: {} });
  expect(accepted.status, accepted.log).toBe(0);
  expect(api.comments).toEqual([]);
  expect((await run(cwd, { ...inputs, baseline: true, 'min-readiness': 100 }, { api })).status).toBe(1);
  expect((await run(cwd, inputs, { api })).status).toBe(1);
});

test("with a personal token, the comment that is edited is that user's", async () => {
  const user = { login: 'release-account', type: 'User' };
  const body = '<!-- mcp-assay:orchard -->';
  const api = await standIn({
    user,
    comments: [
      { id: 1, user: BOT, body },
      { id: 2, user, body },
    ],
  });
  await run(
    workspace({ 'server.mjs': SERVER }),
    { name: 'orchard', command: 'node server.mjs', comment: true },
    { api },
  );
  expect(api.comments).toMatchObject([{ body }, { body: expect.stringContaining('orchard passed') }]);
});

test('a cancelled job ends the server', async () => {
  const root = workspace({
    'server.mjs': `${SERVER.split('process.argv[1]')[0]}setInterval(() => {}, 1000);`,
  });
  let step;
  const running = run(root, { command: 'node server.mjs' }, { onStep: (_, child) => (step = child) });
  const { pid } = await vi.waitFor(() => JSON.parse(read(root, 'seen.json')), { timeout: 300_000 });
  step.kill('SIGINT');
  expect((await running).status).toBe(130);
  expect(isRunning(pid)).toBe(false);
});

test('the corpus action shows only counts and verdicts', async () => {
  const root = workspace({ 'targets.json': targetsOf(orchard('private-name')) });
  await collect(root);
  await replay(root);
  const check = () =>
    run(root, inputsOf(workflow('corpus.yml').jobs.evidence), { path: join(action, 'actions/corpus') });
  const intact = await check();
  expect(intact.outputs).toEqual({
    'evidence-valid': 'true',
    passed: 'true',
    'exit-code': '0',
    observations: '1',
    population: '1',
  });
  rmSync(join(root, 'evidence/reports/private-name.json'));
  const broken = await check();
  expect(broken.outputs).toEqual({
    'evidence-valid': 'false',
    passed: 'false',
    'exit-code': '2',
    observations: '',
    population: '',
  });
  expect([intact.status, broken.status]).toEqual([0, 2]);
  expect(broken.summary).toContain('not valid');
  expect(JSON.stringify([intact, broken])).not.toMatch(/private-name|\.json/);
});

test("actionlint passes the workflows and the actions' steps, and knows the actions' inputs", () => {
  const prefix = process.env.ACTIONLINT_PREFIX ?? join(homedir(), '.cache/mcp-assay/actionlint');
  const install = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', ACTIONLINT];
  // micromamba replaces whatever is at the prefix.
  if (!existsSync(prefix)) spawnSync('micromamba', install, { stdio: 'inherit' });
  const program = join(prefix, 'bin/actionlint');
  expect(existsSync(program), `Install actionlint: micromamba ${install.join(' ')}`).toBe(true);

  const files = { '.git/HEAD': '' };
  for (const name of ['pull-request.yml', 'shards.yml', 'corpus.yml'])
    files[`.github/workflows/${name}`] = read(projectRoot, 'examples/workflows', name);
  for (const [index, file] of ['action.yml', 'actions/corpus/action.yml'].entries()) {
    files[`${CHECKOUT}/${file}`] = read(projectRoot, file);
    // actionlint reads no action's steps, so they are given to it as a workflow's.
    const { inputs, outputs, runs } = parse(read(projectRoot, file));
    const each = (record, change) =>
      Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
    files[`.github/workflows/steps-${index}.yml`] = stringify({
      on: { workflow_call: { inputs: each(inputs, () => ({ type: 'string' })) } },
      jobs: {
        steps: {
          'runs-on': 'ubuntu-latest',
          outputs: each(outputs, ({ value }) => value),
          steps: runs.steps,
        },
      },
    });
  }
  const cwd = workspace(files);
  const lint = () => spawnSync(program, ['-oneline'], { cwd, encoding: 'utf8' });
  expect(lint()).toMatchObject({ status: 0, stdout: '', stderr: '' });
  const misspelt = '.github/workflows/pull-request.yml';
  writeFileSync(join(cwd, misspelt), files[misspelt].replace('sarif: true', 'serif: true'));
  expect(lint().stdout).toContain('input "serif" is not defined');
});
