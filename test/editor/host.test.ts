import { inject, onTestFinished, test } from 'vitest';
import { startEditor } from './support/code-server.ts';
import { copyOfExample, scratchWithLibraries } from './support/folders.ts';
import { buildHarness } from './support/harness.ts';
import { remove } from './support/vsix.ts';

const programs = inject('programs');

test.skipIf(programs.missing)('the host suite passes in code-server', { timeout: 300_000 }, async () => {
  const scratch = scratchWithLibraries();
  onTestFinished(() => remove(scratch));
  const harness = await buildHarness(scratch);
  const editor = await startEditor({ programs, installed: [inject('extension')], env: harness.env });
  onTestFinished(() => editor.stop(), 60_000);

  const remote = `vscode-remote://${new URL(editor.url).host}`;
  const payload = JSON.stringify([
    ['extensionDevelopmentPath', remote + harness.folder],
    ['extensionTestsPath', remote + harness.suite],
  ]);
  const page = await editor.browser.newPage();
  let exit;
  const exited = new Promise((resolve) => (exit = resolve));
  await page.exposeFunction('codeAutomationLog', () => {});
  await page.exposeFunction('codeAutomationExit', exit);
  await page.goto(`${editor.url}?${new URLSearchParams({ folder: copyOfExample(scratch), payload })}`);
  await exited;
  harness.expectAllPassed();
});
