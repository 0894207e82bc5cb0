import { posix } from 'node:path';
import { catalogKind } from './catalog.ts';
import type { FileKind } from './kind.ts';

/** The files that `lint` and the language server read. The first match counts. */
export const FILE_KINDS: readonly FileKind[] = [catalogKind];

/** The kind that a file's name settles, or else the one that its content shows. */
export function kindOf(file: string, text: string): FileKind | undefined {
  const base = posix.basename(file.replaceAll('\\', '/'));
  const matches = (name: string): boolean => (name[0] === '*' ? base.endsWith(name.slice(1)) : base === name);
  return (
    FILE_KINDS.find((kind) => kind.names.some(matches)) ?? FILE_KINDS.find((kind) => kind.recognises?.(text))
  );
}
