import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readDotEnv } from '../../../server/src/agent/providers/access.ts';
import type { Config } from '../../../server/src/formats/config.ts';
import { messageOf } from '../../../server/src/formats/errors.ts';
import type { Offer } from '../../../server/src/formats/inspector/runs.ts';
import { CASE_FILES, SHARED_FOLDER } from '../../../server/src/formats/names.ts';
import { clip } from '../../../server/src/formats/words.ts';
import { SUITE_NAME } from '../../../server/src/workspace/add-case.ts';
import { loadCases } from '../../../server/src/workspace/cases.ts';
import { loadConfig } from '../../../server/src/workspace/config.ts';
import { workspacePath } from '../../../server/src/workspace/files.ts';
import { filesNamed } from '../../../server/src/workspace/find-files.ts';
import { localPath } from '../../../server/src/workspace/local-folder.ts';

const FIRST_SUITE = 'main.cases.json';
const SHOWN_REQUEST = 300;

export async function offerOf(root: string): Promise<Offer> {
  const faults: string[] = [];
  const [loaded, config, files] = await Promise.all([
    loadCases(root, []).catch((error: unknown) => (faults.push(messageOf(error)), [])),
    loadConfig(root).catch((error: unknown): Config => (faults.push(messageOf(error)), {})),
    filesNamed(CASE_FILES, root),
  ]);
  const suites = files.filter((file) => SUITE_NAME.test(file)).map((file) => workspacePath(root, file));
  return {
    cases: loaded.map(({ case: { case_id, request, category, fixed_calls } }) => ({
      case_id,
      request: clip(request, SHOWN_REQUEST),
      category,
      isFixed: fixed_calls !== undefined,
    })),
    fault: faults.join('\n') || undefined,
    suites: suites.length > 0 ? suites : [FIRST_SUITE],
    // Names only: their values may hold secrets.
    principals: Object.keys(config.principals ?? {}),
    fixtures: Object.entries(config.fixtures ?? {}).map(([name, { disposable = false }]) => ({
      name,
      disposable,
    })),
    surfaces: Object.keys(config.surfaces ?? {}),
    hasCassettes: [join(root, SHARED_FOLDER, 'cassettes'), localPath(root, 'cassettes')].some(existsSync),
  };
}

/** In EVAL_MODELS and the configuration. A file that cannot be read names none. */
export async function modelsNamedIn(root: string): Promise<string[]> {
  const { models = {}, presets = {} } = await loadConfig(root).catch((): Config => ({}));
  const filed = await readDotEnv(root).then(
    ({ EVAL_MODELS }) => EVAL_MODELS,
    () => '',
  );
  return [
    ...[process.env.EVAL_MODELS, filed].flatMap((list) => list?.match(/[^\s,]+/g) ?? []),
    ...Object.keys(models),
    ...Object.values(presets).flatMap((preset) => preset.models ?? []),
  ];
}
