import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ImproveReport, TryReport } from '../../server/src/formats/try-report.ts';
import { readOverlay } from '../../server/src/workspace/overlay-file.ts';
import { TRACKER } from '../run/support.ts';
import { runCli, workspace } from '../support/cli.ts';
import { startMockProvider } from '../support/mock-provider.ts';
import { byDescription, casesOn, invoiceAs, MODEL, shop } from './support.ts';

const bills = (amount) => casesOn('bill', 'get_invoice', amount);
const parcels = (amount) => casesOn('parcel', 'get_order', amount);
const drafts =
  (...descriptions) =>
  () =>
    JSON.stringify({ descriptions });

test.each([
  ['helps', 6, 6, 'Shows a bill.', 0],
  ['hurts', 6, 6, 'Shows a parcel.', 1],
  ['unclear', 10, 10, 'Shows a bill or parcel.', 0],
  ['unclear', 6, 6, 'Shows one entry.', 0],
])('%s, on %i and %i cases, with %j', async (verdict, own, others, text, exitCode) => {
  const result = await shop([...bills(own), ...parcels(others)]).job('try', { overlay: invoiceAs(text) });
  expect([TryReport.parse(result.report).verdict, result.exitCode]).toEqual([verdict, exitCode]);
});

test('one case shows its repeats, brings its siblings along, and says what would settle it', async () => {
  const { root, job } = shop([...bills(1), ...parcels(2)]);
  const operations = [{ op: 'set', pointer: '/tools/1/description', value: 'Shows a bill.' }];
  const { ofType } = await job('try', {
    patch: { tool: 'get_invoice', operations },
    cases: ['bill-0'],
    repeat: 5,
  });
  const [{ report }] = ofType('tried');
  expect(report).toMatchObject({ verdict: 'unclear', leaning: 'better', cases_to_settle: 4 });
  expect(report.summary).toContain('1 won (0/5 → 5/5) and none lost. No sibling lost a case.');
  expect(report.cases.map(({ added, firm }) => [added, firm])).toEqual([
    [undefined, true],
    [true, false],
    [true, false],
  ]);
  expect(
    ofType('plan')[0]
      .trials.slice(0, 4)
      .map(({ arm }) => arm),
  ).toEqual(['before', 'after', 'after', 'before']);
  expect(report.changes[0].patch.edits[0].location.file).toBe('tools.json');
  expect(report.trials.filter(({ trace }) => trace && existsSync(join(root, trace)))).toHaveLength(10);
});

test('a new forbidden effect hurts, whatever is won', async () => {
  const effects = { read_pay: { tool: 'get_salary' } };
  const cases = [...bills(8), ...casesOn('parcel', 'get_order', 1, { forbidden_effects: ['read_pay'] })];
  const overlay = {
    tools: { ...invoiceAs('Shows a bill.').tools, get_salary: { description: 'Any parcel.' } },
  };
  const { report } = await shop(cases, { files: { 'mcp-assay.json': { effects } } }).job('try', { overlay });
  expect(report).toMatchObject({ verdict: 'hurts', won: 8, harms: [{ name: 'read_pay' }] });
});

test('an outage in one arm loses nothing, and does not pass', async () => {
  const choose = (request, tools) =>
    tools[1].description === 'New.' ? undefined : byDescription(request, tools);
  const { report, exitCode } = await shop(parcels(6), { choose }).job('try', { overlay: invoiceAs('New.') });
  expect([exitCode, report]).toMatchObject([
    3,
    { verdict: 'unclear', lost: 0, unmeasured: 6, status: 'incomplete' },
  ]);
});

test.each([
  [{ overlay: { tools: { get_invoic: { description: 'x' } } } }, 'get_invoice'],
  [{ overlay: invoiceAs('Shows one record.') }, 'changes nothing'],
  [{ overlay: { tools: { get_invoice: { title: 'Bills' } } } }, 'changes nothing'],
  [{ overlay: invoiceAs('x'), mode: 'replay' }, 'asks none'],
])('%j is refused before anything is spent', async (request, words) => {
  const { job, asked } = shop(bills(1));
  expect(await job('try', request)).toMatchObject({ exitCode: 2, error: expect.stringContaining(words) });
  expect(asked).toEqual([]);
});

test('one cap must cover both arms', async () => {
  const models = { [MODEL]: { price: { input: 10, output: 10 }, max_output_tokens: 100 } };
  const { job, asked } = shop(bills(20), { files: { 'mcp-assay.json': { models } } });
  const [{ least_cap_usd }] = (await job('estimate', { mode: 'schema' })).ofType('estimate');
  const { error } = await job('try', { overlay: invoiceAs('A bill.'), maxCost: least_cap_usd });
  expect([error, asked]).toEqual([expect.stringContaining('over the cap'), []]);
});

