// Drafting, review and regression cases in a real VS Code, with a scripted model among the editor's own.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, inject, test } from 'vitest';
import { jsonLines, trial } from '../drafting/support.ts';
import { startEditor } from './support/code-server.ts';
import { copyOfExample, scratchWithLibraries, SCRIPTED_MODEL } from './support/folders.ts';
import { remove } from './support/vsix.ts';
import { openWindow } from './support/window.ts';

const programs = inject('programs');
const MODEL = 'vscode:test/scripted-writer';

describe.skipIf(programs.missing)('drafting in VS Code', () => {
  let scratch, example, editor, window, page, inspector;

  const read = (file) => JSON.parse(readFileSync(join(example, file), 'utf8'));
  const choose = (label) => window.row('.quick-input-list', label).click();
  async function type(prompt, text) {
    const box = page.locator('.quick-input-widget').filter({ hasText: prompt }).locator('input[type=text]');
    await box.fill(text);
    await box.press('Enter');
  }

  beforeAll(async () => {
    scratch = scratchWithLibraries();
    example = copyOfExample(scratch);
    rmSync(join(example, 'tracker.cases.json'));
    const calls = [['close_issue', { id: 'A-7' }]];
    writeFileSync(
      join(example, 'seen.trace.jsonl'),
      jsonLines(trial('Close A-7', calls, 'I have closed it.')),
    );
    editor = await startEditor({ programs, installed: [inject('extension'), SCRIPTED_MODEL] });
    window = await openWindow(editor, example);
    ({ page, inspector } = window);
  });

  afterEach(({ task }) =>
    page.screenshot({ path: join('.vscode-test', `${task.name.replace(/\W+/g, '-')}.png`) }),
  );

  afterAll(async () => {
    await editor?.stop();
    remove(scratch);
  });

  test('an empty Runs screen drafts a suite', async () => {
    await window.command('MCP Assay: Show Runs');
    await inspector.getByRole('button', { name: 'Draft cases' }).click();
    for (const label of ['two_projects_v1', 'editor_a', 'scripted-writer']) await choose(label);
    await window.line('"suite": "drafted"').waitFor();
    await inspector.getByText('plain-close-issue').first().waitFor();
    expect(read('drafted.cases.json').cases[0]).toMatchObject({
      principal: 'editor_a',
      model_written: MODEL,
    });
  });

  test("a review shows as a model's opinion", async () => {
    await window.command('MCP Assay: Review with a Model');
    await inspector.getByText("A model's opinion: It <b>misleads</b>.").waitFor();
    expect(await inspector.getByText(/1 opinion from/).textContent()).toContain(
      '1 more quoted text that is not there',
    );
  });

  test('a trace is saved as a regression case, and reviewed', async () => {
    await window.command('View: Close All Editors');
    await window.quickOpen('seen.trace.jsonl', 'seen.trace.jsonl');
    await inspector.getByTitle('Save as regression case').click();
    await choose('The calls that succeeded');
    await type('Who owns', 'tracker team');
    await type('Why is this', 'It once closed the wrong one.');
    await window.line('"owner": "tracker team"').waitFor();
    expect(read('regressions.cases.json').cases[0].expected.calls).toEqual([
      { tool: 'close_issue', arguments: { id: 'A-7' } },
    ]);
    await window.quickOpen('seen.trace.jsonl', 'seen.trace.jsonl');
    await inspector.getByTitle('Review with a model').click();
    const rubric = () =>
      Promise.all(
        page.frames().map((frame) =>
          frame
            .getByLabel('Rubric')
            .allTextContents()
            .catch(() => []),
        ),
      );
    await expect
      .poll(async () => String(await rubric()), { timeout: 45_000 })
      .toContain('false-success: 1 of concern');
  });
});
