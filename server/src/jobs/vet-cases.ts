import { dirname, resolve } from 'node:path';
import type { Catalog } from '../formats/catalog.ts';
import type { Config } from '../formats/config.ts';
import { faultsError } from '../formats/errors.ts';
import type { Finding } from '../formats/finding.ts';
import { toPath, type Json } from '../formats/json.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import type { Surface } from '../formats/run-config.ts';
import { applyPolicy } from '../lint/policy.ts';
import { checkRecord } from '../lint/records/check.ts';
import { JsoncFile } from '../locate/jsonc.ts';
import type { LoadedCase } from '../workspace/cases.ts';
import { readText, workspacePath } from '../workspace/files.ts';
import { Survey } from '../workspace/survey.ts';

export interface VetRequest {
  root: string;
  configFile?: string;
  config: Config;
  cases: readonly LoadedCase[];
  /** Without one, tools and arguments are not checked. */
  catalog?: Pick<Catalog, 'tools'>;
  surface?: Surface;
}

/**
 * Checks cases, and the effects, principals and fixtures that they name, before anything is spent.
 * Errors are thrown as one input error with their places. The lesser findings are returned.
 */
export async function vetCases({
  root,
  configFile,
  config,
  cases,
  catalog,
  surface,
}: VetRequest): Promise<Finding[]> {
  const configPath = resolve(root, configFile ?? CONFIG_FILE);
  const survey = new Survey(root, dirname(configPath));
  const listed = catalog && [{ label: "the server's catalog", tools: catalog.tools }];
  const routes = listed && (await survey.routes(listed, surface ? [surface] : []));
  const known = { config, routes };
  const found: Finding[] = cases.flatMap((loaded) =>
    checkRecord('case', loaded.case as Json, known).map((finding) => ({
      ...finding,
      location: loaded.locate(toPath(finding.pointer!), finding.anchor),
    })),
  );

  const named = new Set(
    cases.flatMap(({ case: { principal, fixture, expected } }) => [
      `principals/${principal}`,
      `fixtures/${fixture}`,
      ...[...(expected.forbidden_effects ?? []), ...(expected.required_effects ?? [])].map(
        (name) => `effects/${name}`,
      ),
    ]),
  );
  const inConfig = checkRecord('config', config as Json, known).filter(({ pointer }) =>
    named.has(toPath(pointer!).slice(0, 2).join('/')),
  );
  if (inConfig.length > 0) {
    const file = new JsoncFile(workspacePath(root, configPath), await readText(configPath));
    for (const finding of inConfig)
      found.push({ ...finding, location: file.locate(toPath(finding.pointer!), finding.anchor) });
  }

  const { findings } = applyPolicy(found, config);
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw faultsError(errors);
  return findings;
}
