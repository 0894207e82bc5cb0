import { dirname, resolve } from 'node:path';
import { faultsError } from '../formats/errors.ts';
import type { Finding, FindingsReport } from '../formats/finding.ts';
import { sum } from '../formats/lists.ts';
import { CATALOG_FILES, CONFIG_FILE, FORMATS } from '../formats/names.ts';
import { pickerFor, type PatchChoice, type PatchPicker } from '../formats/patch-choice.ts';
import { applyPolicy, type PolicyResult } from '../lint/policy.ts';
import type { KnownCatalog } from '../lint/records/routes.ts';
import { CaseIds } from '../lint/rules/files/duplicate-id.ts';
import { namesNotChecked } from '../lint/rules/files/names-not-checked.ts';
import { Lines } from '../locate/lines.ts';
import { acceptedIn, loadBaselines, type BaselineFile } from '../workspace/baselines.ts';
import { loadConfig, nearestConfig } from '../workspace/config.ts';
import { isInside, readText, workspacePath } from '../workspace/files.ts';
import { expandPaths, filesNamed, isNamed } from '../workspace/find-files.ts';
import { Survey } from '../workspace/survey.ts';
import { catalogKind } from './file-kinds/catalog.ts';
import { FILE_KINDS, kindOf } from './file-kinds/index.ts';
import { isUnreadable, type FileContext, type FileKind } from './file-kinds/kind.ts';
import { configKind } from './file-kinds/records.ts';
import { fixUntilSettled, isView, withEdits, type Fixed } from './fix.ts';

export interface LintFilesRequest extends PatchChoice {
  root: string;
  /** Files, folders and globs, absolute or relative to the root. */
  files: readonly string[];
  configFile?: string;
  /** Lists the server that names are checked against. It is asked only if a file holds such names. */
  listLive?(): Promise<KnownCatalog>;
}

interface Source {
  path: string;
  lines: Lines;
  kind: FileKind;
  /** The configuration that applies, if there is one. */
  configPath?: string;
}

type Judged = Source & Fixed & PolicyResult;

export async function lintFiles(request: LintFilesRequest): Promise<FindingsReport> {
  const { root } = request;
  const pick = pickerFor(request);
  const sources = await readSources(request);
  const live = sources.some(({ kind }) => kind.readsOtherFiles) ? await request.listLive?.() : undefined;
  const job = { live, catalogs: sources.filter(({ kind }) => kind === catalogKind).map(({ path }) => path) };
  const contexts = new Map<string | undefined, FileContext>();
  // Cases of different configurations never meet in a run.
  const ids = new Map<string | undefined, CaseIds>();
  const baselines = new Map<string | undefined, BaselineFile[]>();

  // Every file is read before any is written, so that bad input changes nothing.
  const results: Judged[] = [];
  for (const source of sources) {
    const { configPath } = source;
    if (!contexts.has(configPath)) {
      contexts.set(configPath, { ...(await contextOf(root, configPath, sources)), job });
      ids.set(configPath, new CaseIds());
    }
    const context = contexts.get(configPath)!;
    const fixed = await lintFile(source, context, pick);
    const findings = fixed.linted.findings.concat(fixed.linted.repeats?.(ids.get(configPath)!) ?? []);
    const kept = applyPolicy(findings, context.config);
    if (!baselines.has(configPath) && kept.findings.some(({ severity }) => severity === 'error'))
      baselines.set(configPath, await loadBaselines(root, context.survey.folder));
    const accepted = acceptedIn(baselines.get(configPath) ?? [], fixed.linted.tools);
    results.push({ ...source, ...fixed, ...kept, findings: accepted.lower(kept.findings) });
  }
  for (const { path, lines, fixed } of results) {
    if (fixed > 0) await (await import('../workspace/write.ts')).rewriteText(path, lines.text);
  }

  let findings = results.flatMap(({ linted, findings }) =>
    findings.map((finding) => withEdits(linted, finding)),
  );
  const firstGap = findings.find(({ rule }) => rule === namesNotChecked.id);
  findings = findings.filter((finding) => finding.rule !== namesNotChecked.id || finding === firstGap);
  for (const [configPath, context] of contexts) {
    const own = results.filter((result) => result.configPath === configPath);
    if (context.config.suppressions?.length)
      findings = findings.concat(await unusedIn(configPath!, context, own));
  }
  return {
    format: FORMATS.findings,
    files: results.map(({ lines }) => lines.file),
    tools: live?.tools.length ?? sum(results, ({ linted }) => linted.tools?.length ?? 0),
    findings,
    suppressed: sum(results, ({ suppressed }) => suppressed),
    fixed: pick ? sum(results, ({ fixed }) => fixed) : undefined,
  };
}

