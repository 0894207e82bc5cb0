import { resolve } from 'node:path';
import { InputError } from '../formats/errors.ts';
import type { FindingsReport } from '../formats/finding.ts';
import { FORMATS } from '../formats/names.ts';
import { applyPolicy } from '../lint/policy.ts';
import { Lines } from '../locate/lines.ts';
import { loadConfig } from '../workspace/config.ts';
import { readText, workspacePath } from '../workspace/files.ts';
import { expandPaths, filesNamed } from '../workspace/find-files.ts';
import { catalogKind } from './file-kinds/catalog.ts';
import { FILE_KINDS, kindOf } from './file-kinds/index.ts';
import { isUnreadable, type FileContext } from './file-kinds/kind.ts';
import { fixUntilSettled, isView, safePatch, withEdits, type Fixed } from './fix.ts';

export interface LintFilesRequest {
  root: string;
  /** Files, folders and globs, absolute or relative to the root. */
  files: readonly string[];
  fix?: boolean;
  configFile?: string;
}

export async function lintFiles({ root, files, fix, configFile }: LintFilesRequest): Promise<FindingsReport> {
  const context = { root, config: await loadConfig(root, configFile) };
  const what = `file to lint (${FILE_KINDS.flatMap((kind) => kind.names).join(', ')})`;
  const paths = await expandPaths(root, files, { find: findLintableFiles, what });

  // Every file is read before any is written, so that bad input changes nothing.
  const results: Fixed[] = [];
  for (const path of paths) results.push(await lintFile(path, context, fix));
  for (const { lines, fixed } of results) {
    if (fixed > 0)
      await (await import('../workspace/write.ts')).rewriteText(resolve(root, lines.file), lines.text);
  }

  const judged = results.map(({ linted }) => ({ linted, ...applyPolicy(linted.findings, context.config) }));
  return {
    format: FORMATS.findings,
    files: results.map(({ lines }) => lines.file),
    tools: sum(results.map(({ linted }) => linted.tools ?? 0)),
    findings: judged.flatMap(({ linted, findings }) => findings.map((finding) => withEdits(linted, finding))),
    suppressed: sum(judged.map(({ suppressed }) => suppressed)),
    fixed: fix ? sum(results.map(({ fixed }) => fixed)) : undefined,
  };
}

/** The files of a known kind in a folder and below, as absolute paths. Hidden folders are left out. */
export async function findLintableFiles(folder: string): Promise<string[]> {
  const names = FILE_KINDS.flatMap((kind) => kind.names);
  const sharedNames = FILE_KINDS.flatMap((kind) => kind.sharedNames ?? []);
  const found = await filesNamed(names, folder);
  for (const path of await filesNamed(sharedNames, folder)) {
    if (kindOf(path, await readText(path).catch(() => ''))) found.push(path);
  }
  return found.sort();
}

async function lintFile(path: string, context: FileContext, fix = false): Promise<Fixed> {
  const file = workspacePath(context.root, path);
  const lines = new Lines(file, await readText(path, file));
  const lint = await (kindOf(file, lines.text) ?? catalogKind).open(context);
  const linted = await lint(lines);
  const fault = linted.findings.find(isUnreadable);
  if (fault)
    throw new InputError(`${file}:${fault.location?.line}:${fault.location?.column}: ${fault.message}`);
  if (!fix || isView(file)) return { lines, linted, fixed: 0, passes: [] };
  return fixUntilSettled({ lines, linted, lint, config: context.config }, safePatch);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
