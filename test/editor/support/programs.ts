import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const CODE_SERVER = 'code-server=4.114.0';
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

function onPath(name) {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  return candidates.find((file) => existsSync(file));
}

/** The editor and the browser that shows it, or else `missing`: what to install. */
export function findPrograms() {
  const browser = process.env.CHROMIUM_PATH ?? BROWSERS.map(onPath).find(Boolean);
  if (!browser || !existsSync(browser)) {
    return { missing: 'Install Chromium, or set CHROMIUM_PATH to a Chromium or Chrome program.' };
  }
  const prefix = process.env.CODE_SERVER_PREFIX ?? join(homedir(), '.cache/mcp-assay/code-server');
  const entry = join(prefix, 'share/code-server/out/node/entry.js');
  const install = ['create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', CODE_SERVER];
  // micromamba replaces whatever is at the prefix.
  if (!existsSync(prefix)) spawnSync('micromamba', install, { stdio: 'inherit' });
  if (!existsSync(entry)) return { missing: `Install code-server: micromamba ${install.join(' ')}` };
  // Not bin/code-server: that script takes Node from the PATH, and under Node 20 no extension activates.
  return { browser, codeServer: [join(prefix, 'bin/node'), entry] };
}

/** Hands the programs to a project's tests, which are skipped if one is missing. */
export function providePrograms(project) {
  const programs = findPrograms();
  if (programs.missing && process.env.CI)
    throw new Error(`CI must run the editor tests. ${programs.missing}`);
  if (programs.missing) console.warn(`The ${project.name} tests are skipped. ${programs.missing}`);
  project.provide('programs', programs);
  return programs;
}
