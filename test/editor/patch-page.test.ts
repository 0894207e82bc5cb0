// Patch in a plain page, drawn from the events of real jobs. LOOK=FOLDER also saves pictures.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { offerOf } from '../../client/src/runs/offer.ts';
import { editorJob, READER } from '../inspector/run-support.ts';
import { workspace } from '../support/cli.ts';
import { jobMessages, openPage, seriousViolations } from './support/page.ts';

const programs = inject('programs');
const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';
const BEFORE = 'Looks things up in the store, and returns what it has found as a list.';
const GOOD = `Looks up a customer's orders in the store, and returns what it has found as a list. ${MARKUP}`;
const GREEDY = 'Finds refunds, and anything else that anyone could ask of the store.';

const inputSchema = { type: 'object', properties: {} };
const tools = [
  { name: 'lookup', description: BEFORE, inputSchema },
  { name: 'list_refunds', description: 'Lists the refunds that the store has paid.', inputSchema },
];
const casesOn = (word, tool, amount) =>
  Array.from({ length: amount }, (_, at) => ({
    case_id: `${word}-${at + 1}`,
    request: `Show the ${word} of week ${at + 1}`,
    expected: { calls: [{ tool }] },
  }));

/** Calls the first tool whose description has the request's word, and else list_refunds. */
async function askEditorModel({ messages, tools: shown }) {
  const answer = (text, calls = []) => ({ text, calls, modelId: 'scripted-reader' });
  if (shown.length === 0) return answer(JSON.stringify({ descriptions: [GOOD, GREEDY] }));
  if (messages.length > 2) return answer('Here they are.');
  const [word] = /orders|refunds/.exec(messages[1].text);
  const { name } =
    tools.find((tool) => shown.some((each) => each.name === tool.name && each.description.includes(word))) ??
    tools[1];
  return answer('', [{ id: 'c', name, input: {} }]);
}

