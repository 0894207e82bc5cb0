import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };

export const projectRoot = join(import.meta.dirname, '../../..');

export const scratchFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'assay é ')));
export const remove = (folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

/** As `npm run package` does it, which also rebuilds dist/. */
export function packageExtension(folder) {
  const vsix = join(folder, 'mcp-assay.vsix');
  const [, ...args] = manifest.scripts.package.split(' ');
  const vsce = join(projectRoot, 'node_modules/@vscode/vsce/vsce');
  execFileSync(process.execPath, [vsce, ...args, '--out', vsix], { cwd: projectRoot, stdio: 'pipe' });
  return vsix;
}