/** The files of a known kind in a folder and below, as absolute paths. Hidden folders are left out. */
export async function findLintableFiles(folder: string): Promise<string[]> {
  const found = await filesNamed(
    FILE_KINDS.flatMap((kind) => kind.names),
    folder,
  );
  for (const path of await filesNamed(
    FILE_KINDS.flatMap((kind) => kind.sharedNames ?? []),
    folder,
  )) {
    if (kindOf(path, await readText(path).catch(() => ''))) found.push(path);
  }
  return found.sort();
}

async function readSources({ root, files, configFile }: LintFilesRequest): Promise<Source[]> {
  const what = `file to lint (${FILE_KINDS.flatMap((kind) => kind.names).join(', ')})`;
  const chosen = configFile && resolve(root, configFile);
  const sources: Source[] = [];
  for (const path of await expandPaths(root, files, { find: findLintableFiles, what })) {
    const file = workspacePath(root, path);
    const lines = new Lines(file, await readText(path, file));
    const kind = path === chosen ? configKind : (kindOf(file, lines.text) ?? catalogKind);
    sources.push({
      path,
      lines,
      kind,
      configPath: kind === configKind ? path : chosen || nearestConfig(root, path),
    });
  }
  return sources;
}

/** A faulty configuration is an input error, unless it is being linted: its faults are then findings. */
async function contextOf(
  root: string,
  configPath: string | undefined,
  sources: Source[],
): Promise<FileContext> {
  const survey = new Survey(root, dirname(configPath ?? resolve(root, CONFIG_FILE)));
  const linted = sources.find(({ path }) => path === configPath);
  if (!linted) return { root, survey, config: configPath ? await loadConfig(root, configPath) : {} };
  const { soundPartOfConfig } = await import('../workspace/sound-config.ts');
  return { root, survey, config: soundPartOfConfig(linted.lines.text) };
}

async function lintFile({ lines, kind }: Source, context: FileContext, pick?: PatchPicker): Promise<Fixed> {
  const lint = await kind.open(context);
  const linted = await lint(lines);
  const fault = linted.findings.find(isUnreadable);
  if (fault) throw faultsError([fault]);
  if (!pick || isView(lines.file)) return { lines, linted, fixed: 0, passes: [] };
  return fixUntilSettled({ lines, linted, lint, config: context.config }, pick);
}

async function unusedIn(
  configPath: string,
  { root, config, survey }: FileContext,
  results: Judged[],
): Promise<Finding[]> {
  const catalogs = results.filter(({ kind }) => kind === catalogKind);
  const paths = new Set(results.map(({ path }) => path));
  const wereChecked = results.every(
    ({ linted }) => !linted.findings.some(({ rule }) => rule === namesNotChecked.id),
  );
  const hasAllRecords = async (): Promise<boolean> => {
    const names = FILE_KINDS.flatMap((kind) => (kind === catalogKind ? [] : kind.names));
    return (await filesNamed(names, survey.folder)).every((path) => paths.has(path));
  };
  const ranFileRules = paths.has(configPath) && results.length > 1 && wereChecked && (await hasAllRecords());
  const coverage = {
    scope: results.length === 1 ? results[0]!.lines.file : 'the linted files',
    used: new Set(results.flatMap(({ used }) => [...used])),
    tools: catalogs.length > 0 ? catalogs.flatMap(({ linted }) => linted.tools ?? []) : undefined,
    isOwn: catalogs.every(({ path }) => isNamed(path, CATALOG_FILES) && isInside(survey.folder, path)),
    paths: [...paths],
    fileRules: ranFileRules ? (await import('../lint/rules/files/index.ts')).RECORD_RULES : undefined,
  };
  const { unusedSuppressions } = await import('./suppressions.ts');
  const read = async (): Promise<Lines> =>
    new Lines(workspacePath(root, configPath), await readText(configPath));
  return applyPolicy(await unusedSuppressions(config, coverage, survey, read), config).findings;
}
