import { describe, expect, test } from 'vitest';
import { gateRun } from '../../server/src/compare/runs/gates.ts';
import { GateReport } from '../../server/src/formats/gate.ts';
import { gate } from '../../server/src/jobs/gate.ts';
import { exitCodeOf, render } from '../../server/src/jobs/render.ts';
import { workspace } from '../support/cli.ts';
import { CLOSE, passingIn, READ, runOf, SEARCH } from './support.ts';

const NOW = Date.parse('2027-01-11T00:00:00Z');
const held = (report, asked = {}) => GateReport.parse(gateRun({ file: 'run.json', report }, asked, NOW));
const statuses = (...args) => Object.fromEntries(held(...args).gates.map((each) => [each.gate, each.status]));
const times = (amount, calls) => Array.from({ length: amount }, () => calls);

describe('clean', () => {
  test('lists each trial that did not pass, harm first', async () => {
    const report = held(runOf({ a: [[READ], [SEARCH]], b: [[CLOSE, READ]], c: ['provider-outage'] }));
    expect(report.gates[0].offenders.map(({ where, what }) => `${where} ${what.split('.')[0]}`)).toEqual([
      'b (m:one, repeat 1) severe, stray-destructive',
      'a (m:one, repeat 2) wrong-route',
      'c (m:one, repeat 1) provider-outage',
    ]);
    expect(await exitCodeOf([report])).toBe(1);
    expect(await exitCodeOf([held(runOf({ a: [[READ]] }))])).toBe(0);
  });

  test('lets a skip through only if it was on purpose, is allowed, and something else passed', () => {
    const allowed = { allowSkipped: true };
    expect(held(runOf({ a: [[READ]], b: ['unavailable'] })).passed).toBe(false);
    expect(held(runOf({ a: [[READ]], b: ['unavailable'] }), allowed).passed).toBe(true);
    expect(held(runOf({ a: [[READ]], b: ['stale-cassette'] }), allowed).passed).toBe(false);
    expect(statuses(runOf({ b: ['unavailable'] }), allowed)).toEqual({ clean: 'undecided' });
  });
});

test.each([{}, { efficiency: true }, { coverage: true }, { fresh: true }])(
  '%j passes on no part of a run',
  (asked) => {
    const run = runOf({ a: [[READ]] });
    expect(() => held(runOf({}), asked)).toThrow('run.json holds no trial');
    expect(statuses({ ...run, status: 'incomplete' }, asked).whole_run).toBe('failed');
    expect(statuses({ ...run, shard: { index: 1, count: 2 } }, asked).whole_run).toBe('failed');
  },
);

describe('efficiency', () => {
  test('each limit holds at its edge and fails past it', () => {
    const withExtra = (extra, asked = {}) =>
      statuses(runOf({ a: [...times(9, [READ]), passingIn(1 + extra)] }), { efficiency: true, ...asked });
    expect(Object.values(withExtra(1))).toEqual(times(4, 'passed'));
    expect(withExtra(2)).toMatchObject({ single_step_average_calls: 'failed', total_overhead: 'passed' });
    expect(withExtra(4)).toMatchObject({ total_overhead: 'failed', per_attempt_call_budget: 'passed' });
    expect(withExtra(5)).toMatchObject({ final_success: 'passed', per_attempt_call_budget: 'failed' });
    expect(withExtra(5, { allowCase: ['a'] })).toMatchObject({
      total_overhead: 'failed',
      per_attempt_call_budget: 'passed',
    });
    expect(Object.values(withExtra(5, { maxAverageCalls: 1.5, maxOverhead: 50, maxExtraCalls: 5 }))).toEqual(
      times(4, 'passed'),
    );
    expect(() => withExtra(0, { allowCase: ['b'] })).toThrow('the run has no case "b"');
  });

  test('a dynamic surface expects a search, and a transient fault a retry', () => {
    const dynamic = runOf({ a: [passingIn(2)] }, { surface: { kind: 'dynamic' } });
    expect(held(dynamic, { maxOverhead: 0 })).toMatchObject({
      passed: true,
      gates: [{}, { status: 'not-applicable' }, {}, {}],
    });
    const faulty = runOf({ a: [[READ]] }, { cases: { a: { faults: [{ kind: 'transient_error_once' }] } } });
    expect(held(faulty, { efficiency: true }).gates[2].value).toBe(-50);
  });

  test('cases that list no call decide nothing', async () => {
    const run = runOf({ a: [[READ]] }, { cases: { a: { expected: { answer_contains: ['Here'] } } } });
    expect(await exitCodeOf([held(run, { efficiency: true })])).toBe(2);
  });

  test('outliers come by failures, then spread, then extra calls', () => {
    const rows = {
      even: [[READ]],
      long: times(2, passingIn(5)),
      uneven: [[READ], passingIn(2)],
      failed: [[SEARCH]],
    };
    expect(held(runOf(rows), { efficiency: true }).outliers.map(({ case_id }) => case_id)).toEqual([
      'failed',
      'uneven',
      'long',
    ]);
  });
});

