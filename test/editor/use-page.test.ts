// The Import screen, in a plain page. LOOK=FOLDER also saves pictures.
import { join } from 'node:path';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { chat, imported } from '../import/support.ts';
import { jobMessages, openPage, seriousViolations } from './support/page.ts';
import { SESSIONS } from './support/sessions.ts';

const programs = inject('programs');
const { LOOK } = process.env;

describe.skipIf(programs.missing)('an import', () => {
  test('shows each tool, its findings and its examples, all as text', async () => {
    const view = await openPage({ programs, height: 620 });
    onTestFinished(() => view.close());
    const { page } = view;
    const { events } = await imported({ 'a.jsonl': `${SESSIONS}{"cut`, 'b.json': chat() });
    await view.post(...jobMessages({ kind: 'import', events }), { type: 'navigate', to: { screen: 'use' } });
    expect(await page.getByRole('row', { name: 'find_issues' }).locator('td').allInnerTexts()).toEqual([
      '8',
      '~4',
      '4',
      '4',
      '0',
      '26 / 26',
    ]);
    await page.getByText('1 line could not be read').waitFor();
    await page.getByRole('button', { name: 'close_issue', exact: true }).click();
    await page.locator('.use-detail').getByRole('button', { name: 'an error' }).click();
    await expect
      .poll(() => view.sent.at(-1).message)
      .toEqual({ type: 'openExample', job: 'import', tool: 4, example: 0 });
    expect(await (LOOK ? view.look(join(LOOK, 'use.png')) : seriousViolations(page))).toEqual([]);
    expect([await page.locator('img').count(), view.errors]).toEqual([0, []]);
  });
});
