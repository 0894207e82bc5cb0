import { isNamed } from '../../workspace/find-files.ts';
import { catalogKind } from './catalog.ts';
import type { FileKind } from './kind.ts';
import { casesKind, configKind, manifestKind } from './records.ts';

/** The files that `lint` and the language server read. The first match counts. */
export const FILE_KINDS: readonly FileKind[] = [catalogKind, casesKind, manifestKind, configKind];

/** The kind that a file's name settles, or else the one that its content shows. */
export function kindOf(file: string, text: string): FileKind | undefined {
  return (
    FILE_KINDS.find((kind) => isNamed(file, kind.names)) ?? FILE_KINDS.find((kind) => kind.recognises?.(text))
  );
}