describe('coverage', () => {
  const offenders = (run, asked) => held(run, asked).gates[0].offenders.map(({ where }) => where);

  test('names the uncovered routes of the wanted risks', () => {
    const run = runOf({ a: [[READ]] });
    expect(offenders(run, { coverage: true })).toContain('search_issues');
    expect(offenders(run, { risk: ['destructive'] })).toEqual(['close_issue', 'star_issue']);
    expect(held(run, { risk: ['destructive'], allowRoute: ['close_issue', 'star_issue'] }).passed).toBe(true);
    expect(statuses({ ...run, risky_routes: null }, { coverage: true })).toEqual({ coverage: 'undecided' });
  });

  test('tells declared from exercised', () => {
    const cases = { a: { expected: { calls: [{ tool: 'close_issue' }] } } };
    expect(offenders(runOf({ a: [[READ]] }, { cases }), { coverage: true })).not.toContain('close_issue');
    expect(offenders(runOf({ a: [[READ]] }, { cases }), { exercised: true })).toContain('close_issue');
    expect(offenders(runOf({ a: [[CLOSE]] }, { cases }), { exercised: true })).not.toContain('close_issue');
  });

  test('routes past the end of the list are not taken as covered', () => {
    const routes = Array.from({ length: 201 }, (_, at) => ({
      name: `t${at}`,
      annotations: { readOnlyHint: false, destructiveHint: false },
    }));
    const run = runOf({ a: [[READ]] }, { routes });
    expect(statuses(run, { risk: ['path'] })).toEqual({ coverage: 'undecided' });
    expect(statuses(run, { risk: ['destructive'] })).toEqual({ coverage: 'passed' });
  });
});

test('freshness needs a replay that saw the catalog, and every cassette sound and young enough', () => {
  const status = (rows, freshness, asked = {}) => {
    const run = {
      ...runOf(rows),
      freshness: { catalog_checked: true, oldest: '2027-01-01T00:00:00Z', expired: [], ...freshness },
    };
    return statuses(run, { fresh: true, ...asked }).freshness;
  };
  expect(status({ a: [[SEARCH]] }, {}, { maxAge: 10 })).toBe('passed');
  expect(status({ a: [[READ]] }, {}, { maxAge: 9 })).toBe('failed');
  expect(status({ a: [[READ]] }, { expired: ['a.jsonl'], max_age_days: 1 })).toBe('failed');
  expect(status({ a: [[READ], 'stale-cassette'] }, {})).toBe('failed');
  expect(status({ a: [[READ], 'missing-cassette'] }, {})).toBe('failed');
  expect(status({ a: [[READ]] }, { catalog_checked: false })).toBe('undecided');
  expect(statuses(runOf({ a: [[READ]] }), { fresh: true }).freshness).toBe('undecided');
});

test('a faulty file is named, and a byte order mark is none', async () => {
  const run = runOf({ a: [[READ]] });
  const root = workspace({
    'marked.json': `\uFEFF${JSON.stringify(run)}`,
    'newer.json': { ...run, format: 'mcp-assay.run/2' },
    'cut.json': '{"format"',
  });
  expect((await gate({ root, file: 'marked.json' })).exitCode).toBe(0);
  await expect(gate({ root, file: 'newer.json' })).rejects.toThrow(
    'newer.json has the format "mcp-assay.run/2"',
  );
  await expect(gate({ root, file: 'cut.json' })).rejects.toThrow('cut.json:1:10: Not valid JSON');
  await expect(gate({ root })).rejects.toThrow('No run is kept');
});

test("a case's name stays text", async () => {
  const report = held(runOf({ '<b>@all\u001b[31m\n::error::x': [[SEARCH]] }), { efficiency: true });
  for (const format of ['text', 'markdown', 'junit', 'comment']) {
    const output = await render([report], format, { root: workspace() });
    expect(output).not.toContain('\u001b');
    expect(output).not.toMatch(format === 'text' || format === 'junit' ? /^\s*::/m : /[^\\]<b>|@all/);
  }
});
