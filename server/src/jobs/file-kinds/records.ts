import { CASE_FILES, CONFIG_FILE, PROBE_MANIFEST_FILE } from '../../formats/names.ts';
import type { FileKind } from './kind.ts';
import type { RecordFileKind } from './record-linter.ts';

const has = (text: string, key: string): boolean => text.includes(`"${key}"`);
const isOurOutput = (text: string): boolean => /"format"\s*:\s*"mcp-assay\./.test(text);

/** The linter loads every format, so it waits for the first such file. */
function opener(kind: RecordFileKind): FileKind['open'] {
  return async (context) => {
    const linter = new (await import('./record-linter.ts')).RecordLinter(kind, context);
    return (lines, unchanged) => linter.lint(lines, unchanged);
  };
}

export const casesKind: FileKind = {
  names: CASE_FILES,
  recognises: (text) =>
    has(text, 'case_id') && (has(text, 'request') || has(text, 'expected')) && !isOurOutput(text),
  readsOtherFiles: true,
  open: opener('cases'),
};

export const manifestKind: FileKind = {
  names: [PROBE_MANIFEST_FILE],
  recognises: (text) =>
    /"probes"\s*:\s*\[/.test(text) && (has(text, 'probe') || has(text, 'access')) && !isOurOutput(text),
  readsOtherFiles: true,
  open: opener('manifest'),
};

export const configKind: FileKind = { names: [CONFIG_FILE], readsOtherFiles: true, open: opener('config') };