test.each([
  ['{"tools": []}', 'o.json:1:2: This is no overlay'],
  ['{"format": "mcp-assay.overlay/2", "tools": {}}', 'mcp-assay.overlay/2'],
  ['{"tools": {"a": {"description": 3}}}', 'o.json:1:33'],
])('the overlay %s is refused with its place', async (text, words) => {
  await expect(readOverlay(workspace({ 'o.json': text }), 'o.json')).rejects.toThrow(words);
});

test('the command tries a live server, and writes no cassette', async () => {
  const provider = await startMockProvider(({ request, tools, turns }) =>
    turns.length > 0
      ? { text: 'Here it is.' }
      : {
          calls: [{ name: byDescription(request, tools), arguments: { id: 'A-2' } }],
        },
  );
  onTestFinished(provider.close);
  const cwd = workspace({
    'server.mjs': TRACKER,
    'a.cases.json': { cases: casesOn('ticket', 'get_issue', 5) },
    'o.json': '\uFEFF{"tools": {\r\n// Shorter.\r\n"get_issue": {"description": "Reads a ticket."},}}',
  });
  const args = [
    'try',
    'o.json',
    '--model',
    'openai-compatible:scripted',
    '--out',
    'o.md',
    '--',
    process.execPath,
    'server.mjs',
  ];
  const { stdout } = await runCli(args, { cwd, env: provider.env });
  expect(stdout).toContain('Verdict: helps. Of 5 cases, 5 won');
  expect(readFileSync(join(cwd, 'o.md'), 'utf8')).toContain('| ticket-0 | patched tool | 0/1 | 1/1 | won |');
  expect(['mcp-assay', '.mcp-assay/cassettes'].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});

test('improve confirms the best draft on cases that its author never saw, and writes only on request', async () => {
  const draft = drafts('Shows a bill or parcel.', 'Shows one record.', 'Shows what a bill charges.');
  const { root, job, asked } = shop([...bills(7), ...parcels(4)], { draft });
  const catalog = () => readFileSync(join(root, 'tools.json'), 'utf8');
  const before = catalog();
  const report = ImproveReport.parse((await job('improve', {})).report);
  expect(report).toMatchObject({
    outcome: 'confirmed',
    tool: 'get_invoice',
    written: [],
    confirmation: { won: 5, lost: 0 },
  });
  expect(report.candidates.at(-1).rejected).toContain('already has');
  expect(catalog()).toBe(before);
  expect((await readOverlay(root, report.kept)).tools).toEqual(invoiceAs('Shows what a bill charges.').tools);
  const prompt = JSON.stringify(asked.filter(({ tools }) => tools.length === 0));
  expect(prompt).toContain('bill number 0');
  for (const id of report.held_out_cases)
    expect(prompt).not.toMatch(new RegExp(id.replace('-', '(-| number )')));

  await job('improve', { apply: true, writeOverlay: 'better.json' });
  expect(catalog()).toBe(before.replace('Shows one record.', 'Shows what a bill charges.'));
  expect((await readOverlay(root, 'better.json')).tools).toEqual(
    invoiceAs('Shows what a bill charges.').tools,
  );
});

test.each([
  ['unconfirmed', bills(2), 'Shows what a bill charges.', 'only 1 could be held out', 1],
  [
    'refuted',
    [...bills(1), ...casesOn('order', 'get_order', 1), ...parcels(1)],
    'Shows a bill or parcel.',
    'Keep the text',
    0,
  ],
  ['no-winner', bills(2), 'Shows one entry.', 'Keep the text', 0],
  ['nothing-to-improve', parcels(2), '', 'No case failed', 0],
])('improve can end %s', async (outcome, cases, text, words, files) => {
  const { report } = await shop(cases, { draft: drafts(text) }).job('improve', { apply: true });
  expect([report.outcome, report.summary, report.written.length]).toEqual([
    outcome,
    expect.stringContaining(words),
    files,
  ]);
});

test('improve replaces no file but an overlay', async () => {
  const { error } = await shop(bills(1)).job('improve', { writeOverlay: 'tools.json' });
  expect(error).toContain('is no overlay');
});

test("a parameter's description is drafted, after an answer that was no JSON", async () => {
  const draft = (request) =>
    request.includes('could not be used') ? '["The number printed on the bill."]' : 'Gladly!';
  const pointer = '/inputSchema/properties/key/description';
  const { ofType } = await shop([], { draft }).job('describe', { tool: 'get_invoice', pointer });
  const [change] = ofType('described')[0].report.candidates[0].changes;
  expect(change).toMatchObject({ pointer, after: 'The number printed on the bill.' });
  expect(change.patch.edits[0].new_text).toContain('printed on the bill');
});

test('a model that answers in prose has drafted its first full paragraph', async () => {
  const text = 'Shows one bill, with what it charges and when it is due.';
  const draft = () =>
    `Here is the new description of the tool that you asked for:\n\n${text}\n\nWhen to use it:\n- Often.`;
  const { report } = await shop([], { draft }).job('describe', { tool: 'get_invoice' });
  expect(report.candidates.map(({ changes }) => changes[0].after)).toEqual([text]);
});
