import { buildRunReport } from '../../server/src/judge/run-report.ts';
import { judgeTrial } from '../../server/src/judge/trial.ts';
import { unrunTrial } from '../../server/src/judge/unrun.ts';
import { selectionOf } from '../../server/src/jobs/run/provenance.ts';
import { eventsOf, TOOLS } from '../judge/support.ts';

export const READ = ['get_issue', { id: 'A-1' }];
export const SEARCH = ['search_issues', { query: 'export' }];
export const CLOSE = ['close_issue', { id: 'A-1' }];

export const caseOf = (case_id, fields = {}) => ({
  case_id,
  request: 'Do it',
  expected: { calls: [{ tool: 'get_issue' }] },
  ...fields,
});

/** A trial that passes with so many calls. */
export const passingIn = (calls) => [...Array.from({ length: calls - 1 }, () => SEARCH), READ];

/**
 * A really judged run. `rows` has, for each case, a list of repeats: the model's calls, or why the trial was left
 * out. A key may name its model after a space.
 */
export function runOf(
  rows,
  { cases: fields = {}, surface = { kind: 'individual' }, start = {}, ...parts } = {},
) {
  const ids = [...new Set(Object.keys(rows).map((key) => key.split(' ')[0]))];
  const cases = ids.map((id) => caseOf(id, fields[id]));
  const traces = [];
  const trials = Object.entries(rows).flatMap(([key, repeats]) => {
    const [case_id, model = 'm:one'] = key.split(' ');
    const testCase = cases[ids.indexOf(case_id)];
    return repeats.map((calls, at) => {
      const trial = { case_id, model, repeat: at + 1 };
      if (typeof calls === 'string') return unrunTrial(testCase, trial, calls, 'Left out.');
      traces.push(eventsOf([...calls, 'Here it is.'], { start: { ...trial, ...start } }));
      return judgeTrial(traces.at(-1), testCase);
    });
  });
  const server = { name: 'tracker', version: '1.0.0' };
  const selected = cases.map((each) => ({ case: each, file: 'suite.cases.json', outOf: cases.length }));
  return {
    ...buildRunReport({ mode: 'live', server, trials, traces, cases, routes: TOOLS, ...parts }),
    selection: selectionOf({ settings: {}, config: {}, surface, cases: selected }),
  };
}
