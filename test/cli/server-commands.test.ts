import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { handlerFor } from '../mcp/fixtures/sdk-server.mjs';
import { isRunning, rawServer, sdkServer, serve } from '../mcp/support.ts';
import { projectRoot, runCli, startCli, workspace } from '../support/cli.ts';

const reference = (name, ...args) => [
  process.execPath,
  join(projectRoot, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
  ...args,
];
const pidsIn = (cwd) => readFileSync(join(cwd, 'pids'), 'utf8').trim().split('\n').map(Number);
const patiently = { timeout: 30_000 };

describe('check', () => {
  test.each([
    ['everything', 13],
    ['memory', 9],
    ['filesystem', 14],
  ])('passes server-%s', async (name, tools) => {
    const cwd = workspace();
    const command = reference(name, ...(name === 'filesystem' ? [cwd] : []));
    const run = await runCli(['check', '--format', 'json', '--', ...command], {
      cwd,
      env: { MEMORY_FILE_PATH: join(cwd, 'memory.jsonl') },
    });
    expect(run.json()).toMatchObject({ format: 'mcp-assay.findings/1', tools });
    expect(run.json().findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    expect(run.status).toBe(0);
  });

  test('passes a server that speaks only the stateless revision', async () => {
    const run = await runCli(['check', '--format', 'json', '--', ...sdkServer('modern')]);
    expect(run.json()).toMatchObject({ tools: 1, server: { protocol: '2026-07-28' } });
    expect(run.status).toBe(0);
  });

  test.each(['legacy', 'modern'])('reaches a %s server over HTTP', async (era) => {
    const origin = await serve(handlerFor(era, 'events'));
    const run = await runCli(['check', '--format', 'json', '--url', `${origin}/mcp`]);
    expect(run.json()).toMatchObject({ tools: 1, server: { transport: 'http' } });
    expect(run.status).toBe(0);
  });

  test('exits 1 on an error finding, which names its tool and place', async () => {
    const run = await runCli(['check', '--format', 'json', '--', ...rawServer('typeless')]);
    expect(run.json().findings).toContainEqual(
      expect.objectContaining({
        severity: 'error',
        tool: 'gauge_0',
        pointer: '/tools/0/inputSchema',
        location: expect.objectContaining({ line: expect.any(Number) }),
      }),
    );
    expect(run.status).toBe(1);
  });

  test.each([
    ['throw=GAUGE_URL is not set', 'start', 'GAUGE_URL is not set'],
    ['dies-listing', 'listing', 'the gauge table is missing'],
  ])('exits 3 for %s, and still prints its finding', async (habit, step, lastWords) => {
    const run = await runCli(['check', '--format', 'json', '--', ...rawServer(habit)]);
    expect(run.json().findings).toEqual([
      expect.objectContaining({
        rule: 'start-failed',
        cause: step,
        message: expect.stringContaining(lastWords),
      }),
    ]);
    expect(run.status).toBe(3);
  });

  test('keeps a trace, in a folder that git ignores', async () => {
    const cwd = workspace();
    await runCli(['check', '--', ...rawServer()], { cwd });
    const [name] = readdirSync(join(cwd, '.mcp-assay/traces'));
    const events = readFileSync(join(cwd, '.mcp-assay/traces', name), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(events[0]).toMatchObject({ seq: 1, type: 'started', format: 'mcp-assay.trace/1' });
    expect(events).toContainEqual(
      expect.objectContaining({ type: 'frame', kind: 'result', label: 'tools/list' }),
    );
    expect(events.at(-1).type).toBe('finished');
    expect(readFileSync(join(cwd, '.mcp-assay/.gitignore'), 'utf8')).toBe('*\n');
  });

  test('a secret that the server echoes reaches no output and no file', async () => {
    const secret = 'gk-live "7f3a/9c1e"-5d2b8';
    const cwd = workspace();
    const run = await runCli(
      ['check', '--verbose', '--format', 'json', '--', ...rawServer('leak=GAUGE_API_KEY')],
      { cwd, env: { GAUGE_API_KEY: secret } },
    );
    const stored = readdirSync(cwd, { recursive: true })
      .filter((name) => /\.jsonl?$/.test(name))
      .map((name) => readFileSync(join(cwd, name), 'utf8'));
    expect(stored).toHaveLength(2);
    expect(run.stderr).toContain('connecting with [secret]');
    expect([run.stdout, run.stderr, ...stored].join()).not.toContain('9c1e');
  });
});

describe('a declared build', () => {
  const declare = (script) => {
    const [command, ...args] = rawServer();
    return workspace({
      'mcp-assay.json': { servers: { gauges: { command, args, build: [process.execPath, '-e', script] } } },
    });
  };

  test('runs before the server starts', async () => {
    const cwd = declare("require('fs').writeFileSync('built', '')");
    expect((await runCli(['lint'], { cwd })).status).toBe(0);
    expect(existsSync(join(cwd, 'built'))).toBe(true);
  });

  test('that fails is the finding', async () => {
    const cwd = declare("console.log('gauge.ts(3,1): error TS2304: no such name'); process.exit(2)");
    const run = await runCli(['lint', '--format', 'json'], { cwd });
    expect(run.json().findings).toEqual([
      expect.objectContaining({ cause: 'build', message: expect.stringContaining('TS2304') }),
    ]);
    expect(run.status).toBe(1);
  });
});

describe.skipIf(process.platform === 'win32')('no process outlives its job', () => {
  test('not even one that ignores SIGTERM or has left the process group', async () => {
    const cwd = workspace();
    await runCli(['lint', '--', 'sh', '-c', '"$@"; exit', 'wrapper', ...rawServer('stubborn', 'pids=pids')], {
      cwd,
    });
    expect(pidsIn(cwd).length).toBeGreaterThanOrEqual(3);
    await vi.waitFor(() => expect(pidsIn(cwd).filter(isRunning)).toEqual([]), patiently);
  });

  test.each(['SIGINT', 'SIGTERM'])('after %s', async (signal) => {
    const cwd = workspace();
    const { child, done } = startCli(['check', '--', ...rawServer('stubborn', 'silent', 'pids=pids')], {
      cwd,
    });
    await vi.waitFor(() => expect(pidsIn(cwd)).toHaveLength(3), patiently);
    child.kill(signal);
    expect((await done).status).toBe(130);
    await vi.waitFor(() => expect(pidsIn(cwd).filter(isRunning)).toEqual([]), patiently);
  });
});

describe('snapshot', () => {
  test('saves every page, and the file lints as the server does', async () => {
    const cwd = workspace();
    const server = ['--', ...rawServer('pages=2', 'typeless')];
    expect((await runCli(['snapshot', '--out', 'out/my.tools.json', ...server], { cwd })).status).toBe(0);
    const found = async (...args) =>
      (await runCli(['lint', '--format', 'json', ...args], { cwd }))
        .json()
        .findings.map(({ rule, pointer }) => [rule, pointer]);
    expect(await found('out/my.tools.json')).toEqual(await found(...server));
    expect(await found('out/my.tools.json')).toContainEqual(['root-not-object', '/tools/1/inputSchema']);
  });

  test('leaves the old file alone when the list is broken', async () => {
    const cwd = workspace({ 'tools.json': '[]' });
    const run = await runCli(['snapshot', '--out', 'tools.json', '--', ...rawServer('fresh-cursors')], {
      cwd,
    });
    expect([run.status, readFileSync(join(cwd, 'tools.json'), 'utf8')]).toEqual([1, '[]']);
  });
});

describe('bad usage and input exit 2 with the cause', () => {
  test.each([
    [['check', '--nope'], /unknown option/],
    [['check', '--'], /command after "--"/],
    [['check', '--url', 'http://127.0.0.1:9/', '--', 'node'], /one way only/],
    [['check', '--start-timeout', 'soon'], /number of seconds/],
    [['lint', 'absent.json'], /absent\.json: there is no such file/],
    [['lint', '--', ...rawServer('count=20001')], /limit of 20,000/],
    [['explain', 'root-not-objekt'], /Did you mean "root-not-object"/],
  ])('%j', async (args, message) => {
    const run = await runCli(args);
    expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(run.stderr).not.toMatch(/\n\s+at /);
  });

  test('a faulty configuration, by its line', async () => {
    const cwd = workspace({ 'mcp-assay.json': '{\n  "hosts": ["netscape"]\n}' });
    const run = await runCli(['check', '--', ...rawServer('silent')], { cwd });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('mcp-assay.json:2:13') });
  });
});

test('a frame past the size limit is refused by name', async () => {
  const run = await runCli(['lint', '--', ...rawServer('endless-line')]);
  expect(run.stdout).toContain('limit of 64 MB');
  expect(run.status).not.toBe(0);
});

test('explain prints a rule by its id or code', async () => {
  const [byId, byCode] = await Promise.all([
    runCli(['explain', 'start-failed']),
    runCli(['explain', 'ax7001']),
  ]);
  expect(byId.stdout).toMatch(/^# start-failed\n[^]*## What to change/);
  expect(byCode.stdout).toBe(byId.stdout);
});
