import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { describe, expect, onTestFinished, test } from 'vitest';
import { check } from '../../server/src/jobs/check.ts';
import { diff } from '../../server/src/jobs/diff.ts';
import { lintFiles } from '../../server/src/jobs/lint-files.ts';
import { saveCase } from '../../server/src/jobs/save-case.ts';
import { readTrials } from '../../server/src/jobs/stored-trials.ts';
import { makeLocalPart } from '../../server/src/workspace/local-folder.ts';
import { writeText } from '../../server/src/workspace/write.ts';
import { BASELINE, reasonsFor, SHELF, shelf, tool } from '../baseline/support.ts';
import { MODEL, scriptOf } from '../run/support.ts';
import { cliPath, runCli, startCli, workspace } from '../support/cli.ts';
import { startMockProvider } from '../support/mock-provider.ts';
import { INPUTS } from './inputs.ts';
import { BAIT, KNOTS, knotTools } from './knots.ts';

const onPosix = process.platform !== 'win32';
const reader = (name) => tool(name, {}, { annotations: { readOnlyHint: true } });
const TOOLS = Array.from({ length: 8 }, (_, at) => reader(`find_book_${at}`));
const mendable = (each) => ({ ...each, inputSchema: { ...each.inputSchema, required: ['title', 'title'] } });
const FIND = { case_id: 'find', request: 'Look', expected: { calls: [{ tool: TOOLS[0].name }] } };
const LIVE = ['run', '--mode', 'live', '--model', MODEL, '--format', 'json'];

/** The shelf server, a case, and a model that passes it. */
async function library(script = scriptOf({ Look: [[TOOLS[0].name, { title: 'Emma' }]] })) {
  const made = shelf({ tools: TOOLS }, { 'find.case.json': FIND, 'tools.json': TOOLS.map(mendable) });
  const provider = await startMockProvider(script);
  onTestFinished(provider.close);
  const find = (pattern) => globSync(pattern, { cwd: made.root, dot: true });
  return { ...made, find, options: { cwd: made.root, env: provider.env } };
}

describe.runIf(onPosix)('no file is left half-written', () => {
  const KILL_IN_MID_WRITE = `
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    const { writeFile } = fs.promises;
    fs.promises.writeFile = async (file, text) => {
      if (!file.includes(process.env.VICTIM)) return writeFile(file, text);
      await writeFile(file, text.slice(0, text.length / 2));
      process.kill(process.pid, 'SIGKILL');
    };
    syncBuiltinESMExports();`;

  /** Runs the CLI where no file may pass one block. */
  async function onFullDisk(args, { cwd, env }, redirect = '') {
    const script = `ulimit -f 1 && exec "$0" "$@" ${redirect}`;
    const child = spawn('sh', ['-c', script, process.execPath, cliPath, ...args], {
      cwd,
      env: { ...process.env, ...env },
    });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, stdout, stderr };
  }

  test.each([
    ["a user's catalog", 'tools.json', async () => ['lint', 'tools.json', '--fix']],
    ['a probe manifest', 'mcp-eval.manifest.json', async () => ['init']],
    ['a cassette', '.mcp-assay/cassettes/find/', async ({ options }) => (await runCli(LIVE, options), LIVE)],
    [
      'a baseline',
      BASELINE,
      async (made) => {
        rmSync(join(made.root, 'find.case.json'));
        await made.init();
        made.set({ tools: TOOLS.slice(1) });
        const reasons = reasonsFor(await made.diff());
        return ['baseline', 'update', ...reasons.flatMap(({ id, reason }) => ['--ack', `${id}=${reason}`])];
      },
    ],
  ])('%s outlasts a full disk and a kill', async (_, victim, prepare) => {
    const made = await library();
    const { root, read, write, find, options } = made;
    const args = await prepare(made);
    const contents = (pattern) => find(pattern).map((file) => [file, read(file)]);
    const pattern = victim.endsWith('/') ? `${victim}*.jsonl` : victim;
    const before = contents(pattern);

    const full = await onFullDisk(args, options);
    expect([full.status, full.stderr]).toEqual([2, expect.stringMatching(/Cannot write .*size of a file/)]);
    expect(contents(`${victim}*`)).toEqual(before);

    write('kill.mjs', KILL_IN_MID_WRITE);
    const env = {
      ...options.env,
      VICTIM: victim,
      NODE_OPTIONS: `--import=${pathToFileURL(join(root, 'kill.mjs'))}`,
    };
    const { child, done } = startCli(args, { cwd: root, env });
    await done;
    expect(child.signalCode).toBe('SIGKILL');
    expect(contents(pattern)).toEqual(before);
  });

  test('a result that its file cannot take is an error, and a trace that cannot be kept is none', async () => {
    const { options } = await library();
    const cut = await onFullDisk(['snapshot'], options, '> out.json');
    expect([cut.status, cut.stderr]).toEqual([
      2,
      expect.stringContaining('Cannot write the standard output'),
    ]);
    const checked = await onFullDisk(['check'], options);
    expect([checked.stdout, checked.stderr]).toEqual([
      expect.stringContaining('8 tools'),
      expect.not.stringMatching(/Every frame|mcp-assay:/),
    ]);
  });

  test('a pipe is not replaced by a file', async () => {
    const pipe = join(workspace(), 'pipe');
    execFileSync('mkfifo', [pipe]);
    await expect(writeText(pipe, 'text')).rejects.toThrow('it is a device or pipe');
    expect(statSync(pipe).isFIFO()).toBe(true);
  });

  test('a .gitignore that was left empty is written again', () => {
    const root = workspace({ '.mcp-assay/.gitignore': '' });
    makeLocalPart(root, 'traces');
    expect(readFileSync(join(root, '.mcp-assay/.gitignore'), 'utf8')).toBe('*\n');
  });
});

