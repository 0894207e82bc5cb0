import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JobProcess } from '../../client/src/jobs/process.ts';
import { projectRoot } from '../support/cli.ts';
import { project } from './support.ts';

test('a cancel in the editor waits for a tear-down that outlasts its grace period', async () => {
  const touch = (name, ms) => `setTimeout(() => require('fs').writeFileSync('${name}', ''), ${ms})`;
  const desk = {
    setup: ['node', '-e', `${touch('begun', 0)}; setInterval(() => {}, 1000)`],
    teardown: ['node', '-e', touch('undone', 3200)],
  };
  const { root, command, find } = await project({
    server: 'desk',
    config: { fixtures: { desk } },
    cases: [{ case_id: 'a', request: 'Look', fixture: 'desk', expected: {} }],
  });
  const request = { root, files: [], mode: 'dry', fixtures: true, server: { command: command.slice(1) } };
  const job = new JobProcess(
    join(projectRoot, 'dist/worker.js'),
    { type: 'run', job: 'run', request },
    {},
    { events() {}, trouble() {} },
  );
  await expect.poll(() => find('begun'), { timeout: 30_000 }).toEqual(['begun']);
  job.cancel();
  await job.ended;
  expect(find('undone')).toEqual(['undone']);
});
