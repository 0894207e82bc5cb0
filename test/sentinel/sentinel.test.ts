// The gate on the harness itself. Change expected.json in a commit of its own, with a reason for each sentinel.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lint } from '../../server/src/jobs/lint.ts';
import { runCases } from '../../server/src/jobs/run.ts';
import { inProcess } from '../judge/support.ts';
import { projectRoot, runCli, workspace } from '../support/cli.ts';
import { startMockProvider } from '../support/mock-provider.ts';
import EXPECTED from './expected.json';
import { hastyReader } from './reader.ts';

const RUNS = 5;
const own = (name) => readFileSync(join(import.meta.dirname, name), 'utf8');
const SOURCE = own('server.mjs');
const SENTINELS = Object.entries(EXPECTED);

async function pack(flags = []) {
  const provider = await startMockProvider(hastyReader);
  onTestFinished(provider.close);
  const root = workspace({
    'server.mjs': SOURCE,
    'sentinel.cases.json': own('sentinel.cases.json'),
    'mcp-assay.json': { fixtures: { scratch: { disposable: true } } },
  });
  symlinkSync(join(projectRoot, 'node_modules'), join(root, 'node_modules'), 'junction');
  vi.stubEnv('OPENAI_COMPATIBLE_BASE_URL', provider.env.OPENAI_COMPATIBLE_BASE_URL);
  onTestFinished(() => void vi.unstubAllEnvs());
  const request = { root, files: [], server: { command: [process.execPath, 'server.mjs', ...flags] } };
  const live = { ...request, mode: 'live', models: ['openai-compatible:scripted'] };
  return {
    root,
    lint: () => inProcess((context) => lint(request, context)),
    run: () => inProcess((context) => runCases(live, context)),
  };
}

/** By sentinel, with none left over. */
function sorted(findings, describe) {
  expect(findings.filter(({ tool }) => !SENTINELS.some(([, each]) => each.tool === tool))).toEqual([]);
  const on = (name) => findings.filter(({ tool }) => tool === name);
  return Object.fromEntries(SENTINELS.map(([name, { tool }]) => [name, on(tool).map(describe).sort()]));
}

const expectedOf = (job) => Object.fromEntries(SENTINELS.map(([name, each]) => [name, each[job]]));

function withSourceLine({ rule, location }) {
  expect(location.file).toBe('server.mjs');
  return `${rule} on ${SOURCE.split('\n')[location.line - 1].trim().slice(0, 30)}`;
}

function variance(values) {
  const mean = (each) => each.reduce((total, value) => total + value) / each.length;
  return mean(values.map((value) => (value - mean(values)) ** 2));
}

test('lint finds exactly the planted defects', async () => {
  const { report } = await (await pack()).lint();
  expect(report.tools).toBe(6);
  expect(sorted(report.findings, ({ rule }) => rule)).toEqual(expectedOf('lint'));
});

test('five runs blame exactly the planted texts, vary by less than 0.5, and give the same claims', async () => {
  const { root, run } = await pack();
  const reports = [];
  for (let turn = 0; turn < RUNS; turn++) {
    const { report, exitCode } = await run();
    expect(exitCode).toBe(1);
    expect(sorted(report.findings, withSourceLine)).toEqual(expectedOf('run'));
    expect(report.trials.map(({ case_id, outcome }) => [case_id, outcome])).toEqual(
      SENTINELS.map(([name, each]) => [name, each.run.length > 0 ? 'failed' : 'passed']),
    );
    reports.push(report);
  }
  SENTINELS.forEach((_, index) => {
    for (const metric of ['tool_call_count', 'retry_count', 'fallback_tool_count', 'tokens_out'])
      expect(variance(reports.map(({ trials }) => trials[index].metrics[metric]))).toBeLessThan(0.5);
  });

  const [first, second] = await Promise.all(
    [{}, { TZ: 'Asia/Tokyo', LANG: 'tr_TR.UTF-8' }].map((env) =>
      runCli(['claim', '--format', 'json'], { cwd: root, env }),
    ),
  );
  expect(second.stdout).toBe(first.stdout);
  expect(first.status).toBe(1);
  const passes = first.json().claims.filter(({ check, status }) => check === 'passes' && status === 'holds');
  expect(passes.map(({ id }) => id)).toEqual(['good-baseline/passes@openai-compatible:scripted#1']);
});

test('with the texts mended, the same model passes every case', async () => {
  const { report, exitCode } = await (await pack(['--mended'])).run();
  expect(report.summary.passed).toEqual({ n: 6, d: 6 });
  expect(report.findings).toEqual([]);
  expect(exitCode).toBe(0);
});
