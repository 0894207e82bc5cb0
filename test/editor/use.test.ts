// The Import screen, in a plain page and in VS Code. LOOK=FOLDER also saves pictures.
import { join } from 'node:path';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { chat, claudeCode, imported, jsonl, REQUEST, STORY } from '../import/support.ts';
import { workspace } from '../support/cli.ts';
import { startEditor } from './support/code-server.ts';
import { jobMessages, openPage, seriousViolations } from './support/page.ts';
import { openWindow } from './support/window.ts';

const programs = inject('programs');
const { LOOK } = process.env;
const steps = [...STORY, ['close_issue', {}, '<img src=x onerror=alert(1)>', true], ['Bash', {}, 'ok']];
const sessions = jsonl(['a', 'b', 'c'].flatMap((session) => claudeCode(steps, session)));

describe.skipIf(programs.missing)('an import', () => {
  test('shows each tool, its findings and its examples, all as text', async () => {
    const view = await openPage({ programs, height: 620 });
    onTestFinished(() => view.close());
    const { page } = view;
    const { events } = await imported({ 'a.jsonl': `${sessions}{"cut`, 'b.json': chat() });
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

  test('starts from a command in VS Code, and an example opens in the viewer', async () => {
    const root = workspace({ 'README.md': '', '.mcp-assay/recordings/a.jsonl': sessions });
    const editor = await startEditor({ programs, vsix: inject('vsix') });
    onTestFinished(() => editor.stop());
    const { page, inspector, command, row } = await openWindow(editor, root);
    await command('MCP Assay: Import Transcripts');
    await row('.quick-input-list', 'recordings').click();
    await inspector.getByText('21 calls of 5 tools').waitFor();
    await inspector.getByRole('button', { name: 'an empty result' }).first().click();
    const showsRequest = async () =>
      (
        await Promise.all(
          page.frames().map((frame) =>
            frame
              .getByText(REQUEST)
              .count()
              .catch(() => 0),
          ),
        )
      ).some(Boolean);
    await expect.poll(showsRequest, { timeout: 45_000 }).toBe(true);
    if (LOOK) await page.screenshot({ path: join(LOOK, 'use-editor.png') });
  });
});
