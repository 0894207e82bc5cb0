import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { isRunning, rawServer } from '../mcp/support.ts';
import { projectRoot, workspace } from '../support/cli.ts';

function startWorker(command) {
  const worker = fork(join(projectRoot, 'dist/worker.js'), { execArgv: [] });
  const events = [];
  worker.on('message', (message) =>
    message.type === 'ask' ? worker.send({ type: 'answer', id: message.id }) : events.push(...message.events),
  );
  worker.send({ type: 'run', job: 'check', request: { root: workspace(), server: { command } } });
  return { worker, events };
}

test('a job reaches the editor as its events, in order', async () => {
  const { worker, events } = startWorker(rawServer('typeless'));
  await once(worker, 'disconnect');
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events.flatMap(({ findings = [] }) => findings)).toContainEqual(
    expect.objectContaining({ rule: 'root-not-object' }),
  );
  expect(events.at(-1)).toMatchObject({ type: 'finished', exit_code: 1 });
});

test('the server ends when the editor goes away', async () => {
  const { worker, events } = startWorker(rawServer('silent'));
  const { pid } = await vi.waitUntil(() => events.find(({ type }) => type === 'process'), {
    timeout: 30_000,
  });
  expect(isRunning(pid)).toBe(true);
  worker.disconnect();
  await once(worker, 'exit');
  expect(isRunning(pid)).toBe(false);
});
