import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { cliPath, projectRoot } from '../../support/cli.ts';

/** The example's own `tsc` build would take most of each command's time, and a bundle starts sooner. */
const QUICK_BUILD = [
  join(projectRoot, 'node_modules/.bin/esbuild'),
  ...'src/index.ts --bundle --format=esm --platform=node --log-level=error --outfile=dist/index.js'.split(
    ' ',
  ),
  "--banner:js=import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);",
];

/** A copy of the example under `top`, and a shell there that has `mcp-assay`, its own home and only `variables`. */
export function exampleIn(top, variables) {
  const [root, home, bin] = ['issue-tracker', 'home', 'bin'].map((name) => join(top, name));
  cpSync(join(projectRoot, 'examples/issue-tracker'), root, {
    recursive: true,
    filter: (path) => !['dist', '.mcp-assay', 'node_modules'].includes(basename(path)),
  });
  for (const folder of [home, bin]) mkdirSync(folder);
  symlinkSync(join(projectRoot, 'node_modules'), join(top, 'node_modules'));
  writeFileSync(join(bin, 'mcp-assay'), `#!/bin/sh\nexec node '${cliPath}' "$@"\n`, { mode: 0o755 });
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
  const env = { PATH, HOME: home, NO_COLOR: '1', ...variables };

  const read = (file) => readFileSync(join(root, file), 'utf8');
  function write(file, content) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), typeof content === 'string' ? content : JSON.stringify(content));
  }

  /** A command that would not end gets Ctrl-C once it has printed `interruptAt`. */
  async function shell(command, { interruptAt, input = '' } = {}) {
    const child = spawn('bash', ['-o', 'pipefail', '-c', command], { cwd: root, env });
    const result = { output: '', stdout: '' };
    child.stdin.on('error', () => {}).end(input);
    child.stdout.on('data', (text) => (result.stdout += text));
    for (const stream of [child.stdout, child.stderr])
      stream.setEncoding('utf8').on('data', (text) => {
        result.output += text;
        if (!child.killed && interruptAt?.test(result.output)) child.kill('SIGINT');
      });
    const [code, signal] = await once(child, 'close');
    return { ...result, status: code ?? 128 + constants.signals[signal] };
  }

  async function prepare(command, { status = 0, ...options } = {}) {
    const result = await shell(command, options);
    if (result.status !== status) throw new Error(`${command} exited ${result.status}:\n${result.output}`);
    return result.stdout;
  }

  const config = JSON.parse(read('mcp-assay.json'));
  config.servers['issue-tracker'].build = QUICK_BUILD;
  write('mcp-assay.json', config);
  const build = () => prepare(QUICK_BUILD.map((word) => `"${word}"`).join(' '));
  return { read, write, shell, prepare, build };
}
