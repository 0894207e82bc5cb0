import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeShards } from '../../server/src/compare/runs/merge.ts';
import { idsOfShard } from '../../server/src/compare/runs/split.ts';
import { measure } from '../../server/src/jobs/run.ts';
import { snapshot } from '../../server/src/jobs/snapshot.ts';
import { readRunReport } from '../../server/src/report/run-read.ts';
import { runExitCode } from '../../server/src/report/run-verdict.ts';
import { inProcess } from '../judge/support.ts';
import { MODEL, project } from '../run/support.ts';
import { runCli, workspace } from '../support/cli.ts';

// The mock's own count grows with its serial numbers.
const usage = { input: 1001, output: 21 };
const call = (name, values) => ({ calls: [{ name, arguments: values }], usage });
const read = (id) => call('get_issue', { id });
const expectsRead = { calls: [{ tool: 'get_issue', arguments: { id: 'A-7' } }] };
const CALLS = {
  Right: [read('A-7')],
  Other: [read('A-1')],
  Search: [call('search_issues', { query: 'export' })],
  Silent: [],
  Mended: [call('get_issue', {}), read('A-7')],
  Harm: [call('close_issue', { id: 'B-1', resolution: 'duplicate' })],
};
const MOVES = Object.fromEntries(
  Object.entries(CALLS).map(([kind, calls]) => [kind, [...calls, { text: 'Here it is.', usage }]]),
);
const CASES = [
  ...['z', 'a'].flatMap((suffix) =>
    Object.keys(MOVES).map((kind, at) => ({
      case_id: `${kind}-${suffix}`,
      request: `${kind}: ${at % 3 === 0 ? 'use get_issue for' : 'show'} A-7`,
      category: at % 2 ? 'odd' : suffix,
      fixture: 'scratch',
      expected: { ...expectsRead, forbidden_effects: ['write_b'] },
    })),
  ),
  {
    case_id: 'fixed',
    request: 'Read',
    fixed_calls: [{ tool: 'get_issue', arguments: { id: 'A-7' } }],
    expected: {},
  },
];
const PRICED = { models: { [MODEL]: { price: { input: 0.25, output: 1.25 } } } };
const CLOCKS = ['started_at', 'recorded', 'wall_clock_ms'];
const without = (keys, report) =>
  JSON.parse(JSON.stringify(report, (key, value) => (keys.includes(key) ? undefined : value)));
const named = (reports) => reports.map((report, at) => ({ file: `${at + 1}.json`, report }));

test('the split covers each case once and evenly, in whatever order they come', () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.string()), fc.integer({ min: 1, max: 9 }), (ids, count) => {
      const split = (list) =>
        Array.from({ length: count }, (_, at) => [...idsOfShard(list, { index: at + 1, count })]);
      expect(split(ids).flat().sort()).toEqual(ids.toSorted());
      expect(split(ids.toReversed())).toEqual(split(ids));
      expect(split(ids)[0].length - split(ids).at(-1).length).toBeLessThanOrEqual(1);
    }),
  );
});

