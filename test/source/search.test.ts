import { expect, onTestFinished, test, vi } from 'vitest';
import { readSources } from '../../server/src/workspace/source-files.ts';
import { workspace } from '../support/cli.ts';

test('on a machine that is very busy, a small project is still read whole, and a large one is cut short', async () => {
  const project = (amount) =>
    workspace(Object.fromEntries(Array.from({ length: amount }, (_, n) => [`src/tools/${n}.ts`, ''])));
  const [small, large] = [project(20), project(400)];
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  onTestFinished(() => clock.mockRestore());
  expect((await readSources(small, 'dist/index.js')).files).toHaveLength(20);
  expect((await readSources(large, 'dist/index.js')).files).toHaveLength(300);
});
