import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Verifications } from '../../server/src/formats/verification.ts';
import { verify } from '../../server/src/jobs/verify.ts';
import { project } from '../run/support.ts';
import { runCli } from '../support/cli.ts';
import { answersOk, declared, faulty, manifestOf, SHELF, shelf, tool } from './support.ts';

const LEDGER = 'mcp-assay/verifications.json';
const MANIFEST = 'mcp-eval.manifest.json';
const outcomeOf = ({ exitCode, report }) =>
  [exitCode, ...report.results.flatMap(({ state, streak }) => [state, streak])].join(' ');

test('three greens in a row close a finding, a red reopens it, and an errored run changes nothing', async () => {
  const { job, set, read, write, root } = shelf(
    { tools: [tool('find_book')] },
    { [MANIFEST]: manifestOf(answersOk()) },
  );
  const again = async () => outcomeOf(await job(verify));
  expect(outcomeOf(await job(verify, { finding: 'error-as-success:find_book', case: 'answers' }))).toBe(
    '0 verifying 1',
  );

  const before = read(LEDGER);
  set({ answer: 'crash' });
  expect(await again()).toBe('3 verifying 1');
  set({ down: true });
  expect((await job(verify)).exitCode).toBe(3);
  expect(read(LEDGER)).toBe(before);

  set({});
  write('server.mjs', `${SHELF}// Mended otherwise\n`);
  expect((await job(verify)).report.results).toMatchObject([{ streak: 1, restarted: ['the server'] }]);
  expect((await Promise.all([again(), again()])).sort()).toEqual(['0 closed 3', '0 verifying 2']);
  const closed = read(LEDGER);
  expect([await again(), read(LEDGER)]).toEqual(['0 closed 3', closed]);

  set({ answer: 'private words' });
  expect(await runCli(['verify'], { cwd: root })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('reopened (it was closed)'),
  });
  expect(read(LEDGER)).not.toMatch(/private words|mcp assay /);
  const [{ state, streak, runs }] = Verifications.parse(JSON.parse(read(LEDGER))).findings;
  expect([state, streak, runs.length]).toEqual(['open', 0, 5]);
});

test('with no case the rule decides, and what it could not have seen is not green', async () => {
  const { job, set } = shelf({ tools: [faulty('find_book')] });
  expect(outcomeOf(await job(verify, { finding: 'AX1005:find_book' }))).toBe('1 open 0');
  set({ tools: [tool('find_book')] });
  const results = await Promise.all(
    ['invalid-schema:find_book', 'invalid-schema:find_boo', 'opaque-error:find_book', 'opaque-error'].map(
      (finding) => job(verify, { finding }),
    ),
  );
  expect(results.map(outcomeOf)).toEqual(['0 verifying 1', '2 open 0', '2 open 0', '2 open 0']);
  expect(results[0].report.results[0].was).toBe('open');
});

test('a check that cannot show the finding is refused', async () => {
  const config = { servers: { shelf: declared('shelf.txt') }, rules: { 'invalid-schema': 'off' } };
  const manifest = manifestOf(answersOk(), answersOk('lax', { outcome: 'ok' }));
  const { job, root } = shelf(
    { tools: [tool('find_book')] },
    { [MANIFEST]: manifest, 'mcp-assay.json': config },
  );
  const refusals = [
    [{}, 'has no finding'],
    [{ finding: 'invalid-shema' }, 'Did you mean "invalid-schema"'],
    [{ finding: 'invalid-schema:find_book' }, 'turns off'],
    [{ finding: 'mine', case: 'answer' }, 'Did you mean "answers"'],
    [{ finding: 'opaque-error:lend_book', case: 'answers' }, 'does not call lend_book'],
    [{ finding: 'error-as-success:find_book', case: 'lax' }, 'would pass on a false success'],
  ];
  expect(await Promise.all(refusals.map(([request]) => job(verify, request)))).toMatchObject(
    refusals.map(([, words]) => ({ exitCode: 2, error: expect.stringContaining(words) })),
  );
  expect(existsSync(join(root, LEDGER))).toBe(false);
});

test("a model's case is run live, and only when the finding or the model is named", async () => {
  const cases = [{ case_id: 'read', request: 'Read A-2', expected: { calls: [{ tool: 'get_issue' }] } }];
  const { root, provider, command, find } = await project({
    cases,
    moves: { Read: [['get_issue', { id: 'A-2' }]] },
  });
  const run = (...args) => runCli(['verify', ...args, ...command], { cwd: root, env: provider.env });
  const named = ['--finding', 'route-not-chosen:get_issue', '--case', 'read'];
  expect(await run(...named, '--model', 'openai-compatible:scripted')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 of 3 greens'),
  });
  expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('--model') });
  expect(find('*/cassettes/**')).toEqual([]);
});