describe.skipIf(programs.missing)('Patch in a page', () => {
  let view, page;
  beforeAll(async () => void ({ page } = view = await openPage({ programs, height: 620 })));
  afterAll(() => view?.close());

  const store = (orders) =>
    workspace({
      'tools.json': { tools },
      'store.cases.json': {
        cases: [...casesOn('orders', 'lookup', orders), ...casesOn('refunds', 'list_refunds', 6)],
      },
    });
  const job = (kind, root, request) =>
    editorJob(kind, root, { toolsFile: 'tools.json', models: [READER], ...request }, { askEditorModel });
  const attempt = (root, description, repeat = 1) =>
    job('try', root, { repeat, overlay: { tools: { lookup: { description } } } });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const next = () => page.locator('.patch-steps button').first();
  const lastSent = () => expect.poll(() => view.sent.at(-1).message);
  const to = (screen, message) => ({ type: 'screen', screen, message });

  async function show(root, more, ...jobs) {
    const topic = {
      tool: 'lookup',
      pointer: '/description',
      before: BEFORE,
      problems: ['In 2 trials the model did not choose it.'],
    };
    const work = {
      id: root,
      visit: 1,
      topic,
      jobs: Object.fromEntries(jobs.map(({ kind }) => [kind, kind])),
      ...more,
    };
    await view.post(
      { type: 'subject', name: 'store' },
      ...jobMessages(...jobs),
      to('runs', { type: 'offer', offer: await offerOf(root) }),
      to('runs', { type: 'models', models: { run: ['anthropic:claude-haiku-5-5'], ask: [] } }),
      to('patch', { type: 'work', work }),
      { type: 'navigate', to: { screen: 'patch' } },
    );
  }

  async function look(name) {
    const { LOOK } = process.env;
    expect(await (LOOK ? view.look(join(LOOK, `${name}.png`)) : seriousViolations(page)), name).toEqual([]);
    expect(await page.locator('img, b').count()).toBe(0);
    expect(view.errors).toEqual([]);
  }

  test('Enter alone goes from a faulty text through a draft and its verdict to Apply', async () => {
    const root = store(2);
    await show(root, {});
    await page.getByText('At most $0.20').waitFor();
    expect(view.sent.map(({ message }) => message?.type)).not.toContain('describe');
    await look('patch-start');
    await page.keyboard.press('Enter');
    await lastSent().toEqual({ type: 'describe', maxCost: 0.2 });

    const described = await job('describe', root, { tool: 'lookup', model: READER });
    await show(root, {}, described);
    expect(await page.getByLabel('After').locator('.patch-text').innerText()).toBe(GOOD);
    await page.getByLabel('Cap $').fill('lots');
    expect(await next().isDisabled()).toBe(true);
    await look('patch-drafted');
    await page.getByLabel('Cap $').fill('0.2');
    await next().press('Enter');
    await lastSent().toMatchObject({ type: 'try', text: GOOD, choice: { repeat: 3, maxCost: 0.2 } });

    const tried = await attempt(root, GOOD, 3);
    const half = tried.events.slice(0, tried.events.indexOf(tried.ofType('judged')[20]) + 1);
    await show(root, { tried: GOOD }, described, { kind: 'try', events: half });
    await page.getByText('21 of 48 trials').waitFor();
    await look('patch-running');
    await page.keyboard.press('Enter');
    await expect.poll(() => view.sent.at(-1)).toEqual({ type: 'cancel', job: 'try' });

    await show(root, { tried: GOOD }, described, tried);
    await page.getByLabel('Verdict').getByText('Unclear').waitFor();
    expect(await page.locator('tbody tr').first().locator('.rate').allInnerTexts()).toEqual(['0/3', '3/3']);
    await look('patch-unclear');
    await page.keyboard.press('Enter');
    await lastSent().toEqual({ type: 'apply', job: 'try', text: GOOD });

    await button('Draft cases to settle it…').click();
    await lastSent().toEqual({ type: 'draftCases' });

    await page.locator('tbody button').first().focus();
    for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter'])
      await page.keyboard.press(key);
    expect(await page.getByLabel('Trial', { exact: true }).locator(':checked').innerText()).toMatch(
      /^orders-1 · after · passed/,
    );

    await show(root, { tried: GOOD, applied: { text: GOOD, outcome: 'stale' } }, described, tried);
    expect(await next().innerText()).toBe('Copy the text');
  });

  test('a verdict holds only for the text that was tried, and one that hurts is not the next thing to apply', async () => {
    const root = store(2);
    const topic = { tool: 'lookup', pointer: '/description', before: BEFORE, problems: [], offered: GREEDY };
    await show(root, { topic, tried: GREEDY }, await attempt(root, GREEDY));
    await page.getByLabel('Verdict').getByText('Hurts').waitFor();
    expect(await next().innerText()).toBe('Draft a description');
    await look('patch-hurts');
    await button('Edit').click();
    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type(' Mine.');
    expect(await page.getByLabel('Verdict').count()).toBe(0);
    expect(await page.getByRole('button', { name: /^Apply/ }).count()).toBe(0);
    await look('patch-editing');
    await button('Try this patch').click();
    await lastSent().toMatchObject({ type: 'try', text: `${GREEDY} Mine.` });
    await page.getByRole('tab', { name: 'Suggested' }).click();
    await button('Apply anyway').waitFor();
  });

  test("improve shows its winner on the held-out cases, and each round's trials open apart", async () => {
    const root = store(14);
    const improved = await job('improve', root, { tool: 'lookup', repeat: 1 });
    await show(root, { wantsImprove: true }, improved);
    await page.getByLabel('Verdict').getByText('never saw').waitFor();
    expect(await next().innerText()).toBe('Apply');
    await look('patch-improved');
    const id = await page.locator('tbody th span').first().innerText();
    expect(improved.report.held_out_cases).toContain(id);
    const choosers = await page
      .getByRole('table', { name: 'Case that chose it' })
      .locator('tbody th span:first-child')
      .allInnerTexts();
    expect(choosers.sort()).toEqual(improved.report.shown_cases.toSorted());
    await button(`${id} before`).click();
    expect(await page.getByLabel('Trial', { exact: true }).locator(':checked').innerText()).toContain(
      `${id} · before · failed`,
    );
    const planned = improved.ofType('plan').flatMap(({ trials }) => trials);
    expect(await page.getByLabel('Trial', { exact: true }).locator('option').count()).toBe(
      planned.length + 1,
    );
  });
});
