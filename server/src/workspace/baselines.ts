import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { AcceptedErrors } from '../compare/baseline/accepted.ts';
import type { Baseline } from '../formats/baseline.ts';
import { InputError } from '../formats/errors.ts';
import { member, type Json } from '../formats/json.ts';
import { BASELINE_SUFFIX, FORMATS, SHARED_FOLDER } from '../formats/names.ts';
import { listOf } from '../formats/words.ts';
import { readText, workspacePath } from './files.ts';

export interface BaselineFile {
  path: string;
  /** As reports name it. */
  file: string;
  baseline: Baseline;
}

/** One for each server. A faulty one is an input error with its place. */
export async function loadBaselines(root: string, folder: string = root): Promise<BaselineFile[]> {
  const shared = join(folder, SHARED_FOLDER);
  const names = (await readdir(shared).catch(() => [])).filter((name) => name.endsWith(BASELINE_SUFFIX));
  if (names.length === 0) return [];
  const [{ Baseline: shape }, { parseKept }] = await Promise.all([
    import('../formats/baseline.ts'),
    import('./kept-file.ts'),
  ]);
  return Promise.all(
    names.sort().map(async (name) => {
      const path = join(shared, name);
      const file = workspacePath(root, path);
      return { path, file, baseline: parseKept(shape, FORMATS.baseline, file, await readText(path, file)) };
    }),
  );
}

export function labelOf({ declared, name }: Baseline['server']): string {
  return declared ?? name;
}

/** By the declared name where both have one, so that a server is found whether it is chosen by name, command or URL. */
export function baselinesOfServer(all: readonly BaselineFile[], server: Baseline['server']): BaselineFile[] {
  const sameLabel = all.filter(({ baseline }) => baseline.server.declared === server.declared);
  const exact = sameLabel.filter(({ baseline }) => labelOf(baseline.server) === labelOf(server));
  if (exact.length > 0) return exact;
  return all.filter(
    ({ baseline: { server: kept } }) =>
      kept.name === server.name && (kept.declared === undefined || server.declared === undefined),
  );
}

export function baselineOfServer(
  all: readonly BaselineFile[],
  server: Baseline['server'],
): BaselineFile | undefined {
  const found = baselinesOfServer(all, server);
  if (found.length < 2) return found[0];
  throw new InputError(
    `${listOf(found.map(({ file }) => file))} are each of a server called "${labelOf(server)}". Choose the server with --server, or delete all but one.`,
  );
}

/** A catalog in a file does not say whose it is, so it has the baseline that shares the most tools with it. */
export function acceptedIn(all: readonly BaselineFile[], tools: readonly Json[] = []): AcceptedErrors {
  if (all.length === 0) return new AcceptedErrors();
  const names = new Set(tools.map((tool) => member(tool, 'name')));
  const shares = all.map(
    ({ baseline }) => baseline.contract.tools.filter(({ name }) => names.has(name)).length,
  );
  const most = Math.max(...shares);
  return new AcceptedErrors(most > 0 ? all[shares.indexOf(most)]!.baseline.findings : []);
}