test('two runs at once both pass, and leave whole files that replay', async () => {
  const { options, find, read } = await library();
  const runs = await Promise.all([0, 1].map(() => runCli([...LIVE, '--out', 'out.json'], options)));
  expect(runs.map(({ status }) => status)).toEqual([0, 0]);
  const reports = find(['out.json', '.mcp-assay/runs/*']).map((file) => JSON.parse(read(file)).status);
  expect(reports).toEqual(['complete', 'complete', 'complete']);
  expect(find('.mcp-assay/cassettes/find/*')).toHaveLength(1);
  expect((await runCli(['run'], { cwd: options.cwd })).status).toBe(0);
});

test('of two cases saved to one suite at once, neither is lost', async () => {
  const { job, write, read } = shelf({});
  write('mcp-assay.json', { principals: { editor_b: {} }, fixtures: { two_projects_v1: {} } });
  write('a.jsonl', INPUTS['cassette.jsonl'].text);
  const request = {
    file: 'a.jsonl',
    owner: 'us',
    reason: 'It broke.',
    request: 'Look',
    expect: ['get_issue'],
  };
  await Promise.all(['one', 'two'].map((id) => job(saveCase, { ...request, id })));
  const { cases } = JSON.parse(read('regressions.cases.json'));
  expect(cases.map(({ case_id }) => case_id).sort()).toEqual(['one', 'two']);
});

test('a reader that leaves early changes neither the status nor the saved report', async () => {
  const { root, read } = await library();
  const { child, done } = startCli(['lint', 'tools.json', '--out', 'out.json'], { cwd: root });
  child.stdout.destroy();
  expect(await done).toMatchObject({ status: 1, stderr: '' });
  expect(JSON.parse(read('out.json')).tools).toBe(TOOLS.length);
});

test('a provider that dies in mid-answer is an outage, and no cassette is written', async () => {
  const { options, find } = await library(() => ({ fault: 'cut' }));
  const run = await runCli([...LIVE, '--retries', '0'], options);
  expect([run.status, run.json().trials[0].outcome]).toEqual([3, 'infrastructure']);
  expect(find('*/cassettes/**')).toEqual([]);
});

