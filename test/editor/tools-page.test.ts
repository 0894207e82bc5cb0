// The Tools screen in plain Chromium, on real servers.
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { EVERYTHING, WORKSHOP } from '../session/support.ts';
import { seriousViolations } from './support/page.ts';
import { openTools } from './support/tools-page.ts';

const programs = inject('programs');
const PATIENCE = { interval: 25 };
const eventually = (read) => expect.poll(read, PATIENCE);

describe.skipIf(programs.missing)('the Tools screen', () => {
  let view, page, job;
  const field = (label) => page.getByLabel(label, { exact: true });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const tab = (name) => page.getByRole('tab', { name }).click();
  const result = () => page.locator('.result').innerText();
  const sentArguments = () => job.sent('tools/call')?.arguments;
  async function pick(name) {
    await field('Search the catalog').fill(name);
    await page.getByRole('heading', { name, exact: true }).waitFor();
    await page.keyboard.press('Enter');
  }

  beforeAll(async () => {
    view = await openTools({ programs });
    page = view.page;
    job = await view.connect(WORKSHOP);
  });

  afterAll(() => view?.close());

  test('the keyboard alone finds a tool and calls it, and what is not set is left out', async () => {
    await field('Search the catalog').pressSequentially('prices');
    await page.keyboard.press('Enter');
    await page.keyboard.type('Zoë');
    await page.keyboard.press('Enter');
    await expect.poll(sentArguments, PATIENCE).toStrictEqual({ customer: 'Zoë', lines: [] });
    await eventually(result).toContain('"lines" must not have fewer than 1');
  });

  test('nested objects, arrays, unions and null go out as they were filled in', async () => {
    await field('priority').selectOption('high');
    await button('send null').click();
    for (const sku of ['A', 'B']) {
      await button('Add to lines').click();
      await page.keyboard.type(sku);
    }
    await field('lines[1].amount').pressSequentially('1.50');
    await button('Set lines[1].part_of').click();
    await page.keyboard.type('C');
    await button('Remove lines[0]').click();
    await field('Kind of delivery').selectOption('by: pickup');
    await field('card').check();
    await button('Add to tags').click();
    await field('labels').pressSequentially('{"a": "b"}');
    await page.keyboard.press('Control+Enter');
    await expect.poll(sentArguments, PATIENCE).toStrictEqual({
      customer: 'Zoë',
      priority: 'high',
      note: null,
      lines: [{ sku: 'B', amount: 1.5, part_of: { sku: 'C' } }],
      delivery: { by: 'pickup' },
      extras: ['card'],
      tags: [],
      labels: { a: 'b' },
    });
  });

  test('text that cannot be read holds the call back, and axe-core finds nothing serious', async () => {
    await tab('History (2)');
    await tab('Form');
    await field('delivery.hour').fill('9 am');
    await button('Call').click();
    expect(await page.getByRole('alert').innerText()).toBe('This is not a number.');
    expect(view.sent.filter(({ message }) => message?.command?.type === 'call')).toHaveLength(2);
    await view.setTheme('light');
    expect(await seriousViolations(page)).toEqual([]);
  });

  test('JSON that the schema does not allow shows in the form, and is sent as typed', async () => {
    const typed = {
      customer: 7,
      lines: [],
      note: '',
      delivery: { by: 'post', street: 'High St' },
      stray: [1],
    };
    await tab('JSON');
    await field('Arguments as JSON').fill(JSON.stringify(typed));
    await tab('Form');
    expect(await field('delivery.street').inputValue()).toBe('High St');
    expect(await field('customer').inputValue()).toBe('7');
    await button('Call').click();
    await expect.poll(sentArguments, PATIENCE).toStrictEqual(typed);
  });

  test('the history brings back arguments and their result', async () => {
    await tab('History (3)');
    await page.getByTitle('Put these arguments in the form').last().click();
    expect(await field('customer').inputValue()).toBe('Zoë');
    expect(await result()).toContain('"Zoë"');
  });

  test('a reload keeps arguments and results, but no secret', async () => {
    await pick('sign_in');
    await page.keyboard.type('zoë');
    await field('dial').fill('only-the-schema-knows');
    expect(await field('dial').getAttribute('type')).toBe('password');
    await button('Call').click();
    await eventually(result).toContain('[secret]');
    await page.reload();
    await eventually(() => field('user').inputValue()).toBe('zoë');
    expect(await result()).toContain('Signed in');
    expect(JSON.stringify([[...view.stored], await page.evaluate('sessionStorage.state')])).not.toContain(
      'only-the',
    );
  });

  test('markup stays text', async () => {
    await pick('show_markup');
    await page.keyboard.press('Enter');
    await eventually(result).toContain('<b>bold</b>');
    expect(await page.locator('.heading').innerText()).toContain('<img src=x');
    expect(await page.locator('.item :is(img, b)').count()).toBe(0);
  });

  test('a crash ends the connection in the header too', async () => {
    await pick('crash');
    await page.keyboard.press('Enter');
    await eventually(() => page.getByRole('alert').innerText()).toContain('Out of bolts');
    expect(await page.locator('header').innerText()).toContain('Idle');
  });

  test("a prompt's argument is completed", async () => {
    job = await view.connect(EVERYTHING);
    await pick('completable-prompt');
    await page.keyboard.type('E');
    await eventually(() => page.locator('.suggestions li').allInnerTexts()).toEqual(['Engineering']);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await field('name').click();
    await page.getByRole('option', { name: 'Bob' }).click();
    await button('Get').click();
    await eventually(result).toMatch(/Bob.*Engineering/);
  });

  test('a link in a result leads to its resource', async () => {
    await pick('get-resource-links');
    await page.keyboard.press('Enter');
    await page.getByTitle('Go to this resource').nth(1).click();
    await button('Read').click();
    await eventually(result).toContain('Resource 2');
  });

  test('an elicitation request is a form, with its defaults filled in', async () => {
    await pick('trigger-elicitation-request');
    await page.keyboard.press('Enter');
    await field('String').fill('Zoë');
    expect(await seriousViolations(page)).toEqual([]);
    await button('Send').click();
    await eventually(result).toMatch(/Zoë[^]*42/);
    expect(await page.locator('.question').count()).toBe(0);
  });

  test('the page has thrown nothing', () => expect(view.errors).toEqual([]));
});
