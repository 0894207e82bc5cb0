import { join } from 'node:path';
import type { Location } from '../../formats/finding.ts';
import { Lines } from '../../locate/lines.ts';
import { readTextIfPresent } from '../files.ts';

/** Keeps discovery quick in a large repository. The shallowest files are read. */
const MOST_FILES = 500;

/** Where `pattern` first matches, or the start of the file. */
export function locateIn(file: string, text: string, pattern: RegExp): Location {
  const match = pattern.exec(text);
  const start = match?.index ?? 0;
  return new Lines(file, text).location({ start, end: start + (match?.[0].length ?? 0) });
}

/** The files among `globs` whose text matches every one of `marks`, each located at the first mark. */
export async function findMainFiles(root: string, globs: string[], marks: RegExp[]): Promise<Location[]> {
  const { glob } = await import('tinyglobby');
  const ignore = [
    '**/{node_modules,vendor,venv,env,test,tests,testdata,examples,docs}/**',
    '**/{test_*,*_test.*}',
  ];
  const files = await glob(globs, { cwd: root, ignore, followSymbolicLinks: false });
  const depth = (file: string): number => file.split('/').length;
  const shallowest = files.sort((a, b) => depth(a) - depth(b) || a.localeCompare(b)).slice(0, MOST_FILES);
  const found: Location[] = [];
  for (const file of shallowest) {
    const text = await readTextIfPresent(join(root, file)).catch(() => undefined);
    if (text && marks.every((mark) => mark.test(text))) found.push(locateIn(file, text, marks[0]!));
  }
  return found;
}
