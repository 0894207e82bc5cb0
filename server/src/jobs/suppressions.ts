import { isDeepStrictEqual } from 'node:util';
import type { Config, Suppression } from '../formats/config.ts';
import type { Finding } from '../formats/finding.ts';
import { member, type Json } from '../formats/json.ts';
import type { RuleInfo } from '../formats/rule.ts';
import { CatalogLinter } from '../lint/engine.ts';
import { toFinding } from '../lint/finding.ts';
import { applyPolicy, levelOf } from '../lint/policy.ts';
import { unusedProblem, unusedSuppression } from '../lint/rules/files/unused-suppression.ts';
import { CATALOG_RULES } from '../lint/rules/index.ts';
import { RecordText } from '../locate/json/record-text.ts';
import type { Lines } from '../locate/lines.ts';
import type { CatalogFile, Survey } from '../workspace/survey.ts';

/** What a job has linted under one configuration. */
export interface Coverage {
  /** Names it in a message. */
  scope: string;
  used: ReadonlySet<Suppression>;
  /** The tools of its catalogs. Left out if it has linted none. */
  tools?: readonly Json[];
  /** Its catalogs are all ones that the workspace itself shows, so a tool that is in none of those is gone. */
  isOwn?: boolean;
  /** Absolute paths of its catalogs, which need not be linted again. */
  paths: readonly string[];
  /** The rules about files, if it has linted every file that they could apply to. */
  fileRules?: readonly RuleInfo[];
}

const linted = new WeakMap<CatalogFile, { hosts: string; findings: Finding[] }>();

/** With every rule on, so that typing in the configuration does not lint the catalog again. */
function findingsIn(file: CatalogFile, { hosts }: Config): Finding[] {
  if (linted.get(file)?.hosts !== String(hosts)) {
    const { catalog, summariesOnly } = file.text;
    linted.set(file, {
      hosts: String(hosts),
      findings: new CatalogLinter({ config: { hosts }, summariesOnly }).lint(catalog),
    });
  }
  return linted.get(file)!.findings;
}

const namesIn = (tools: readonly Json[]): Set<Json | undefined> =>
  new Set(tools.map((tool) => member(tool, 'name')));

/** The suppressions that the job shows to be of no use, here or in any other catalog of the workspace. */
async function unusedOf(config: Config, coverage: Coverage, survey: Survey): Promise<Suppression[]> {
  const ranAmong = (rules: readonly RuleInfo[] = []): Suppression[] =>
    (config.suppressions ?? []).filter((suppression) => {
      const rule = rules.find(({ id, code }) => suppression.rule === id || suppression.rule === code);
      return (
        rule &&
        levelOf({ rule: rule.id, code: rule.code }, config) !== 'off' &&
        !coverage.used.has(suppression)
      );
    });
  const ofFiles = ranAmong(coverage.fileRules);
  const idle = coverage.tools ? ranAmong(CATALOG_RULES) : [];
  if (idle.length === 0) return ofFiles;

  const paths = (await survey.allCatalogs()).filter((path) => !coverage.paths.includes(path));
  const others = await Promise.all(paths.map((path) => survey.catalog(path).catch(() => undefined)));
  const readable = others.filter((other) => other !== undefined);
  const seesAll = readable.length === others.length && (await survey.servers()).unchecked.length === 0;
  const { used } = applyPolicy(
    readable.flatMap((other) => findingsIn(other, config)),
    config,
  );
  const here = namesIn(coverage.tools!);
  const elsewhere = namesIn(readable.flatMap(({ tools }) => tools));
  const isCovered = ({ tool }: Suppression): boolean =>
    tool === undefined
      ? seesAll
      : here.has(tool) || (seesAll && coverage.isOwn === true && !elsewhere.has(tool));
  return [...ofFiles, ...idle.filter((suppression) => !used.has(suppression) && isCovered(suppression))];
}

/** What the editor can tell: it takes every catalog of the workspace as linted. */
export async function workspaceCoverage(config: Config, survey: Survey): Promise<Coverage> {
  const paths = config.suppressions?.length ? await survey.allCatalogs() : [];
  const catalogs = (await Promise.all(paths.map((path) => survey.catalog(path).catch(() => [])))).flat();
  return {
    scope: catalogs.length === 1 ? catalogs[0]!.label : "the workspace's catalogs",
    used: applyPolicy(
      catalogs.flatMap((catalog) => findingsIn(catalog, config)),
      config,
    ).used,
    tools: catalogs.length > 0 ? catalogs.flatMap(({ tools }) => tools) : undefined,
    isOwn: true,
    paths: catalogs.map(({ path }) => path),
  };
}

/** Findings on the configuration's own lines, with their edits, before levels. `read` is asked only if there are any. */
export async function unusedSuppressions(
  config: Config,
  coverage: Coverage,
  survey: Survey,
  read: () => Lines | Promise<Lines>,
): Promise<Finding[]> {
  const unused = await unusedOf(config, coverage, survey);
  if (unused.length === 0) return [];
  const text = new RecordText(await read(), 'single');
  const piece = text.pieces[0]!;
  const entries = member(piece.parsed.value, 'suppressions');
  const essence = (entry: Json): unknown => ['rule', 'tool', 'at'].map((key) => member(entry, key));
  return (Array.isArray(entries) ? entries : []).flatMap((entry, index) => {
    const suppression = unused.find((one) => isDeepStrictEqual(essence(one), essence(entry)));
    if (!suppression) return [];
    const problem = unusedProblem(suppression, index, coverage.scope);
    const finding = toFinding(unusedSuppression, problem, '');
    const patches = finding.patches?.map((patch) => ({ ...patch, edits: text.edits(patch) }));
    return { ...finding, location: text.locate(piece, problem.path), patches };
  });
}
