// Manual calls of the example's tools, in a real VS Code with the packaged .vsix.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { startEditor } from './support/code-server.ts';
import { copyOfExample, scratchWithLibraries } from './support/folders.ts';
import { processes } from './support/processes.ts';
import { remove } from './support/vsix.ts';
import { openWindow, screenshotFailures } from './support/window.ts';

const programs = inject('programs');
const PATIENCE = { timeout: 45_000, interval: 100 };

describe.skipIf(programs.missing)('the Tools screen in VS Code', () => {
  let scratch, example, editor, window, page, inspector;
  const button = (name) => inspector.getByRole('button', { name, exact: true });
  const field = (label) => inspector.getByLabel(label, { exact: true });
  const result = () => inspector.locator('.result').innerText();
  const dialog = () => page.locator('.monaco-dialog-box');
  const workers = () =>
    processes().filter(({ args }) => args.includes(editor.extensions) && args.includes('dist/worker.js'));
  async function call(tool, id) {
    await inspector.getByRole('option', { name: tool }).click();
    await field('id').fill(id);
    await field('id').press('Enter');
  }

  beforeAll(async () => {
    scratch = scratchWithLibraries();
    example = copyOfExample(scratch);
    editor = await startEditor({ programs, installed: [inject('extension')] });
    window = await openWindow(editor, example);
    ({ page, inspector } = window);
  });

  screenshotFailures(() => page);

  afterAll(async () => {
    await editor?.stop();
    remove(scratch);
  });

  test('a tool is called from its form', async () => {
    await window.command('MCP Assay: Show Inspector');
    await inspector.getByRole('tab', { name: 'Tools' }).click();
    await button('Connect').click();
    await call('get_issue', 'A-1');
    await expect.poll(result, PATIENCE).toMatch(/^Result[^]*"A-1"/);
  });

  test('a call that may write asks first', async () => {
    await call('close_issue', 'A-1');
    await dialog().getByRole('button', { name: 'Cancel' }).click();
    await expect.poll(result, PATIENCE).toContain('You did not allow the call.');
    await button('Call').click();
    await dialog().getByRole('button', { name: 'Call it' }).click();
    await expect.poll(result, PATIENCE).toContain('"closed"');
  });

  test('a call after a change of source runs the rebuilt server', async () => {
    const file = join(example, 'src/tools/read.ts');
    writeFileSync(file, readFileSync(file, 'utf8').replace('Get an issue', 'Fetch an issue'));
    await call('get_issue', 'A-2');
    await expect
      .poll(() => inspector.locator('.item').innerText(), PATIENCE)
      .toMatch(/Fetch an issue[^]*Result[^]*"A-2"/);
  });

  test('disconnecting ends the job, and a reload loses nothing and starts nothing', async () => {
    expect(workers()).toHaveLength(1);
    await field('id').fill('A-3');
    await button('Disconnect').click();
    await expect.poll(workers, PATIENCE).toEqual([]);
    // Not the browser's reload, which does not wait for the editor to store its state.
    await Promise.all([page.waitForEvent('load'), window.command('Developer: Reload Window')]);
    await expect.poll(() => field('id').inputValue(), PATIENCE).toBe('A-3');
    await expect.poll(result, PATIENCE).toContain('"A-2"');
    await inspector.getByRole('tab', { name: 'History (2)' }).waitFor();
    await button('Show in the trace').click();
    await expect
      .poll(
        () => inspector.getByRole('listbox').getByRole('option', { selected: true }).innerText(),
        PATIENCE,
      )
      .toContain('get_issue');
    expect(workers()).toEqual([]);
  });

  test('a call starts the server by itself', async () => {
    await inspector.getByRole('tab', { name: 'Tools' }).click();
    await button('Call').click();
    await expect.poll(result, PATIENCE).toContain('"A-3"');
  });
});
