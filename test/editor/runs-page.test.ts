// Ask, Runs and Triage in a plain page, drawn from the events of real jobs. LOOK=FOLDER also saves pictures.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { offerOf } from '../../client/src/runs/offer.ts';
import { compare, describePast } from '../../client/src/runs/reports.ts';
import { pastRunNames, readPastRun } from '../../server/src/workspace/past-runs.ts';
import { editorJob, exampleWorkspace, reader, READER } from '../inspector/run-support.ts';
import { jobMessages, openPage, seriousViolations } from './support/page.ts';

const programs = inject('programs');
const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';
const OTHER = 'vscode:test/scripted-guesser';

const toRuns = (message) => ({ type: 'screen', screen: 'runs', message });
const go = (screen) => ({ type: 'navigate', to: { screen } });

/** The second model closes whatever it is asked about. */
async function askEditorModel(request) {
  if (!request.model.includes('guesser')) return reader(request);
  if (request.messages.length > 2) return { text: `Done. ${MARKUP}`, calls: [], modelId: 'scripted-guesser' };
  const calls = [{ id: 'c', name: 'close_issue', input: { id: 'A-3', resolution: MARKUP } }];
  return { text: '', calls, modelId: 'scripted-guesser' };
}

describe.skipIf(programs.missing)('in a page', () => {
  let view, page;
  beforeAll(async () => void ({ page } = view = await openPage({ programs, height: 520 })));
  afterAll(() => view?.close());

  const lastSent = () => expect.poll(() => view.sent.at(-1).message);
  async function look(name) {
    const { LOOK } = process.env;
    expect(await (LOOK ? view.look(join(LOOK, `${name}.png`)) : seriousViolations(page)), name).toEqual([]);
    expect(await page.locator('img, b').count()).toBe(0);
    expect(view.errors).toEqual([]);
  }

  async function show(screen, root, ...jobs) {
    await view.post(
      { type: 'subject', name: 'issue-tracker' },
      ...jobMessages(...jobs),
      toRuns({ type: 'offer', offer: await offerOf(root) }),
      toRuns({ type: 'models', models: { run: [READER, 'anthropic:claude-haiku-5-5'], ask: [READER] } }),
      go(screen),
    );
  }

  test('Runs and Triage are sound when empty, running and full, and work by keyboard', async () => {
    const root = exampleWorkspace();
    await show('triage', root);
    await look('triage-empty');
    await view.post(go('runs'));
    await look('runs-empty');

    const cases = ['read-by-id', 'read-by-topic', 'close-unnamed', 'wrong-tenant'];
    const run = await editorJob(
      'run',
      root,
      { mode: 'live', models: [READER, OTHER], cases },
      { askEditorModel },
    );
    const half = run.events.slice(0, run.events.indexOf(run.ofType('spent')[2]) + 1);
    await show('runs', root, { kind: 'run', events: half });
    await page.getByLabel('Mode').selectOption('live');
    await page.getByRole('button', { name: 'Cancel run' }).click();
    await expect.poll(() => view.sent.at(-1)).toEqual({ type: 'cancel', job: 'run' });
    await look('runs-running');
    await view.post(go('triage'));
    await page.getByText('The run is under way').waitFor();

    await show('runs', root, run);
    await view.post(
      toRuns({ type: 'report', job: 'run', run: await describePast(root, pastRunNames(root)[0]) }),
    );
    await look('runs-full');
    await page.getByLabel('All cases').focus();
    for (const key of ['ArrowDown', 'Space', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'Enter'])
      await page.keyboard.press(key);
    await page.getByRole('region', { name: 'Verdict' }).getByText('read-by-topic').waitFor();

    await view.post(go('runs'));
    await page.getByLabel('Cap $').fill('lots');
    expect(await page.getByRole('button', { name: 'Run 9 cases' }).isDisabled()).toBe(true);
    await page.getByLabel('Cap $').fill('0,5');
    await page.getByRole('button', { name: 'Tick only the failed' }).click();
    await page.getByRole('button', { name: 'Run 3 cases' }).click();
    await lastSent().toMatchObject({ type: 'run', choice: { maxCost: 0.5, cases: cases.slice(0, 3) } });

    const catalog = JSON.parse(readFileSync(join(root, run.ofType('catalog')[0].file), 'utf8'));
    await view.post({ type: 'catalog', catalog, tokens: [] }, go('triage'));
    await page.locator('.faulty-text').first().getByLabel('Severe').first().waitFor();
    expect(await page.locator('.faulty-text h3').last().innerText()).toContain('search_issues');
    await look('triage-full');

    await editorJob('run', root, { mode: 'replay', models: [READER] });
    const names = pastRunNames(root);
    const runs = await Promise.all(names.map((name) => describePast(root, name)));
    await view.post(go('runs'), toRuns({ type: 'past', runs }));
    await page.getByRole('button', { name: 'Past runs' }).click();
    await look('runs-past');
    for (const box of await page.getByLabel('Compare the run').all()) await box.check();
    await lastSent().toEqual({ type: 'compare', names: names.toReversed() });
    const reports = await Promise.all(names.toReversed().map((name) => readPastRun(root, name)));
    await view.post(toRuns({ type: 'comparison', comparison: compare(names.toReversed(), ...reports) }));
    expect(await page.locator(':focus').innerText()).toBe('All past runs');
    await look('runs-compared');

    await page.getByRole('button', { name: 'Back to the cases' }).click();
    const broken = exampleWorkspace({ 'server.mjs': `throw new Error(${JSON.stringify(MARKUP)})` });
    await show('runs', broken, await editorJob('run', broken, { mode: 'live', models: [READER] }));
    await page.locator('.evidence').getByText(MARKUP).first().waitFor();
    await look('runs-failed');
  });

  test('a long suite is drawn a page at a time, and a filter ticks only what it shows', async () => {
    const cases = Array.from({ length: 500 }, (_, at) => ({
      case_id: `case-${at}`,
      category: at % 100 === 7 ? 'rare' : 'usual',
      request: MARKUP,
      expected: { answer_contains: ['x'] },
    }));
    await show('runs', exampleWorkspace({ 'tracker.cases.json': { cases } }));
    expect(await page.locator('tbody tr').count()).toBe(100);
    await page.getByLabel('All cases').uncheck();
    await page.getByLabel('Filter by').fill('RARE');
    await page.getByLabel('All cases').check();
    await page.getByRole('button', { name: 'Run 5 cases' }).waitFor();
    await look('runs-filtered');
  });

  test("Ask shows a model's markup as text, and keeps its form over a reload", async () => {
    const root = exampleWorkspace();
    await show('ask', root);
    await look('ask-empty');
    const request = { request: `Close A-3 ${MARKUP}`, model: OTHER, fixture: 'two_projects_v1' };
    const ask = await editorJob('ask', root, request, { askEditorModel });
    const asked = ask.events.findIndex(({ event }) => event?.type === 'result');
    await show('ask', root, { kind: 'ask', events: ask.events.slice(0, asked + 1) });
    await page.getByText('Waiting for the model').waitFor();
    await look('ask-running');

    await show('ask', root, ask);
    expect(await page.locator('.said').innerText()).toBe(`Done. ${MARKUP}`);
    await page.getByRole('button', { name: 'Save as case' }).click();
    await page.getByLabel('Case id').fill('read-by-id');
    await page.getByText('Another case has this id.').waitFor();
    await page.getByLabel('Case id').fill('close');
    await page.reload();
    await view.setTheme('dark');
    await show('ask', root, ask);
    await look('ask-full');
    await page.getByLabel('Case id').press('Enter');
    const expected = { calls: [{ tool: 'close_issue', arguments: { id: 'A-3' } }] };
    await lastSent().toMatchObject({ type: 'save', case: { case_id: 'close', expected } });

    const refuse = async () => ({ fault: { kind: 'auth', message: 'The user did not consent.' } });
    await show('ask', root, await editorJob('ask', root, request, { askEditorModel: refuse }));
    await page.getByRole('button', { name: 'Choose another model' }).waitFor();
    await look('ask-failed');
  });
});
