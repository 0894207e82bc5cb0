import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { projectRoot, scratchFolder } from './vsix.ts';

/** A scratch folder in which a server's copy finds the project's libraries. */
export function scratchWithLibraries() {
  const scratch = scratchFolder();
  symlinkSync(join(projectRoot, 'node_modules'), join(scratch, 'node_modules'), 'junction');
  return scratch;
}

/** Tests edit and save files, so they open only copies. */
function copyOf(source, scratch, name = basename(source)) {
  const folder = join(scratch, name);
  const filter = (file) => !['dist', '.mcp-assay'].includes(basename(file));
  cpSync(join(projectRoot, source), folder, { recursive: true, filter });
  return folder;
}

export const copyOfExample = (scratch, name?) => copyOf('examples/issue-tracker', scratch, name);
export const copyOfNotes = (scratch, name?) => copyOf('test/editor/fixtures/notes', scratch, name);

export const writeJson = (file, value) => writeFileSync(file, JSON.stringify(value, null, 2));

/** An extension that offers scripted models as the editor's own. */
export const SCRIPTED_MODEL = join(projectRoot, 'test/editor/fixtures/scripted-model');
