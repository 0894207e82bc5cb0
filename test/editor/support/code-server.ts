import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { killTree } from '../../../server/src/mcp/process-tree.ts';
import { launchBrowser } from './browser.ts';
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
  // What costs time and shows nothing of the extension.
  'typescript.tsserver.useSyntaxServer': 'always',
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'breadcrumbs.enabled': false,
};

/** The command line and environment of a code-server that keeps everything under `home`. */
function profileIn(home, programs, env = {}) {
  const extensions = join(home, 'extensions');
  return {
    extensions,
    code: [...programs.codeServer, '--user-data-dir', join(home, 'data'), '--extensions-dir', extensions],
    options: {
      env: { ...process.env, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: '{}', ...env },
    },
  };
}

/** Installs a .vsix under `home` as a user would, and returns the extension's folder. */
export function installExtension(programs, vsix, home) {
  const { extensions, code, options } = profileIn(home, programs);
  execFileSync(code[0], [...code.slice(1), '--install-extension', vsix], options);
  const [{ relativeLocation }] = JSON.parse(readFileSync(join(extensions, 'extensions.json'), 'utf8'));
  return join(extensions, relativeLocation);
}

/**
 * A real VS Code in a throwaway profile, and a browser to show it. It has the `vsix` installed, or else
 * a copy of each folder in `installed`.
 */
export async function startEditor({
  programs,
  vsix,
  installed = [],
  trust = false,
  settings = {},
  env = {},
}) {
  const home = scratchFolder();
  const { extensions, code, options } = profileIn(home, programs, env);
  mkdirSync(join(home, 'data/User'), { recursive: true });
  writeFileSync(join(home, 'data/User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  if (vsix) installExtension(programs, vsix, home);
  for (const folder of installed) cpSync(folder, join(extensions, basename(folder)), { recursive: true });

  const isolated =
    spawnSync(LOOPBACK_ONLY[0], [...LOOPBACK_ONLY.slice(1), 'nsenter', '--version']).status === 0;
  const [program, ...args] = [...(isolated ? LOOPBACK_ONLY : []), ...code, ...FLAGS];
  if (!trust) args.push('--disable-workspace-trust');
  const server = spawn(program, args, { ...options, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(server, 'exit');
  const kill = () => killTree({ pid: server.pid });
  process.once('exit', kill);
  const url = await addressOf(server);
  const browser = await launchBrowser(
    isolated ? browserBeside(server.pid, programs.browser, home) : programs.browser,
  );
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
