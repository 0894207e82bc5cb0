import { capabilitiesIn } from '../../agent/bridge.ts';
import { usesTrialDir, type Conditions } from '../../agent/conditions.ts';
import { digestOf } from '../../agent/digest.ts';
import { FixtureFailure } from '../../agent/fixture.ts';
import { PortablePaths } from '../../agent/portable-paths.ts';
import { Toolbox } from '../../agent/toolbox.ts';
import type { Catalog } from '../../formats/catalog.ts';
import type { JsonObject } from '../../formats/json.ts';
import type { Digests } from '../../formats/trial.ts';
import { Routes } from '../../lint/records/routes.ts';
import { soundCatalog, type CatalogText } from '../../locate/json/catalog-text.ts';
import { Lines } from '../../locate/lines.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import { settingsOf } from '../../probe/safety.ts';
import { listingFindings } from '../../probe/rules/broken-listing.ts';
import { readText, workspacePath } from '../../workspace/files.ts';
import { listServer } from '../live-server.ts';
import type { Run } from './state.ts';
import type { Stage } from './stage.ts';

/** What a principal finds in a fixture. A server may list other tools for each. */
export interface Survey {
  toolbox: Toolbox;
  routes: Routes;
  facts: JsonObject;
  digests: Pick<Digests, 'catalog' | 'instructions'>;
  /** Still open, if it was asked for. */
  stage?: Stage;
}

export type Surveyed = Survey | StartFailure | FixtureFailure;

export async function readCatalogText(root: string, path: string): Promise<CatalogText> {
  const file = workspacePath(root, path);
  return soundCatalog(new Lines(file, await readText(path, file)));
}

/** Whether two makings of this fixture can stand side by side. */
export function isSelfContained({ fixture }: Conditions, { server }: Run): boolean {
  if (fixture?.ledger !== undefined && !usesTrialDir(fixture.ledger)) return false;
  if ((fixture?.setup ?? fixture?.teardown) === undefined) return true;
  const isLocal = (server?.target.launch.transport ?? 'stdio') === 'stdio';
  return isLocal && usesTrialDir([fixture?.env, fixture?.setup]);
}

/** Only a disposable fixture's set-up is run where the user asked for none. */
export function maySetUpUnasked({ fixture }: Conditions): boolean {
  return fixture?.disposable === true && fixture.setup !== undefined;
}

/** Adds to `run.surveyed`. */
export async function surveyAll(
  run: Run,
  options: { setUp: boolean; keepOpen?: boolean },
  wanted: readonly Conditions[],
): Promise<void> {
  if (wanted.length === 0) return;
  run.context.emit({ type: 'step', text: 'Waiting for the catalog' });
  const surveys = new Map<Conditions, Surveyed>();
  const distinct = [...new Set(wanted)];
  // A server at a URL may have the user sign in, and once is enough.
  const isAtUrl = run.server !== undefined && run.server.target.launch.transport !== 'stdio';
  const apart = distinct.filter((each) => isAtUrl || (options.setUp && !isSelfContained(each, run)));
  const add = async (conditions: Conditions): Promise<void> => {
    const keepOpen = options.keepOpen === true && isSelfContained(conditions, run);
    surveys.set(conditions, await survey(run, conditions, options.setUp, keepOpen));
  };
  for (const conditions of apart) await add(conditions);
  await allEnded(distinct.filter((each) => !apart.includes(each)).map(add));
  for (const conditions of distinct) run.surveyed.set(conditions, surveys.get(conditions)!);
  if (options.setUp) return;
  // Many a server does not start without what the set-up makes.
  const unstarted = distinct.filter((each) => surveys.get(each) instanceof StartFailure);
  await surveyAll(run, { setUp: true }, unstarted.filter(maySetUpUnasked));
}

/** Like `Promise.all`, but no work is left running behind a failure. */
export async function allEnded(work: readonly Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) if (result.status === 'rejected') throw result.reason;
}

async function survey(
  run: Run,
  conditions: Conditions,
  setUp: boolean,
  keepOpen: boolean,
): Promise<Surveyed> {
  let stage: Stage | undefined;
  try {
    stage = await run.stages.make(conditions, setUp);
    const { catalog, capabilities } = await list(run, stage);
    const found = describe(run, run.context.redact(catalog), capabilities, stage);
    if (keepOpen) return { ...found, stage };
    await run.stages.close(stage);
    return found;
  } catch (error) {
    if (stage) await run.stages.close(stage);
    if (error instanceof StartFailure || error instanceof FixtureFailure) return error;
    throw error;
  }
}

async function list(run: Run, stage: Stage): Promise<{ catalog: Catalog; capabilities: Set<string> }> {
  const { toolsFile, context } = run;
  if (toolsFile) return { catalog: toolsFile.catalog, capabilities: capabilitiesIn(toolsFile.catalog) };
  const connection = await stage.connection();
  context.emit({ type: 'connected', server: connection.summary });
  const listed = await listServer(connection, context);
  const broken = listingFindings(listed, (name) => connection.declares(name)).find(
    ({ cause }) => cause === 'tools',
  );
  if (broken) throw new StartFailure('listing', broken.message, broken.evidence ?? []);
  const declared = Object.keys(connection.handshake.capabilities).filter((name) => connection.declares(name));
  return { catalog: listed.catalog, capabilities: new Set(declared) };
}

function describe(run: Run, catalog: Catalog, capabilities: Set<string>, { fixture }: Stage): Survey {
  const { config, surface, routesFile, toolsFile } = run;
  const name = run.server?.target.name ?? catalog.server?.name;
  // A bare list of tools does not say whose they are.
  const vouching =
    name === undefined
      ? Object.values(config.probes ?? {})
      : [settingsOf(config, name, catalog.server?.name ?? name).settings];
  const hiddenRoutes = routesFile?.catalog.tools ?? [];
  const toolbox = new Toolbox(catalog, capabilities, {
    surface,
    hiddenRoutes,
    readOnly: vouching.flatMap(({ read_only = [] }) => read_only),
    confirmation: config.confirmation,
  });
  const bridges = [...toolbox.bridges].flatMap(([own, { route, inputSchema }]) => ({
    name: toolbox.entryOf(route) ? own : route,
    inputSchema,
  }));
  const routes = new Routes(
    [{ label: toolsFile?.lines.file ?? "the server's catalog", tools: [...catalog.tools, ...bridges] }],
    [{ surface, routes: routesFile && { label: routesFile.lines.file, tools: hiddenRoutes } }],
  );

  const hide = <T extends object>(value: T): T =>
    run.paths.hide(new PortablePaths({ trialDir: fixture.folder }).hide(value));
  // Some servers list in another order each time.
  const entries = hide([...catalog.tools, ...hiddenRoutes]).map(digestOf);
  const knowsInstructions = (catalog.server ?? catalog.instructions) !== undefined;
  const digests = {
    catalog: digestOf(entries.sort()),
    instructions: knowsInstructions ? digestOf(hide([catalog.instructions ?? ''])) : undefined,
  };
  return { toolbox, routes, facts: fixture.facts, digests };
}
