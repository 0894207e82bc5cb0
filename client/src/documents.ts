import { CASE_FILES, CONFIG_FILE, PROBE_MANIFEST_FILE } from '../../server/src/formats/names.ts';

interface FileFilter {
  scheme: 'file';
  pattern: string;
}

const files = (...names: string[]): FileFilter[] =>
  names.map((name) => ({ scheme: 'file', pattern: `**/${name}` }));

export const CASE_DOCUMENTS = files(...CASE_FILES);
export const PROBE_MANIFEST = files(PROBE_MANIFEST_FILE);
export const OWN_FILES = files(
  'tools.json',
  '*.{tools.json,case.json,cases.json,cases.jsonl}',
  CONFIG_FILE,
  PROBE_MANIFEST_FILE,
);
export const MCPB_MANIFEST = files('manifest.json');
export const SOURCE_FILES = files('*.{ts,mts,cts,tsx,js,mjs,cjs,jsx,py,go}');
