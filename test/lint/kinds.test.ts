// Each kind of fault in several authors' words, judged by all rules together.
import { expect, test } from 'vitest';
import { lintCatalog } from '../../server/src/lint/engine.ts';
import { FAULTS, LOOK_ALIKES, saying, taking, text } from './kind-samples.ts';
import { findings, patchedTo, tool } from './text-support.ts';

const cases = (table) =>
  Object.entries(table).flatMap(([rule, inputs]) =>
    inputs.map((input, index) => [rule, index + 1, [input].flat()]),
  );
const alarms = (rule, tools) =>
  lintCatalog({ tools })
    .filter((finding) => finding.rule === rule && finding.severity !== 'info')
    .map(({ message }) => message);

test.each(cases(FAULTS))('%s reports sample %i', (rule, _, tools) => {
  expect(alarms(rule, tools), JSON.stringify(tools[0])).not.toEqual([]);
});

test.each(cases(LOOK_ALIKES))('%s leaves look-alike %i alone', (rule, _, tools) => {
  expect(alarms(rule, tools), JSON.stringify(tools[0])).toEqual([]);
});

test('a list is closed by its own sentence, whatever the one before says', () => {
  const description = 'Which issues to include. One of: open, closed, all.';
  expect(patchedTo('choices-without-enum', taking({ ...text, description }))).toEqual([
    'open',
    'closed',
    'all',
  ]);
});

test.each([
  ['find_issues', 'search_issues'],
  ['fetch_issue', 'get_issue'],
  ['remove_issue', 'delete_issue'],
  ['get_milestone_issue', undefined],
])('the absent tool %s is taken for %s', (absent, meant) => {
  const others = ['search_issues', 'list_issues', 'get_issue', 'delete_issue'].map((name) => tool(name, ''));
  const [{ patches }] = findings('unknown-tool-mention', [saying(`Call ${absent} first.`), ...others]);
  expect(patches?.[0]?.title).toBe(
    meant ? `Change "${absent}" to "${meant}"` : `Remove what is said of "${absent}"`,
  );
});
