import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import picocolors from 'picocolors';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { baselineStatus } from '../../server/src/jobs/baseline/status.ts';
import { check } from '../../server/src/jobs/check.ts';
import { lint } from '../../server/src/jobs/lint.ts';
import { baselineMarkdown, baselineText, statusMarkdown } from '../../server/src/report/baseline.ts';
import { startEditor, uriOf } from '../support/lsp.ts';
import {
  answersOk,
  BASELINE,
  declared,
  faulty,
  manifestOf,
  reasonsFor,
  rowsOf,
  shelf,
  tool,
} from './support.ts';

const MANIFEST = 'mcp-eval.manifest.json';
const errorsOf = ({ report }) =>
  report.findings.filter(({ severity }) => severity === 'error').map((each) => each.tool);

test('each change needs its own id and a reason, and the reasons are kept', async () => {
  const { init, diff, update, set, read } = shelf(
    { tools: [tool('find_book'), tool('lend_book')], prompts: [{ name: 'review' }] },
    { [MANIFEST]: manifestOf(answersOk()) },
  );
  expect((await init()).report).toMatchObject({ status: 'created', counts: { probes: { passed: 1 } } });
  expect(await init()).toMatchObject({ exitCode: 2, error: expect.stringContaining('already') });
  const accepted = read();

  set({ tools: [tool('find_book', { maxLength: 9 }), tool('shelve_book')], prompts: [], answer: 'no' });
  const changed = await diff();
  expect(changed.exitCode).toBe(1);
  expect(rowsOf(changed)).toEqual([
    'regressed contract find_book › title',
    'regressed contract lend_book',
    'regressed contract prompt review',
    'regressed probe answers',
    'added contract shelve_book',
  ]);
  const [first, ...others] = reasonsFor(changed);
  expect(await update(others)).toMatchObject({ exitCode: 1, error: expect.stringContaining(first.id) });
  for (const extra of [
    { id: 'abcdef', reason: 'Why not' },
    { ...first, reason: ' .\u200b' },
    { ...first, reason: 'Another' },
  ])
    expect(await update([first, ...others, extra])).toMatchObject({
      exitCode: 2,
      error: expect.stringContaining(extra.id),
    });
  expect(read()).toBe(accepted);

  expect((await update([{ ...first, reason: 'Titles are short.' }, ...others])).report.status).toBe(
    'updated',
  );
  set({ tools: [tool('find_book', { maxLength: 9 }), tool('shelve_book')], prompts: [] });
  const mended = await diff();
  expect([mended.exitCode, rowsOf(mended)]).toEqual([1, ['fixed probe answers']]);
  await update(reasonsFor(mended, 'Mended.'));
  expect(JSON.parse(read()).log.map(({ reason, changes }) => [reason, changes.length])).toEqual([
    ['Titles are short.', 1],
    ['It is meant.', 4],
    ['Mended.', 1],
  ]);
});

test('a probe that cannot be judged is no change, no pass and no baseline', async () => {
  const { init, diff, update, set, root } = shelf(
    { tools: [tool('find_book')], answer: 'crash' },
    { [MANIFEST]: manifestOf(answersOk()) },
  );
  expect((await init()).exitCode).toBe(3);
  expect((await baselineStatus(root)).exitCode).toBe(1);
  set({ answer: 'ok' });
  await init();
  set({});
  const errored = {
    exitCode: 3,
    report: { status: 'incomplete', changes: [], unmeasured: [{ subject: 'answers' }] },
  };
  expect(await Promise.all([diff(), update([])])).toMatchObject([errored, errored]);
});

test('accepted errors pass lint, check and the editor in any order, new ones fail, and mended ones are pruned', async () => {
  const tools = [faulty('find_book'), tool('lend_book')];
  const { init, diff, update, set, job, write, read, root } = shelf({ tools });
  expect(errorsOf(await job(lint))).toEqual(['find_book']);
  await init();

  const reordered = tools.toReversed();
  set({ tools: reordered });
  write('tools.json', reordered);
  write('other.tools.json', [faulty('get_weather')]);
  for (const { exitCode, report } of await Promise.all([
    job(lint),
    job(check),
    job(lint, { files: ['tools.json'] }),
  ])) {
    expect(exitCode).toBe(0);
    expect(report.findings.filter(({ accepted }) => accepted)).toMatchObject([
      { tool: 'find_book', severity: 'warning' },
    ]);
  }
  expect(errorsOf(await job(lint, { files: ['other.tools.json'] }))).toEqual(['get_weather']);
  expect((await diff()).report).toMatchObject({ passed: true, changes: [] });

  const worse = [faulty('lend_book'), faulty('find_book')];
  const document = (await startEditor([root])).open(uriOf(root, 'tools.json'), { tools: worse });
  expect((await document.diagnostics('invalid-schema')).map(({ severity }) => severity)).toEqual([1, 2]);
  set({ tools: worse });
  expect(errorsOf(await job(check))).toEqual(['lend_book']);

  set({ tools: [tool('find_book'), tool('lend_book')] });
  const mended = await diff();
  expect(mended.report.changes.filter(({ kind }) => kind === 'finding')).toMatchObject([
    { verdict: 'fixed', needs_reason: false },
  ]);
  await update(reasonsFor(mended));
  expect(read()).not.toContain('invalid-schema');
  set({ tools });
  expect((await job(lint)).exitCode).toBe(1);
});

