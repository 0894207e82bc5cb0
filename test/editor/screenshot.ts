// npm run screenshot: takes the README's pictures in a real editor, on the example.
import { join } from 'node:path';
import { installExtension, startEditor } from './support/code-server.ts';
import { copyOfExample, scratchWithLibraries, SCRIPTED_MODEL } from './support/folders.ts';
import { findPrograms } from './support/programs.ts';
import { packageExtension, projectRoot, remove } from './support/vsix.ts';
import { openWindow } from './support/window.ts';

const programs = findPrograms();
if (programs.missing) throw new Error(programs.missing);
const scratch = scratchWithLibraries();
const settings = { 'editor.fontSize': 13, 'editor.wordWrap': 'on', 'breadcrumbs.enabled': true };
const installed = [installExtension(programs, packageExtension(scratch), scratch), SCRIPTED_MODEL];
const editor = await startEditor({ programs, installed, settings });
try {
  const window = await openWindow(editor, copyOfExample(scratch), { viewport: { width: 1440, height: 900 } });
  const { page, inspector } = window;
  await window.openFile('src/tools/read.ts');
  await window.command('MCP Assay: Check Server');
  await inspector.getByRole('button', { name: 'Check again' }).waitFor();
  await window.command('View: Toggle Primary Side Bar Visibility');
  await inspector
    .locator('.finding')
    .filter({ hasText: 'default-mismatch' })
    .getByTitle('Preview this patch')
    .first()
    .click();
  await page.locator('.squiggly-info').first().waitFor({ state: 'attached' });
  await window.command('Notifications: Clear All Notifications');
  await window.statusItem('Initializing').waitFor({ state: 'hidden' });
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(projectRoot, 'media/inspector.png') });

  const button = (name) => inspector.getByRole('button', { name }).first();
  await button('Try this patch…').click();
  await inspector.getByLabel('After').locator('ins').first().waitFor();
  await button(/^Try this patch$/).click();
  await window.row('.quick-input-list', 'scripted-reader').click();
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await inspector.getByLabel('Verdict').getByText('none lost').waitFor();
  await page.mouse.move(0, 0);
  await page
    .locator('.editor-group-container')
    .last()
    .screenshot({ path: join(projectRoot, 'media/patch.png') });
} finally {
  await editor.stop();
  remove(scratch);
}
