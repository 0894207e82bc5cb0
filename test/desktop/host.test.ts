import { join } from 'node:path';
import { runTests, runVSCodeCommand } from '@vscode/test-electron';
import { onTestFinished, test } from 'vitest';
import { copyOfExample, scratchWithLibraries } from '../editor/support/folders.ts';
import { buildHarness } from '../editor/support/harness.ts';
import { packageExtension, remove } from '../editor/support/vsix.ts';

test('the host suite passes in desktop VS Code', async () => {
  const scratch = scratchWithLibraries();
  onTestFinished(() => remove(scratch));
  const harness = await buildHarness(scratch);
  const profile = [
    `--user-data-dir=${join(scratch, 'data')}`,
    `--extensions-dir=${join(scratch, 'extensions')}`,
  ];
  await runVSCodeCommand([...profile, '--install-extension', packageExtension(scratch)]);
  await runTests({
    extensionDevelopmentPath: harness.folder,
    extensionTestsPath: harness.suite,
    extensionTestsEnv: harness.env,
    launchArgs: [copyOfExample(scratch), ...profile],
  });
  harness.expectAllPassed();
});
