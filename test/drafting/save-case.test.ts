import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editorJob, exampleWorkspace, READER } from '../inspector/run-support.ts';
import { runCli, workspace } from '../support/cli.ts';
import { job, jsonLines, read, RECORDING, trial } from './support.ts';

const WHY = { owner: 'tracker team', reason: 'It broke once.' };
const SUITE = 'regressions.cases.json';

test('a cassette becomes a case without its secrets, and the suite keeps its cases and comments', async () => {
  const request = 'With k3y-0123456789 and hunter2-from-env, close A-7 in ${HOME}';
  const calls = [
    ['close_issue', { id: '7' }, 'No such issue', { is_error: true }],
    ['close_issue', { id: 'A-7', api_key: 'k3y-0123456789', note: 'Done now' }],
    ['get_issue', { id: 'A-7' }],
    ['get_issue', { id: 'A-7' }],
  ];
  const old =
    '// Kept.\n{ "version": 3, "cases": [\n  { "case_id": "old", "request": "Hi", "expected": {} }, // too\n] }';
  const root = workspace({
    'a.jsonl': jsonLines(trial(request, calls, 'Done.')),
    [SUITE]: old,
    '.env': 'DB_PASSWORD=hunter2-from-env',
  });
  const args = ['save-case', 'a.jsonl', '--owner', WHY.owner, '--reason', WHY.reason, '--format', 'json'];
  const { status, stdout, json } = await runCli(args, { cwd: root });
  expect(status).toBe(0);
  expect(json().case).toEqual({
    case_id: 'with-secret-and-secret-close-a',
    category: 'regression',
    request: 'With [secret] and [secret], close A-7 in $${HOME}',
    expected: { calls: ['close_issue', 'get_issue'].map((tool) => ({ tool, arguments: { id: 'A-7' } })) },
    ...WHY,
  });
  const text = read(root, SUITE);
  expect(text + stdout).not.toMatch(/k3y|hunter2/);
  for (const part of [
    '// Kept.',
    '"version": 4',
    '{ "case_id": "old", "request": "Hi", "expected": {} }, // too',
  ])
    expect(text).toContain(part);
  const twin = await job('regression', root, { file: 'a.jsonl', id: 'old', ...WHY });
  expect([twin.exitCode, read(root, SUITE)]).toEqual([2, text]);
});

test("a run's trial takes its case's expectation; without the case, a failed one must be told what was right", async () => {
  const failing = {
    case_id: 'wrong',
    request: 'What is the title of A-2?',
    principal: 'editor_a',
    expected: { calls: [{ tool: 'search_issues', arguments: { query: 'never' } }] },
  };
  const root = exampleWorkspace({
    'tracker.cases.json': { cases: [{ ...failing, case_id: 'other' }, failing] },
  });
  const { traceFile: file } = await editorJob('run', root, { mode: 'live', models: [READER] });
  expect((await job('regression', root, { file, ...WHY })).error).toMatch(
    /--trial NUMBER:\n {2}1: .*\n {2}2: What is .*\(failed\)/,
  );
  const { report } = await job('regression', root, { file, trial: 'wrong', ...WHY });
  expect(report).toMatchObject({
    expected_from: 'case',
    case: { principal: 'editor_a', expected: failing.expected },
  });

  const elsewhere = exampleWorkspace({ 'tracker.cases.json': { cases: [] } });
  expect((await job('regression', elsewhere, { file, trial: '2', ...WHY })).error).toContain(
    'This trial failed',
  );
  const told = await job('regression', elsewhere, { file, trial: '2', expect: ['search_issues'], ...WHY });
  expect(told.report.case.expected.calls.map(({ tool }) => tool)).toEqual(['search_issues']);
});

test("an imported trace leaves out the host's own tools, and a recording needs the user's words", async () => {
  const calls = [
    ['Bash', { command: 'ls' }, 'ok', {}, { builtin: true }],
    ['get_issue', { id: 'A-2' }, 'ok', {}, { server: 't' }],
  ];
  const imported = { format: 'claude-code', file: 'chat.jsonl', line: 1 };
  const root = workspace({
    'i.trace.jsonl': jsonLines(trial('Show A-2', calls, 'Here.', { imported })),
    'r.trace.jsonl': RECORDING,
  });
  const expected = { calls: [{ tool: 'get_issue', arguments: { id: 'A-2' } }] };
  expect((await job('regression', root, { file: 'i.trace.jsonl', ...WHY })).report.case.expected).toEqual(
    expected,
  );
  expect((await job('regression', root, { file: 'r.trace.jsonl', ...WHY })).error).toContain('--request');
  const { report } = await job('regression', root, { file: 'r.trace.jsonl', request: 'Show A-2', ...WHY });
  expect(report.case).toMatchObject({ case_id: 'show-a-2-2', expected });
  expect(JSON.parse(read(root, SUITE)).version).toBe(2);
});

test('nothing is written without an owner and a reason, or when the user backs out', async () => {
  const root = workspace({ 'a.jsonl': jsonLines(trial('Remove it', [['delete_note', {}]], 'Done.')) });
  const file = 'a.jsonl';
  expect((await job('regression', root, { file, owner: ' ' })).error).toContain('--owner');
  expect((await job('regression', root, { file, owner: 'us' })).error).toContain('--reason');
  expect((await job('regression', root, { file, isAttended: true })).exitCode).toBe(130);
  expect(existsSync(join(root, SUITE))).toBe(false);
  const host = { pick: async () => 'asks', input: async () => 'typed' };
  const { report } = await job('regression', root, { file, isAttended: true }, host);
  expect(report.case).toMatchObject({
    owner: 'typed',
    reason: 'typed',
    expected: { needs_clarification: true },
  });
});
