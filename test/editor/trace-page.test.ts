// The Trace screen in plain Chromium, drawn from messages alone.
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { jobMessages, openPage, seriousViolations } from './support/page.ts';

const programs = inject('programs');

const frame = (kind, id, body) => ({
  type: 'frame',
  session: 1,
  kind,
  direction: kind === 'request' ? 'sent' : 'received',
  label: 'tools/call get_note',
  text: JSON.stringify({ jsonrpc: '2.0', id, ...body }),
});
const request = (id) => frame('request', id, { params: { name: 'get_note', arguments: { id } } });
const reply = (id, isError = false) =>
  frame('result', id, { result: { content: [{ type: 'text', text: `Note ${id}.` }], isError } });
const inTrial = (trial, event) => ({ type: 'trial', trial, event });
const start = (trial, case_id) =>
  inTrial(trial, {
    type: 'trial',
    case_id,
    model: 'm',
    repeat: 1,
    request: `Find ${case_id}`,
    tools_shown: 1,
  });
const call = (trial, id) =>
  inTrial(trial, { type: 'call', tool: 'get_note', arguments: { id }, listed: true, schema_faults: [] });

describe.skipIf(programs.missing)('the Trace screen', () => {
  let view, page;
  const list = () => page.getByRole('listbox', { name: 'Events' });
  const event = (text) => list().getByRole('option').filter({ hasText: text }).first();
  const detail = () => page.getByRole('region', { name: 'Selected event' });
  const top = () => list().evaluate((element) => element.scrollTop);
  const show = (kind, events) =>
    view.post({ type: 'subject' }, { type: 'jobs', jobs: [] }, ...jobMessages({ kind, events }), {
      type: 'navigate',
      to: { screen: 'trace', job: kind },
    });
  const more = (job, ...events) =>
    view.post({ type: 'events', job, events: events.map((each) => ({ seq: 0, at_ms: 9000, ...each })) });

  beforeAll(async () => {
    view = await openPage({ programs });
    ({ page } = view);
  });
  afterAll(() => view.close());

  test('a reply leads to its own request when they overlap, and a failed call counts as an error', async () => {
    await show('check', [request(1), request(2), reply(2), reply(1, true)]);
    await page.getByLabel('Show', { exact: true }).selectOption('Errors');
    await page.getByText('1 of 4 events').waitFor();
    await list().press('ArrowDown');
    await detail().getByRole('button', { name: 'Request' }).press('Enter');
    await list().getByRole('option', { selected: true }).getByText('{"id":1}').waitFor();
  });

  test('a screen that cannot be drawn says so, and the others still work', async () => {
    const work = { id: 'no topic', jobs: {} };
    await view.post(
      { type: 'screen', screen: 'patch', message: { type: 'work', work } },
      { type: 'navigate', to: { screen: 'patch' } },
    );
    await page.getByText('This could not be drawn').waitFor();
    expect(view.errors.splice(0)).toEqual([expect.stringContaining('TypeError')]);
    await show('check', [request(1)]);
    await event('get_note').waitFor();
  });

  test('trials that stream side by side are told apart, each with its frames and stderr', async () => {
    await show('run', [start(0, 'first'), start(1, 'second'), call(0, 1), call(1, 2)]);
    await page.getByLabel('Trial').selectOption('1');
    await page.getByText('2 events').waitFor();
    await more(
      'run',
      { ...request(2), session: 2 },
      request(1),
      { type: 'stderr', session: 1, text: 'of the first' },
      { type: 'stderr', session: 2, text: 'of the second' },
    );
    await event('of the second').waitFor();
    expect(await event('of the first').count()).toBe(0);
    await event('get_note').click();
    await detail().getByRole('button', { name: 'Frame' }).click();
    await list().getByRole('option', { selected: true }).getByText('second').waitFor();
    for (const theme of ['light', 'contrast', 'dark']) {
      await view.setTheme(theme);
      expect(await seriousViolations(page)).toEqual([]);
    }
  });

  test('the list follows a job until the user scrolls away, and finds that place after a reload', async () => {
    const events = Array.from({ length: 500 }, (_, id) => request(id));
    await show('probe', events);
    await more('probe', reply(499));
    await event('Note 499.').waitFor();
    await list().evaluate((element) => void (element.scrollTop = 2200));
    await event('{"id":100}').waitFor();
    await more('probe', reply(498));
    expect(await top()).toBe(2200);
    await page.waitForFunction(() => sessionStorage.state.includes('2200'));
    await page.reload();
    await view.post(...jobMessages({ kind: 'probe', events }));
    await event('{"id":100}').waitFor();
    expect(await top()).toBe(2200);
    expect(view.errors).toEqual([]);
  });
});
