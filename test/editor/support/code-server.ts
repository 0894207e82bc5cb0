import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { killTree } from '../../../server/src/mcp/process-tree.ts';
import { remove, scratchFolder } from './vsix.ts';

const LOOPBACK_ONLY = ['unshare', '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const FLAGS = `--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-proxy
  --disable-getting-started-override --ignore-last-opened`.split(/\s+/);
const QUIET_SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'typescript.disableAutomaticTypeAcquisition': true,
};

/** A real VS Code with the .vsix installed, in a throwaway profile, and a browser to show it. */
export async function startEditor({ programs, vsix, trust = false, settings = {}, env = {} }) {
  const home = scratchFolder();
  const extensions = join(home, 'extensions');
  const code = [
    ...programs.codeServer,
    '--user-data-dir',
    join(home, 'data'),
    '--extensions-dir',
    extensions,
  ];
  const options = {
    env: { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: '{}', ...env },
  };
  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  const installs = [vsix ?? []].flat().flatMap((file) => ['--install-extension', file]);
  if (vsix) execFileSync(code[0], [...code.slice(1), ...installs], options);

  const isolated =
    spawnSync(LOOPBACK_ONLY[0], [...LOOPBACK_ONLY.slice(1), 'nsenter', '--version']).status === 0;
  const [program, ...args] = [...(isolated ? LOOPBACK_ONLY : []), ...code, ...FLAGS];
  if (!trust) args.push('--disable-workspace-trust');
  const server = spawn(program, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(server, 'exit');
  const kill = () => killTree({ pid: server.pid });
  process.once('exit', kill);
  const url = await addressOf(server);
  const browser = await chromium.launch({
    executablePath: isolated ? browserBeside(server.pid, programs.browser, home) : programs.browser,
    args: ['--disable-gpu', '--disable-quic'],
  });
  return {
    url,
    browser,
    extensions,
    pid: server.pid,
    async stop() {
      await browser.close();
      process.off('exit', kill);
      kill();
      await exited;
      remove(home);
    },
  };
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    server.stdout.on('data', (text) => {
      const address = /HTTP server listening on (http:\S+)\s/.exec((output += text));
      if (address) resolve(address[1]);
    });
    server.on('exit', () => reject(new Error(`code-server did not start:\n${output}`)));
  });
}

/** A script that starts the browser in the editor's network namespace. */
function browserBeside(pid, browser, folder) {
  const script = join(folder, 'browser');
  const command = `exec nsenter --target ${pid} --user --net --preserve-credentials '${browser}' "$@"`;
  writeFileSync(script, `#!/bin/sh\n${command}\n`, { mode: 0o755 });
  return script;
}
