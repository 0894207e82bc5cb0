import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startCli, workspace } from '../support/cli.ts';

const catalog = (inputSchema) =>
  JSON.stringify([{ name: 'read_gauge', description: 'Read the level of the harbour gauge.', inputSchema }]);

test('lint --watch lints again after each save, and outlives a broken file', async () => {
  const cwd = workspace({ 'tools.json': catalog({ properties: {} }) });
  const { child, output } = startCli(['lint', '--watch', 'tools.json'], { cwd });
  onTestFinished(() => void child.kill());
  const runs = (amount) =>
    vi.waitFor(() => expect(output.stderr.split('Watching').length).toBeGreaterThan(amount), {
      timeout: 30_000,
    });

  await runs(1);
  expect(output.stdout).toContain('1 error');
  writeFileSync(join(cwd, 'tools.json'), '[{');
  await runs(2);
  expect(output.stderr).toContain('tools.json:1:3');
  await vi.waitFor(
    () => {
      writeFileSync(join(cwd, 'tools.json'), catalog({ type: 'object', properties: {} }));
      expect(output.stdout.split('(1 tool)').at(-2)).not.toContain('error');
    },
    { timeout: 30_000, interval: 500 },
  );
});
