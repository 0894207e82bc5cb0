import { inPlaceOrder } from '../../compare/runs/merge-findings.ts';
import { causeOf } from '../../formats/blame.ts';
import type { Catalog } from '../../formats/catalog.ts';
import type { Finding } from '../../formats/finding.ts';
import { isObject, type Json } from '../../formats/json.ts';
import { sum } from '../../formats/lists.ts';
import type { RunReport, TrialReport } from '../../formats/run-report.ts';
import type { Launch } from '../../formats/target.ts';
import type { RunSetting } from '../../judge/environment.ts';
import { noTextAtFault } from '../../judge/rules/no-text-at-fault.ts';
import { buildRunReport, type RunParts } from '../../judge/run-report.ts';
import { triageFindings } from '../../judge/triage.ts';
import { applyPolicy } from '../../lint/policy.ts';
import { toolTokens } from '../../lint/tokens.ts';
import { workspacePath } from '../../workspace/files.ts';
import { hideCredentials } from '../../workspace/secrets.ts';
import { reportStartFailure } from '../assess.ts';
import { selectionOf } from './provenance.ts';
import { shardOf } from './shard.ts';
import type { Run } from './state.ts';
import type { Survey } from './survey.ts';

/** Of the trials that have been judged so far. */
export async function reportOf(run: Run, parts: RunParts): Promise<RunReport> {
  const { server, context, startFailure } = run;
  const cases = run.wholeSelection ?? run.cases;
  const results = [...run.results.values()];
  const trials = results.flatMap(({ report }) => report ?? []);
  const [fullest] = run.surveys.toSorted(
    (a, b) => b.toolbox.catalog.tools.length - a.toolbox.catalog.tools.length,
  );
  const catalog = fullest?.toolbox.catalog;

  const kept = applyPolicy(triageFindings(trials, catalog?.tools), run.config).findings;
  const triaged = fullest && kept.length > 0 ? await place(run, kept, trials, fullest) : kept;
  const findings = [
    ...triaged.map((finding) => onCase(finding, trials, run)),
    ...inPlaceOrder(run.caseFindings),
  ];
  if (findings.length > 0) context.emit({ type: 'findings', findings });
  const failed = startFailure && (await reportStartFailure(startFailure, server!, context)).report;
  const report = buildRunReport({
    ...parts,
    ...settingOf(run, catalog),
    trials,
    traces: results.flatMap(({ events }) => (events ? [events] : [])),
    cases: cases.map((selected) => selected.case),
    routes: fullest && routesOf(run, fullest),
    findings: [...(failed?.findings ?? []), ...findings],
  });
  return { ...report, freshness: run.freshness, selection: selectionOf(run), shard: shardOf(run) };
}

export function settingOf(run: Run, catalog: Catalog | undefined): Omit<RunSetting, 'mode'> {
  const { server } = run;
  const cases = run.wholeSelection ?? run.cases;
  return {
    executed: run.settings.execute,
    server: server && {
      ...catalog?.server,
      ...(catalog && { protocol: catalog.protocol }),
      artifact: artifactOf(server.target.launch),
    },
    suites: cases.flatMap(({ suite, version, file }) =>
      (suite ?? version) === undefined ? [] : { name: suite ?? file, version },
    ),
    capUsd: run.capUsd,
    catalogTokens: catalog && sum(catalog.tools, toolTokens),
  };
}

async function place(
  { settings, server, toolsFile, config, context }: Run,
  bare: Finding[],
  trials: readonly TrialReport[],
  { toolbox }: Survey,
): Promise<Finding[]> {
  const { withLintPatches } = await import('./patches.ts');
  const findings = withLintPatches(bare, trials, toolbox.catalog, config);
  if (toolsFile) {
    const { placeInCatalogText } = await import('../../locate/json/place.ts');
    return placeInCatalogText(toolsFile.lines.file, toolsFile.lines.text, findings);
  }
  const { Placer } = await import('../place.ts');
  const placer = new Placer(settings.root, server!.target);
  const placed = await placer.place(findings, toolbox.catalog);
  const file = placer.catalogFile && workspacePath(settings.root, placer.catalogFile);
  context.emit({ type: 'catalog', tools: toolbox.catalog.tools.length, file });
  return placed;
}

/** Where no text of the server is at fault, the first case that failed so is the place to look. */
function onCase(finding: Finding, trials: readonly TrialReport[], { cases }: Run): Finding {
  if (finding.rule !== noTextAtFault.id) return finding;
  const trial = trials.find(({ blame }) => blame?.rule === finding.rule && causeOf(blame) === finding.cause);
  const selected = cases.find((each) => each.case.case_id === trial?.case_id);
  return selected && !selected.isAdHoc ? { ...finding, location: selected.locate(['case_id']) } : finding;
}

function artifactOf(launch: Launch): string {
  return hideCredentials(launch.transport === 'stdio' ? [launch.command, ...launch.args] : [launch.url]).join(
    ' ',
  );
}

/** Each route as a tool's entry, marked with what it most likely does. Undefined if the server hides some. */
export function routesOf(
  { surface }: Pick<Run, 'surface'>,
  { toolbox, routes }: Pick<Survey, 'toolbox' | 'routes'>,
): Json[] | undefined {
  const names = toolbox.catalog.tools.flatMap((tool) => (isObject(tool) ? `${String(tool.name)}.` : []));
  if (names.some((prefix) => routes.mayHide(prefix))) return undefined;
  return [...routes.byName].flatMap(([name, [route]]) => {
    const isPlumbing =
      toolbox.bridges.has(toolbox.callOf(name, {}).tool) ||
      toolbox.dispatches(name) ||
      name === surface.find_tool;
    if (isPlumbing || Object.hasOwn(surface.aliases ?? {}, name) || !isObject(route?.tool)) return [];
    const feared = toolbox.accessOf(name, {});
    const access = feared === 'write' ? toolbox.likelyAccessOf(name) : feared;
    return {
      ...route.tool,
      name,
      annotations: { readOnlyHint: access === 'read', destructiveHint: access === 'destructive' },
    };
  });
}
