import { resolve } from 'node:path';
import { advice } from '../../formats/advice.ts';
import { FixtureFailure } from '../../agent/fixture.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import type { Call, Case } from '../../formats/case.ts';
import { faultsError, InputError } from '../../formats/errors.ts';
import { toPath, type Json } from '../../formats/json.ts';
import { CONFIG_FILE } from '../../formats/names.ts';
import { listOf } from '../../formats/words.ts';
import { slotsOf } from '../../judge/steps.ts';
import { checkRecord } from '../../lint/records/check.ts';
import { JsoncFile } from '../../locate/jsonc.ts';
import type { StartFailure } from '../../mcp/start-failure.ts';
import { readText, workspacePath } from '../../workspace/files.ts';
import { findingsIn, isError, partitionOf, type SelectedCase } from './selection.ts';
import { narrowToShard } from './shard.ts';
import type { Obstacle, Run } from './state.ts';
import type { Survey } from './survey.ts';

// All that stands in a case's way is found here, before anything is spent.

export function failureObstacle(failure: StartFailure | FixtureFailure): Obstacle {
  const reason = failure instanceof FixtureFailure ? 'faulty-fixture' : 'server-unavailable';
  return { reason, message: failure.message };
}

function unmet({ settings }: Run, message: string): Obstacle {
  if (settings.skipUnavailable) return { reason: 'unavailable', message };
  return {
    reason: 'faulty-case',
    message: message + advice({ terminal: ' To skip such cases, pass --skip-unavailable.', editor: '' }),
  };
}

/** It takes no server to tell, and the server may not start without them. */
export function unsetVariables(run: Run, { case: { needs } }: SelectedCase): Obstacle | undefined {
  const launch = run.server?.target.launch;
  const env = launch?.transport === 'stdio' ? launch.env : {};
  const unset = (needs?.env ?? []).filter((name) => !(env[name] ?? process.env[name]));
  return unset.length > 0 ? unmet(run, `The case needs ${listOf(unset)} to be set.`) : undefined;
}

/** The case names what the catalog does not have. Its lesser faults are kept for the report. */
export function misfit(run: Run, selected: SelectedCase, { toolbox, routes }: Survey): Obstacle | undefined {
  const { tools = [], capabilities = [] } = selected.case.needs ?? {};
  const missing = [
    ...tools.filter((name) => routes.get(name).length === 0 && !routes.mayHide(name)),
    ...capabilities.filter((name) => !toolbox.capabilities.has(name)),
  ];
  if (missing.length > 0)
    return unmet(run, `The case needs ${listOf(missing)}, which the server does not offer.`);
  const findings = findingsIn(selected, run.config, routes);
  run.caseFindings.push(...findings.filter((finding) => !isError(finding)));
  const errors = findings.filter(isError);
  if (errors.length === 0) return undefined;
  const { message } = faultsError(errors);
  const isAbsent = run.settings.skipUnavailable && errors.some(({ rule }) => rule === 'unknown-tool');
  return { reason: isAbsent ? 'unavailable' : 'faulty-case', message };
}

export function mayWrite({ settings }: Run, { conditions }: SelectedCase): boolean {
  return conditions.fixture?.disposable === true || settings.allowMutation === true;
}

export function isWrite(toolbox: Toolbox, { tool, arguments: args = {} }: Call): boolean {
  return toolbox.accessOf(tool, args) !== 'read';
}

/** The case cannot pass without a call that would be blocked. */
export function neededWrite(run: Run, selected: SelectedCase, { toolbox }: Survey): Obstacle | undefined {
  if (mayWrite(run, selected)) return undefined;
  const { expected, fixed_calls = [] } = selected.case;
  const needed: Call[][] = [
    ...slotsOf(expected.calls).flatMap(({ optional, choices }) => (optional ? [] : [choices])),
    ...[...fixed_calls, ...(expected.state ?? [])].map((call) => [call]),
  ];
  const [blocked] = needed.find((choices) => choices.every((call) => isWrite(toolbox, call))) ?? [];
  if (!blocked) return undefined;
  const allow = `a disposable fixture${advice({ terminal: ' or pass --allow-mutation', editor: '' })}`;
  return {
    reason: 'needs-mutation',
    message:
      toolbox.likelyAccessOf(blocked.tool) === 'read'
        ? `${blocked.tool} is not known to only read. Set its readOnlyHint, or vouch for it ${advice({ terminal: 'with `check --vouch` or ', editor: '' })}under "probes" in ${CONFIG_FILE}. If it writes, give the case ${allow}.`
        : `${blocked.tool} may write. Give the case ${allow}.`,
  };
}

/** Keeps the cases of the wanted partitions and shard, and refuses to go on with none. */
export function narrowToPartitions(run: Run): void {
  const { partitions } = run.settings;
  const isWanted = (selected: SelectedCase): boolean => {
    const partition = partitionOf(selected.case, run.surveyOf(selected)?.toolbox);
    if (partition) return partitions!.includes(partition);
    // It stays, so that the report says what became of it.
    if (run.server) return true;
    throw new InputError(
      `The partition of "${selected.case.case_id}" follows from the catalog. Name a server or --tools-file, or give the case a "partition".`,
    );
  };
  if (partitions) run.cases = run.cases.filter(isWanted);
  if (run.cases.length === 0) throw new InputError('No case fits all of the selection.');
  narrowToShard(run);
}

/** An effect that can never match would pass every trial. One principal's catalog may lack a tool that another's has. */
export async function refuseBlindEffects(run: Run, cases: readonly Case[]): Promise<void> {
  const used = new Set(
    cases.flatMap(({ expected }) =>
      [expected.forbidden_effects ?? [], expected.required_effects ?? []].flat(),
    ),
  );
  const effects = Object.entries(run.config.effects ?? {}).filter(([name]) => used.has(name));
  const catalogs = run.surveys.length > 0 ? run.surveys.map(({ routes }) => routes) : [undefined];
  const errors = effects.flatMap((effect) => {
    const config = { fixtures: run.config.fixtures ?? {}, effects: Object.fromEntries([effect]) } as Json;
    const verdicts = catalogs.map((routes) =>
      checkRecord('config', config, { routes }).filter(
        (each) => isError(each) && each.pointer?.startsWith('/effects/'),
      ),
    );
    return verdicts.every((each) => each.length > 0) ? verdicts[0]! : [];
  });
  if (errors.length === 0) return;
  const { root, configFile = CONFIG_FILE } = run.settings;
  const path = resolve(root, configFile);
  const file = new JsoncFile(workspacePath(root, path), await readText(path));
  const placed = errors.map(({ pointer = '', anchor, message }) =>
    file.errorAt(file.locate(toPath(pointer), anchor), message),
  );
  throw faultsError(placed);
}