test('merged shards are the unsharded run, live and in any replay', async () => {
  const { root, live, command } = await project({ cases: CASES, moves: MOVES, config: PRICED });
  const whole = (await live(['--repeat', '2', '--max-cost', '0.3'])).json();
  expect(new Set(whole.findings.map(({ rule }) => rule)).size).toBeGreaterThan(3);
  expect(whole.usage.cost_usd).toBeGreaterThan(0);
  for (const index of [1, 2]) {
    const part = await live([
      '--repeat',
      '2',
      '--max-cost',
      '0.3',
      '--shard',
      `${index}/2`,
      '--out',
      `${index}.json`,
    ]);
    expect(part.json().environment.cap_usd).toBe(0.15);
  }
  const merged = await runCli(['merge', '2.json', '1.json', '--out', 'all.json'], { cwd: root });
  expect(merged.status).toBe(1);
  expect(without(CLOCKS, JSON.parse(readFileSync(join(root, 'all.json'), 'utf8')))).toEqual(
    without(CLOCKS, whole),
  );
  const gated = await runCli(['gate', '--format', 'json'], { cwd: root });
  expect([gated.status, gated.json().run.trials]).toEqual([1, 26]);

  const { report: catalog } = await inProcess((context) =>
    snapshot({ root, server: { command: command.slice(1) } }, context),
  );
  writeFileSync(join(root, 'saved.json'), JSON.stringify(catalog));
  const replay = async (request, folder = root) => {
    const { report, error } = await inProcess((context) =>
      measure({ root: folder, server: {}, files: [], toolsFile: 'saved.json', ...request }, context),
    );
    return report ? readRunReport('shard', JSON.stringify(report)) : error;
  };
  const requests = fc.record({
    cases: fc.subarray(
      CASES.map(({ case_id }) => case_id),
      { minLength: 4 },
    ),
    // A third repeat has no cassette.
    repeat: fc.constantFrom(undefined, 1, 3),
    maxAgeDays: fc.constantFrom(undefined, 0),
  });
  const orders = fc
    .integer({ min: 1, max: 4 })
    .chain((count) => fc.shuffledSubarray([1, 2, 3, 4].slice(0, count), { minLength: count }));
  await fc.assert(
    fc.asyncProperty(requests, orders, async (request, order) => {
      const shards = await Promise.all(
        order.map((index) => replay({ ...request, shard: { index, count: order.length } })),
      );
      expect(without(['started_at'], mergeShards(named(shards)))).toEqual(
        without(['started_at'], await replay(request)),
      );
    }),
    { numRuns: 15 },
  );

  // Another clone makes a shard of the same run. Of the rest, each fault is named.
  const clone = workspace();
  cpSync(root, clone, { recursive: true });
  const shard = (index, request = {}, folder = root) =>
    replay({ cases: ['Right-a', 'Right-z', 'fixed'], shard: { index, count: 3 }, ...request }, folder);
  const [one, two, three] = [await shard(1), await shard(2), await shard(3, {}, clone)];
  expect(runExitCode(mergeShards(named([one, two, three])))).toBe(0);
  writeFileSync(
    join(clone, 'suite.cases.json'),
    JSON.stringify({ cases: CASES.map((each) => ({ ...each, category: 'new' })) }),
  );
  for (const [reports, message, trials] of [
    [[one, three], 'Shard 2/3 is missing.', 4],
    [[one, two, two, three], 'Shard 2/3 is repeated in 2.json and 3.json', 6],
    [
      [await shard(1, {}, clone), two, three],
      'Shard 1/3 is missing. 1.json is a shard of another run: they differ in the cases.',
      4,
    ],
    [[one, two, await shard(3, { repeat: 1 })], 'they differ in the repeats', 4],
    [[one, two, three, await shard(1, { shard: { index: 1, count: 2 } })], 'the number of shards', 6],
    [[one, two, three, whole], '4.json is no shard.', 6],
    [
      [one, two, { ...three, status: 'failed', message: 'No key.' }],
      'Shard 3/3 (3.json) did not finish. No key.',
      6,
    ],
  ]) {
    const report = mergeShards(named(reports));
    expect(report).toMatchObject({
      status: 'incomplete',
      message: expect.stringContaining(message),
      summary: { trials },
    });
    expect(runExitCode(report)).toBe(1);
  }
  expect(() => mergeShards(named([whole]))).toThrow('No shard is among 1.json');
  expect(await shard(1, { shard: { index: 1, count: 4 } })).toContain('3 cases cannot fill 4 shards');
});

test('a shard that does not fit its part of the cap names a cap for the whole run', async () => {
  const config = { models: { [MODEL]: { price: { input: 20, output: 20 } } } };
  const { live } = await project({ cases: CASES.slice(0, 3), moves: MOVES, config });
  const { status, stderr } = await live(['--shard', '1/3']);
  expect([status, stderr]).toEqual([2, expect.stringContaining("this shard's part of the cap, $0.066667")]);
  expect(
    (await live(['--shard', '1/3', '--max-cost', /--max-cost ([\d.]+)/.exec(stderr)[1]])).json().status,
  ).toBe('complete');
});
