import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const projectRoot = join(import.meta.dirname, '../..');
export const cliPath = join(projectRoot, 'dist/cli.js');

/** A folder with these files, removed when the test ends. Anything but text is written as JSON. */
export function workspace(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'mcp assay ')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    const raw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(root, name), raw ? content : JSON.stringify(content, null, 2));
  }
  return root;
}

/** Starts the built CLI, in an empty workspace unless `cwd` is given. */
export function startCli(args, { cwd = workspace(), env = {} } = {}) {
  const child = spawn(process.execPath, [cliPath, ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const done = once(child, 'close').then(([status]) => ({
    status,
    ...output,
    json: () => JSON.parse(output.stdout),
  }));
  return { child, output, done };
}

export const runCli = (args, options?) => startCli(args, options).done;
