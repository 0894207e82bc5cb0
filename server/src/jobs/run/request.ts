import type { Config } from '../../formats/config.ts';
import { InputError } from '../../formats/errors.ts';
import type { RunRequest, ServerRequest } from '../../formats/job.ts';
import { CONFIG_FILE, type RunMode } from '../../formats/names.ts';
import { didYouMean } from '../../formats/suggest.ts';
import { listOf } from '../../formats/words.ts';

export type { RunRequest };

/** A request with its preset laid under it. */
export interface RunSettings extends RunRequest {
  mode: RunMode;
  /** Calls go to the server. */
  callsServer: boolean;
}

/** The entry of this name in a part of the configuration. */
export function configured<T>(noun: string, name: string, entries: Record<string, T> = {}): T {
  if (Object.hasOwn(entries, name)) return entries[name]!;
  const known = Object.keys(entries);
  const hint = didYouMean(name, known) || (known.length > 0 ? ` It has ${listOf(known, 8)}.` : '');
  throw new InputError(`${CONFIG_FILE} has no ${noun} called "${name}".${hint}`);
}

export function settle(request: RunRequest, config: Config): RunSettings {
  const preset = request.preset === undefined ? {} : configured('preset', request.preset, config.presets);
  const mode = request.mode ?? preset.mode ?? 'replay';
  const settings = {
    ...request,
    mode,
    callsServer: mode === 'live' || request.execute === true,
    models: request.models ?? preset.models,
    cases: request.cases ?? preset.cases,
    categories: request.categories ?? preset.categories,
    partitions: request.partitions ?? preset.partitions,
    repeat: request.repeat ?? preset.repeat,
    surface: request.surface ?? preset.surface,
    skipUnavailable: request.skipUnavailable ?? preset.skip_unavailable,
    maxCost: request.maxCost ?? preset.max_cost,
  };
  refuseConflicts(settings);
  return settings;
}

export function namesServer({ server }: ServerRequest): boolean {
  return (server.resolved ?? server.command ?? server.url ?? server.server) !== undefined;
}

function refuseConflicts(settings: RunSettings): void {
  const { mode, execute, maxAgeDays, fixtures, recordedResults, toolsFile, callsServer } = settings;
  const flags: [flag: string, given: boolean | undefined, mode: RunMode][] = [
    ['--execute', execute, 'replay'],
    ['--max-age', maxAgeDays !== undefined, 'replay'],
    ['--fixtures', fixtures, 'dry'],
    ['--recorded-results', recordedResults, 'schema'],
  ];
  for (const [flag, given, wanted] of flags) {
    if (given && mode !== wanted)
      throw new InputError(`${flag} is for --mode ${wanted}, and this is ${mode}.`);
  }
  if (toolsFile === undefined) return;
  if (callsServer) {
    throw new InputError(
      `${execute ? '--execute' : '--mode live'} calls a server, and --tools-file is only a catalog. To ask a model without a server, use --mode schema.`,
    );
  }
  if (namesServer(settings)) throw new InputError('Give either a server or --tools-file, not both.');
}
