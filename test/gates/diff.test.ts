import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare } from '../../client/src/runs/reports.ts';
import { diffOf } from '../../server/src/compare/diff.ts';
import { DiffReport } from '../../server/src/formats/diff.ts';
import { diff } from '../../server/src/jobs/diff.ts';
import { render } from '../../server/src/jobs/render.ts';
import { workspace } from '../support/cli.ts';
import { CLOSE, passingIn, READ, runOf, SEARCH } from './support.ts';

const [PASS, FAIL, HARM] = [[READ], [SEARCH], [CLOSE]];
const ALL_GATES = { failOnRegression: true, failOnChange: true, failOnRemoval: true };
const between = (before, after, asked = {}) =>
  DiffReport.parse(diffOf({ run: before }, { run: after }, asked));
const verdicts = (report) => Object.fromEntries(report.cases.map(({ id, verdict }) => [id, verdict]));
const job = (before, after, asked) =>
  diff({ root: workspace({ before, after }), before: 'before', after: 'after', ...asked });

test('each row gets its verdict, and one-sided rows enter no figure', () => {
  const report = between(
    runOf({
      same: [PASS],
      worse: [PASS, PASS],
      better: [FAIL],
      other: [FAIL],
      harm: [FAIL, FAIL],
      gone: [passingIn(9)],
    }),
    runOf({
      same: [PASS],
      worse: [PASS, FAIL],
      better: [PASS],
      other: [[]],
      harm: [PASS, HARM],
      new: [FAIL],
    }),
    ALL_GATES,
  );
  expect(verdicts(report)).toEqual({
    same: 'unchanged',
    worse: 'regressed',
    better: 'fixed',
    other: 'changed',
    harm: 'regressed',
    gone: 'removed',
    new: 'added',
  });
  expect(report.gates.map(({ message }) => message)).toEqual([
    '3 regressions',
    '1 changed failure',
    '1 removed case',
  ]);
  expect(report.runs.calls.by_model).toMatchObject([
    { rows: 7, baseline: 7, current: 6, extra: -1, pairs: 5, equal: 4 },
  ]);
  expect(report.runs.rates[0]).toEqual({
    name: 'completion',
    baseline: { n: 3, d: 7 },
    current: { n: 4, d: 7 },
  });
  expect(report.runs.triage.find(({ name }) => name === 'route-not-chosen').baseline).toEqual({ n: 4 });
});

test('calls are scaled to the smaller number of repeats, rounding half up, for each model', async () => {
  const report = between(
    runOf({ a: [PASS], 'a m:two': [passingIn(3)], 'a m:old': [PASS] }),
    runOf({ a: [passingIn(2), passingIn(3)], 'a m:two': [PASS] }),
  );
  expect(report.runs.calls.by_model.map(({ model, extra }) => [model, extra])).toEqual([
    ['m:one', 2],
    ['m:two', -2],
  ]);
  expect(report.runs.calls.most_extra).toEqual([
    { case_id: 'a', model: 'm:one', rows: 1, baseline: 1, current: 3, extra: 2 },
  ]);
  expect(await render([report], 'text', { root: '.' })).toMatch(
    /a \(m:old\) +removed[^]*m:one +1 +1 +3 +\+2/,
  );
});

test('an edited case enters no figure, mends nothing and hides no regression', () => {
  const cases = { a: { request: 'Other' }, b: { expected: { calls: [{ tool: 'search_issues' }] } } };
  const report = between(
    runOf({ a: [PASS], b: [FAIL], c: [PASS] }),
    runOf({ a: [FAIL], b: [FAIL], c: [PASS] }, { cases }),
  );
  expect(verdicts(report)).toEqual({ a: 'regressed', b: 'changed', c: 'unchanged' });
  expect(report.runs).toMatchObject({ rows: 1, edited: ['a', 'b'] });
});

const ofVersion = (version) => runOf({ a: [PASS] }, { suites: [{ name: 'main', version }] });
test.each([
  [ofVersion(2), 'the suite main went from version 1 to 2'],
  [runOf({ 'a m:two': [PASS] }), 'they share no model'],
  [runOf({ b: [PASS] }), 'no case was measured in both'],
  [runOf({}), 'the new run measured nothing'],
])('runs that are not comparable pass no gate (%#)', async (after, why) => {
  const { report } = await job(ofVersion(1), after, {});
  expect(await render([report], 'markdown', { root: '.' })).toContain(`not comparable: ${why}`);
  await expect(job(ofVersion(1), after, { failOnRegression: true })).rejects.toThrow(why);
});

test('what the new run did not measure passes no gate', async () => {
  const exitOf = async (old, next, parts = {}) =>
    (await job(runOf({ a: [PASS], b: old }), runOf({ a: [PASS], b: next }, parts), ALL_GATES)).exitCode;
  expect(await exitOf([PASS], [PASS])).toBe(0);
  expect(await exitOf([PASS], [FAIL])).toBe(1);
  expect(await exitOf(['unavailable'], ['unavailable'])).toBe(0);
  expect(await exitOf([PASS], ['unavailable'])).toBe(3);
  expect(await exitOf([PASS], [PASS, 'provider-outage'])).toBe(3);
  expect(await exitOf([PASS], [PASS], { status: 'incomplete' })).toBe(3);
  await expect(job(runOf({ a: [PASS] }), { tools: [] }, {})).rejects.toThrow(
    'before is a run and after is none',
  );
});

test('a run equals itself, swapping the sides negates the calls, and the editor agrees', () => {
  const repeats = fc.array(fc.constantFrom(PASS, FAIL, HARM, passingIn(2), passingIn(4)), {
    minLength: 1,
    maxLength: 3,
  });
  const run = fc
    .record({ a: repeats, b: repeats, constructor: repeats })
    .map((rows) => runOf(rows, { cases: Object.create(null) }));
  const extra = (report) => report.runs.calls.by_model[0].extra;
  fc.assert(
    fc.property(run, run, (one, other) => {
      expect(between(one, one, ALL_GATES)).toMatchObject({ passed: true, summary: { unchanged: 3 } });
      const report = between(one, other);
      expect(extra(report) + extra(between(other, one))).toBe(0);
      for (const { case_id, change } of compare(['x', 'y'], one, other).cases)
        expect(change).toBe({ regressed: 'worse', fixed: 'better' }[verdicts(report)[case_id]] ?? 'same');
    }),
    { numRuns: 30 },
  );
});
