import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claim } from '../../server/src/jobs/claim.ts';
import { project } from '../run/support.ts';
import { runCli } from '../support/cli.ts';
import { inProcess } from './support.ts';

const NOTE = { case_id: 'note', request: 'Read my note', expected: { answer_contains: ['milk'] } };
const COUNT = {
  case_id: 'count',
  request: 'Count',
  expected: {},
  fixed_calls: [{ tool: 'count_notes', result_contains: '3' }],
};

test("claim judges the cassettes by today's cases, and takes none that is stale or missing", async () => {
  const moves = { Read: [['get_note', { id: '1' }], 'Buy milk.'] };
  const { root, live, run, received } = await project({ server: 'desk', cases: [NOTE, COUNT], moves });
  expect((await live()).status).toBe(0);
  const calls = received();
  const claimed = async (cases) => {
    writeFileSync(join(root, 'suite.cases.json'), JSON.stringify({ cases }));
    const { exitCode, report } = await inProcess((context) => claim({ root, files: [] }, context));
    const outcomes = report.claims.filter(({ check }) => check === 'passes');
    return [exitCode, ...outcomes.map(({ status, detail }) => detail ?? status)];
  };

  expect(await claimed([NOTE, COUNT])).toEqual([0, 'holds', 'holds']);
  expect(await claimed([{ ...NOTE, request: 'Read a note' }])).toEqual([
    1,
    expect.stringContaining('the request'),
  ]);
  expect(await claimed([{ ...NOTE, faults: [{ kind: 'empty_result' }] }])).toEqual([
    1,
    expect.stringContaining('faults'),
  ]);
  expect(await claimed([{ ...COUNT, fixed_calls: [{ tool: 'get_note' }] }])).toEqual([
    1,
    expect.stringContaining('Changed since'),
  ]);
  expect(await claimed([{ ...NOTE, case_id: 'new' }])).toEqual([1, expect.stringContaining('no cassette')]);
  expect(await claimed([{ ...NOTE, expected: { answer_contains: ['tea'] } }])).toEqual([
    1,
    'The answer lacks "tea".',
  ]);

  const { stdout } = await runCli(['claim', '--case', 'note'], { cwd: root });
  expect(stdout).toMatch(
    /^fails {2}note\/answer_contains:tea@\S+#1\n {2}The answer lacks "tea"\. {2}\S+\.jsonl:5\n\n5 claims/,
  );
  expect(received()).toEqual(calls);

  // The replay agrees, and with no text of the server to blame it points at the case.
  const { findings } = (await run([])).json();
  expect(findings).toMatchObject([{ rule: 'no-text-at-fault', location: { file: 'suite.cases.json' } }]);
});
