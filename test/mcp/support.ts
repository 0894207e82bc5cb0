import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { Connector } from '../../server/src/mcp/connector.ts';

const fixture = (name) => join(import.meta.dirname, 'fixtures', name);
export const rawServer = (...habits) => [process.execPath, fixture('raw-server.mjs'), ...habits];
export const sdkServer = (era) => [process.execPath, fixture('sdk-server.mjs'), era];

export const stdio = ([command, ...args], env = {}) => ({
  transport: 'stdio',
  command,
  args,
  cwd: process.cwd(),
  env: { ...process.env, ...env },
});
export const http = (url, more = {}) => ({ transport: 'http', url, headers: {}, ...more });

/** Serves on loopback until the test ends, and returns the origin. */
export async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** Runs `work` as a job with a connector, and returns its value or its error with the job's events. */
export async function withConnector(launch, work, { host = {}, ...options } = {}) {
  const outcome = { events: [], value: undefined, error: undefined };
  await runJob(
    'test',
    async (context) => {
      const connector = new Connector(launch, context, options);
      await work(connector).then(
        (value) => (outcome.value = value),
        (error) => (outcome.error = error),
      );
      await connector.close();
      return { exitCode: 0 };
    },
    {
      host: {
        readSecret: async () => undefined,
        storeSecret: async () => {},
        openBrowser: async () => false,
        ...host,
      },
      signal: new AbortController().signal,
      onEvent: (event) => outcome.events.push(event),
    },
  );
  return outcome;
}

/** A process that has ended but has not been reaped yet does not count. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
