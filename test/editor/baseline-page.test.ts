// The review list in a plain page, with real jobs in the editor's place. LOOK=FOLDER also saves pictures.
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { answersOk, faulty, manifestOf, shelf, tool } from '../baseline/support.ts';
import { editorJob } from '../inspector/run-support.ts';
import { openPage, seriousViolations } from './support/page.ts';

const programs = inject('programs');

test.skipIf(programs.missing)(
  'a baseline is created, and updated once each change has a reason',
  async () => {
    const { root, set, read } = shelf(
      { tools: [tool('find_book'), tool('lend_book')] },
      { 'mcp-eval.manifest.json': manifestOf(answersOk()) },
    );
    let jobs = 0;
    const view = await openPage({
      programs,
      height: 520,
      async onMessage({ message }) {
        if (message?.type !== 'start') return;
        const job = String(++jobs);
        await view.post({ type: 'jobs', jobs: [{ id: job, kind: 'baseline' }] });
        const { events } = await editorJob('baseline', root, message, { checklist: async () => {} });
        await view.post({ type: 'events', job, events });
      },
    });
    onTestFinished(view.close);
    const { page } = view;
    const button = (name) => page.getByRole('button', { name }).first();
    async function look(name) {
      const { LOOK } = process.env;
      expect(await (LOOK ? view.look(join(LOOK, `baseline-${name}.png`)) : seriousViolations(page))).toEqual(
        [],
      );
      expect([await page.locator('img, b').count(), view.errors]).toEqual([0, []]);
    }

    await view.post({ type: 'navigate', to: { screen: 'baseline' } });
    await button('Compare with the baseline').click();
    await button('Create the baseline').click();
    await page.getByText('The baseline is created').waitFor();
    await look('created');

    const tools = [faulty('find_book'), tool('<b>bold</b>')];
    set({ tools, answer: 'no' });
    await button('Compare again').click();
    const reasons = page.getByRole('textbox');
    await reasons.first().fill('Lending has moved to another server.');
    expect(await button('Update the baseline').isDisabled()).toBe(true);
    await look('review');
    await reasons.nth(1).fill('Known.');
    await button(/^Use for/).click();

    // What changes after the review is not let through with it.
    set({ tools: [...tools, tool('shelve_book')], answer: 'no' });
    await button('Update the baseline').click();
    await page.getByRole('alert').waitFor();
    expect(JSON.parse(read()).log).toEqual([]);
    await page.getByRole('textbox', { name: 'shelve_book' }).fill('New.');
    await button('Update the baseline').click();
    await page.getByText('The baseline is updated').waitFor();
    expect(JSON.parse(read()).log.map(({ reason }) => reason)).toEqual([
      'Lending has moved to another server.',
      'Known.',
      'New.',
    ]);
  },
);
