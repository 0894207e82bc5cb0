// Runs before any dependency is installed, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const root = dirname(import.meta.dirname);

const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), 'utf8'));

/** Runs a Node script in the project's root and returns its exit status. */
export function node(args, options) {
  return spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit', ...options }).status ?? 1;
}

/** npm's own script is run by Node, since `npm` is no executable on Windows. */
function npm(...args) {
  if (!process.env.npm_execpath) throw new Error('Run this script through npm: npm start or npm test.');
  return node([process.env.npm_execpath, ...args]);
}

function isInstalled([name, version]) {
  const manifest = ['node_modules', name, 'package.json'];
  return existsSync(join(root, ...manifest)) && readJson(...manifest).version === version;
}

/** Installs what is missing, then builds. Exits if a step fails. */
export function installAndBuild(...buildFlags) {
  const installed = Object.entries(readJson('package.json').devDependencies).every(isInstalled);
  const status =
    (installed ? 0 : npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund')) ||
    node(['esbuild.mjs', ...buildFlags]);
  if (status !== 0) process.exit(status);
}
