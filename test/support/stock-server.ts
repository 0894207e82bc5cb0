import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { afterAll, expect, onTestFinished } from 'vitest';
import { projectRoot, runCli } from './cli.ts';

/** A copy of a server's source, so that nothing is built or installed in the repository. */
export function copyOfServer(folder) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'mcp assay ')));
  const filter = (path) => !/^(dist|node_modules|\.venv|\.mcp-assay)$/.test(basename(path));
  cpSync(join(projectRoot, folder), root, { recursive: true, filter });
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return root;
}

/** Starts a server on HTTP until the test ends, and returns the URL that it announces. */
export async function serveHttp([program, ...args], cwd) {
  const child = spawn(program, [...args, '--http', '0'], { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await closed;
  });
  let said = '';
  return new Promise((resolve, reject) => {
    child.stderr.setEncoding('utf8').on('data', (text) => {
      const address = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec((said += text));
      if (address) resolve(`${address[0]}/mcp`);
    });
    closed.then(() => reject(new Error(`The server ended: ${said}`)), reject);
  });
}

/** Runs `check`, which must pass with no error, and returns its report. */
export async function checkCleanly(cwd, ...args) {
  const { status, stdout, stderr, json } = await runCli(['check', '--format', 'json', ...args], { cwd });
  expect(status, stderr + stdout).toBe(0);
  const report = json();
  expect(report.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  return { ...report, stderr };
}
