import { devNull } from 'node:os';
import { join, posix } from 'node:path';
import { readTextIfPresent } from '../files.ts';
import { likeliest, proposal, type Candidate } from './candidate.ts';
import { findMainFiles, locateIn } from './main-files.ts';

const FILE = 'go.mod';
const SERVER_LIBRARY = /\/(modelcontextprotocol\/go-sdk|mcp-go|mcp-golang|go-mcp)(\/v\d+)? v\S+[ \t]*\r?$/m;
const MODULE = /^module\s+"?(\S+?)(\/v\d+)?"?\s/m;
const IS_BUILT = /^(?![^]*\/\/go:build ignore)/;
const MAIN_MARKS = [/^func main\(\)/m, /^package main\b/m, IS_BUILT];

export async function proposeGo(root: string): Promise<Candidate[]> {
  const text = await readTextIfPresent(join(root, FILE), FILE);
  if (!text || !SERVER_LIBRARY.test(text)) return [];
  const mains = await findMainFiles(root, ['*.go', '*/*.go', '{cmd,*/cmd}/*/*.go'], MAIN_MARKS);
  const moduleName = posix.basename(MODULE.exec(text)?.[1] ?? 'server');
  const nameOf = (folder: string): string => (folder === '.' ? moduleName : posix.basename(folder));
  const folders = [...new Set(mains.map(({ file }) => posix.dirname(file)))];
  return likeliest(folders, nameOf).map((folder) => {
    const path = folder === '.' ? folder : `./${folder}`;
    return proposal(nameOf(folder), locateIn(FILE, text, MODULE), {
      command: ['go', 'run', path],
      // Fills the compiler's cache, so that a first compile does not count as a slow start.
      build: ['go', 'build', '-o', devNull, path],
    });
  });
}
