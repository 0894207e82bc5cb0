// Drafting, review and regression cases in a real VS Code, with a scripted model behind a provider's SDK.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { jsonLines, linesOf, MODEL, trial } from '../drafting/support.ts';
import { startMockProvider } from '../support/mock-provider.ts';
import { startEditor } from './support/code-server.ts';
import { copyOfExample, scratchWithLibraries } from './support/folders.ts';
import { remove } from './support/vsix.ts';
import { openWindow } from './support/window.ts';

const programs = inject('programs');

function answer({ request }) {
  const tasks = linesOf(request, '{"number"');
  if (tasks.length > 0)
    return {
      cases: tasks.map(({ number }) => ({ number, request: `See to job ${tasks.length}-${number}` })),
    };
  const opinion = { reason: 'It <b>misleads</b>.', kind: 'untrue-annotation', tool: 'get_issue' };
  return request.startsWith('The trace')
    ? { ratings: [{ ...opinion, dimension: 'false-success', rating: 'concern', quote: 'I have closed' }] }
    : { findings: ['"readOnlyHint": true', 'words of its own'].map((quote) => ({ ...opinion, quote })) };
}

describe.skipIf(programs.missing)('drafting in VS Code', () => {
  let scratch, example, provider, editor, window, page, inspector;

  const read = (file) => JSON.parse(readFileSync(join(example, file), 'utf8'));
  const choose = (label) => window.row('.quick-input-list', label).click();
  const look = (name) => page.screenshot({ path: join('.vscode-test', `${name}.png`) });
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
    provider = await startMockProvider((seen) => ({ text: JSON.stringify(answer(seen)) }));
    editor = await startEditor({
      programs,
      vsix: [inject('vsix')],
      env: { ...provider.env, EVAL_MODELS: MODEL },
    });
    window = await openWindow(editor, example);
    ({ page, inspector } = window);
  });

  afterAll(async () => {
    await editor?.stop();
    await provider?.close();
    remove(scratch);
  });

  test('an empty Runs screen drafts a suite', async () => {
    await window.command('MCP Assay: Show Runs');
    await inspector.getByRole('button', { name: 'Draft cases' }).click();
    for (const label of ['two_projects_v1', 'editor_a', MODEL]) await choose(label);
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
    await look('review-catalog');
  });

  test('a trace is saved as a regression case, and reviewed', async () => {
    await window.command('View: Close All Editors');
    await window.quickOpen('seen.trace.jsonl', 'seen.trace.jsonl');
    await inspector.getByTitle('Save as regression case').click();
    await choose('The calls that succeeded');
    await look('save-case');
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
    await look('review-trace');
  });
});
