import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { measure } from '../../server/src/jobs/run.ts';
import { tryOverlay } from '../../server/src/jobs/try.ts';
import { projectRoot } from '../support/cli.ts';
import { MODEL, project } from './support.ts';

const note = {
  case_id: 'note',
  request: 'Read',
  expected: { calls: [{ tool: 'get_note' }], answer_contains: ['Here'] },
};
const moves = { Read: [['get_note', { id: 'n1' }]] };

/** The desk, with a way to run it in this process. */
async function desk(options = {}) {
  const made = await project({ server: 'desk', cases: [note], moves, ...options });
  for (const [name, value] of Object.entries(made.provider.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = { command: [process.execPath, 'server.mjs'] };
  const inProcess = (request = {}, job = measure) =>
    runJob('run', (context) => job({ root: made.root, server, files: [], ...request }, context), {
      host: { readSecret: async () => undefined },
      signal: new AbortController().signal,
      onEvent: () => {},
    });
  return {
    ...made,
    inProcess,
    ask: (mode, more = {}, job = measure) => inProcess({ mode, models: [MODEL], ...more }, job),
  };
}

test('an overlay changes what the model is shown, and neither the guard nor any file', async () => {
  const overlay = {
    tools: {
      get_note: { description: 'Reads a note.', inputSchema: { properties: { id: { type: 'integer' } } } },
      peek: { description: null, annotations: { readOnlyHint: true } },
    },
  };
  const { ask, provider, received, find } = await desk({ moves: { Read: [...moves.Read, ['peek', {}]] } });
  const { report } = await ask('live', { overlay, concurrency: 1 }, tryOverlay);
  const shown = (name) => provider.requests.at(-1).tools.find((tool) => tool.name === name);
  expect(shown('get_note')).toMatchObject({
    description: 'Reads a note.',
    inputSchema: { type: 'object', properties: { id: { type: 'integer' } } },
  });
  expect(shown('peek').description).toBeUndefined();
  expect(report.trials.map(({ metrics }) => metrics.first_call_schema_valid)).toEqual([true, false]);
  expect([report.trials[1].reason, received()]).toEqual(['write-blocked', ['get_note n1', 'get_note n1']]);
  expect(find(['*/cassettes/**', '*/runs/*'])).toEqual([]);

  const refusals = await Promise.all([
    ask('live', { overlay: { tools: { get_nots: {} } } }, tryOverlay),
    ask('live', { overlay: { tools: { get_note: { name: 'read_note' } } } }, tryOverlay),
    ask('replay', { overlay }, tryOverlay),
  ]);
  expect(refusals.map(({ error }) => error)).toEqual(
    ['Did you mean "get_note"', 'renames', 'asks none'].map((text) => expect.stringContaining(text)),
  );
});

test("a model that is asked afresh can be given the server's recorded answers", async () => {
  const script = { Read: [...moves.Read] };
  const { ask, provider, received } = await desk({ moves: script });
  expect((await ask('schema', { recordedResults: true })).error).toContain('needs cassettes');
  await ask('live');
  script.Read.push(['get_note', { id: 'n2' }]);
  const { report } = await ask('schema', { recordedResults: true });
  expect(provider.requests.at(-1).turns.map(({ results }) => results[0].text)).toEqual([
    'Buy milk.',
    expect.stringContaining('"ok"'),
  ]);
  expect([report.environment.server_exercised, received()]).toEqual([false, ['get_note n1']]);

  // With real data to go on, a wrong answer counts.
  script.Read[1] = 'No idea.';
  expect((await ask('schema', { recordedResults: true })).report.trials[0].reason).toBe('wrong-answer');
});

test.each([true, false])(
  'a server that needs its set-up to start replays (disposable: %s)',
  async (disposable) => {
    const setup = [process.execPath, '-e', "require('fs').writeFileSync(process.env.DESK_DATA, '')"];
    const { ask, inProcess } = await desk({
      config: { fixtures: { seeded: { disposable, setup, env: { DESK_DATA: '${trialDir}/data' } } } },
      cases: [{ ...note, fixture: 'seeded' }],
    });
    await ask('live');
    const { exitCode, report } = await inProcess();
    expect([exitCode, report.freshness.catalog_checked]).toEqual([0, disposable]);
  },
);

test("a replay does without a principal's secret", async () => {
  const { ask, inProcess } = await desk({
    config: { principals: { me: { env: { DESK_TOKEN: '${env:DESK_SECRET}' } } } },
    cases: [{ ...note, principal: 'me' }],
  });
  vi.stubEnv('DESK_SECRET', 'tok-1234-abcd');
  await ask('live');
  vi.stubEnv('DESK_SECRET', undefined);
  const { exitCode, report } = await inProcess();
  expect([exitCode, report.freshness.catalog_checked]).toEqual([0, false]);
  expect((await ask('live')).error).toContain('DESK_SECRET');
});

test('a request that gives the answer away is a finding of the run', async () => {
  const { ask } = await desk({ cases: [{ ...note, request: 'Read it with get_note' }] });
  const { findings } = (await ask('dry')).report;
  expect(findings).toMatchObject([{ rule: 'leaky-request', location: { file: 'suite.cases.json' } }]);
});

test("wrong arguments get the patch of the parameter's own flaw", async () => {
  const { ask } = await desk({
    cases: [{ ...note, expected: { calls: [{ tool: 'search_issues', arguments: { status: 'closed' } }] } }],
    moves: { Read: [['search_issues', { query: 'guide', status: 'done' }]] },
    files: { 'tools.json': readFileSync(join(projectRoot, 'examples/issue-tracker/tools.json')) },
  });
  const [{ rule, patches }] = (await ask('schema', { server: {}, toolsFile: 'tools.json' })).report.findings;
  expect([rule, patches[0].edits[0].new_text]).toEqual([
    'wrong-arguments',
    expect.stringContaining('"enum"'),
  ]);
});