test('each server has its own baseline, however it is chosen', async () => {
  const { init, diff, job, write, root } = shelf(
    { tools: [faulty('find_book')] },
    {
      'twin.txt': { tools: [tool('find_book')] },
      'mcp-assay.json': { servers: { shelf: declared('shelf.txt'), Shelf: declared('twin.txt') } },
    },
  );
  const [first, second] = ['shelf', 'Shelf'].map((server) => ({ server: { server } }));
  const byCommand = { server: { command: [process.execPath, 'server.mjs', 'shelf.txt'] } };
  await init(first);
  expect((await diff(second)).report).toMatchObject({
    status: 'baseline_missing',
    command: 'mcp-assay baseline init --server Shelf',
  });
  expect((await diff(byCommand)).exitCode).toBe(0);
  await init(second);
  expect(readdirSync(join(root, 'mcp-assay'))).toEqual(['shelf-2.baseline.json', 'shelf.baseline.json']);
  write('twin.txt', { tools: [faulty('find_book')] });
  const results = await Promise.all([
    job(lint, first),
    job(lint, second),
    diff(first),
    diff(second),
    diff(byCommand),
  ]);
  expect(results.map(({ exitCode }) => exitCode)).toEqual([0, 1, 0, 1, 2]);
});

test('of two updates at once one is taken whole, even past the lock of a killed one', async () => {
  const { init, diff, update, set, read, root } = shelf({ tools: [tool('find_book')] });
  await init();
  set({ tools: [tool('find_book'), tool('lend_book')] });
  const changed = await diff();
  const lock = join(root, 'mcp-assay/.baselines.lock');
  mkdirSync(lock);
  utimesSync(lock, new Date(0), new Date(0));
  const reasons = ['One', 'Two'];
  const ended = await Promise.all(reasons.map((reason) => update(reasonsFor(changed, reason))));
  const exitCodes = ended.map(({ exitCode }) => exitCode);
  expect(exitCodes.toSorted()).toEqual([0, 2]);
  expect(JSON.parse(read()).log).toMatchObject([{ reason: reasons[exitCodes.indexOf(0)] }]);
  expect(readdirSync(join(root, 'mcp-assay'))).toEqual(['shelf.baseline.json']);
});

test('a baseline is read as editors save it, and a damaged or newer one is refused by name', async () => {
  const { init, diff, read, write } = shelf({ tools: [tool('constructor'), tool('__proto__')] });
  await init();
  const text = read();
  write(BASELINE, `\uFEFF// Ours\r\n${text.replace('"log": []', '"log": [],').replaceAll('\n', '\r\n')}`);
  expect((await diff()).exitCode).toBe(0);
  for (const [damaged, words] of [
    [text.replace('baseline/1', 'baseline/2'), 'has the format "mcp-assay.baseline/2"'],
    [text.replace('  "scope"', '<<<<<<< HEAD\n  "scope"'), ':7:1: A merge conflict'],
    [text.replace('"claims": []', '"claims": 3'), ':8:13: "claims"'],
    [text.slice(0, 200), ':'],
  ]) {
    write(BASELINE, damaged);
    const { exitCode, error } = await diff();
    expect([exitCode, error.startsWith(BASELINE), error]).toEqual([2, true, expect.stringContaining(words)]);
  }
});

test('names and reasons stay text, and the command repeats the server without its secrets', async () => {
  const name = '<b>@all</b>\n::error::\u001b[31m`x`|';
  const secret = 'sk-0123456789abcdefghij';
  const { init, diff, update, set, read, root } = shelf({ name, tools: [tool('find_book')] });
  const command = [process.execPath, 'server.mjs', 'shelf.txt', "it's $HOME", `--api-key=${secret}`];
  const request = { server: { command } };
  await init(request);
  set({ tools: [tool('find_book'), tool(name)] });
  const changed = await diff(request);
  const words = split(changed.report.command);
  expect(words.slice(words.indexOf('--') + 1, -1)).toEqual(command.slice(0, -1));
  const { report } = await update(reasonsFor(changed, `${name} ${secret}`), request);
  expect(JSON.stringify(changed) + read(report.file)).not.toContain(secret);
  const markdown = baselineMarkdown(changed.report) + statusMarkdown((await baselineStatus(root)).report);
  expect(markdown).not.toMatch(/(?<!\\)<b>|@all|(?<!\\)`/);
  const text = baselineText(changed.report, { colors: picocolors.createColors(false) });
  for (const shown of [text, markdown])
    expect([shown.includes('\u001b'), /^\s*::/m.test(shown)]).toEqual([false, false]);
});

test('with execute, a change in what a tool returns changes a claim', async () => {
  const call = { tool: 'find_book', arguments: { title: 'Emma' }, result_contains: ['ok'] };
  const { init, diff, set } = shelf(
    { tools: [tool('find_book', {}, { annotations: { readOnlyHint: true } })] },
    { 'one.case.json': { case_id: 'finds', request: 'Find Emma', fixed_calls: [call], expected: {} } },
  );
  expect((await init({ scope: { execute: true } })).report.counts.claims).toMatchObject({
    fails: 0,
    not_evaluated: 0,
  });
  set({ answer: 'no' });
  expect(rowsOf(await diff())).toEqual([
    'regressed claim finds/fixed:find_book@fixed#1',
    'regressed claim finds/passes@fixed#1',
  ]);
});