describe('a server that dies in mid-frame is a finding', () => {
  const rulesOf = ({ report }) =>
    report.findings.flatMap(({ severity, rule }) => (severity === 'error' ? rule : []));

  test.each([
    ['tools/list', 3, 'start-failed'],
    ['tools/call', 1, 'server-crash'],
  ])('on stdio, in %s', async (method, exitCode, rule) => {
    const dying = `if (method === '${method}') return process.stdout.write('{"jsonrpc":"2.0","res', () => process.exit(1));`;
    const { job, write } = shelf({ tools: TOOLS.slice(0, 1) });
    write('server.mjs', SHELF.replace('const reply', `${dying}\n$&`));
    const result = await job(check);
    expect([result.exitCode, rulesOf(result)]).toEqual([exitCode, expect.arrayContaining([rule])]);
  });

  test.each(['application/json', 'text/event-stream'])('over HTTP, as %s', async (type) => {
    const server = createServer(async (request, response) => {
      const { id, method } = request.method === 'POST' ? await json(request) : {};
      if (id === undefined) return response.writeHead(request.method === 'POST' ? 202 : 405).end();
      if (method === 'tools/list')
        return response
          .writeHead(200, { 'content-type': type })
          .write(`${type === 'text/event-stream' ? 'data: ' : ''}{"jsonrpc":"2.0","res`, () =>
            response.destroy(),
          );
      const result = {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'a', version: '1' },
      };
      const reply = method === 'initialize' ? { result } : { error: { code: -32601, message: 'Unknown' } };
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const result = await shelf({}).job(check, {
      server: { url: `http://127.0.0.1:${server.address().port}` },
    });
    expect([result.exitCode, rulesOf(result)]).toEqual([3, ['start-failed']]);
    expect(result.report.findings[0].message).toMatch(/dropped the connection|without a reply/);
  });
});

/** The file cut off at many places past the start of its trial, with the number of events that are still whole. */
function* cutsOf(file) {
  const bytes = Buffer.from(INPUTS[file].text);
  const root = workspace();
  const start = bytes.indexOf('\n', bytes.indexOf('recorded_at'));
  for (let end = start + 5; end < bytes.length - 1; end += 41) {
    writeFileSync(join(root, file), bytes.subarray(0, end));
    yield { root, whole: bytes.toString('utf8', start, end + 1).split('\n').length - 1 };
  }
}

test.each(['run.trace.jsonl', 'cassette.jsonl'])(
  'wherever %s is cut off, it opens with its whole events',
  async (file) => {
    for (const { root, whole } of cutsOf(file)) {
      const [{ events }] = await readTrials(root, join(root, file), { emit() {} });
      expect(events).toHaveLength(whole);
    }
  },
);

test('a trace that is cut off before its first byte is named, and holds no trial', async () => {
  const root = workspace({ 'a.jsonl': '' });
  const notes = [];
  expect(await readTrials(root, join(root, 'a.jsonl'), { emit: (note) => notes.push(note.text) })).toEqual(
    [],
  );
  expect(notes).toEqual(['a.jsonl is empty.']);
});

test('a cut-off cassette is not replayed', async () => {
  const file = 'cassette.jsonl';
  for (const { root } of cutsOf(file))
    await expect(INPUTS[file].read(root, file)).rejects.toThrow(/^cassette\.jsonl:\d+: /);
});

test('loops, slow patterns and odd names pass through lint, diff, check and run', async () => {
  const tools = knotTools();
  const names = Object.keys(KNOTS);
  const cases = names.map((name) => ({
    case_id: name,
    request: name,
    expected: { calls: [{ tool: name }] },
  }));
  const { root, job } = shelf(
    { tools },
    {
      'tools.json': tools,
      'new.tools.json': JSON.stringify(tools)
        .replaceAll('"minLength":50', `"enum":["${BAIT}"]`)
        .replaceAll('integer', 'number'),
      'all.cases.json': { cases },
    },
  );
  expect((await lintFiles({ root, files: ['tools.json'] })).findings).toContainEqual(
    expect.objectContaining({ tool: 'get_loop', severity: 'error' }),
  );
  expect(
    (await diff({ root, before: 'tools.json', after: 'new.tools.json', failOnBreaking: true })).exitCode,
  ).toBe(1);
  expect(await job(check)).toMatchObject({ exitCode: 1, report: { tools: names.length } });

  const provider = await startMockProvider(({ request, turns }) =>
    turns.length > 0
      ? { text: 'Here it is.' }
      : { calls: [{ name: request, arguments: { value: BAIT, [BAIT]: 1 } }] },
  );
  onTestFinished(provider.close);
  const run = await runCli(LIVE, { cwd: root, env: provider.env });
  expect(run.json().trials.map(({ case_id, outcome }) => [case_id, outcome])).toEqual(
    names.map((name) => [name, 'passed']),
  );
});
