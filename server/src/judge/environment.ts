import manifest from '../../../package.json' with { type: 'json' };
import type { RunMode } from '../formats/names.ts';
import type { Environment, TrialReport } from '../formats/run-report.ts';
import type { Outline } from '../formats/run-selection.ts';

/** What only the job knows of a run. The rest is read from the traces. */
export interface RunSetting {
  mode: RunMode;
  /** A replay whose calls went to today's server. */
  executed?: boolean;
  startedAt?: string;
  /** Today's server, where one was reached. `artifact` is its command or URL, free of secrets. */
  server?: { name?: string; version?: string; protocol?: string; artifact?: string };
  suites?: readonly { name: string; version?: string | number }[];
  capUsd?: number;
  catalogTokens?: number;
}

const LIBRARIES = ['@modelcontextprotocol/client', '@anthropic-ai/sdk', 'openai'];
const DATED = /(?:^|\D)20\d\d-?[01]\d-?[0-3]\d$/;

function distinct<T>(items: readonly (T | undefined)[]): T[] {
  const byText = new Map(items.flatMap((item) => (item === undefined ? [] : [[JSON.stringify(item), item]])));
  return [...byText.keys()].sort().map((key) => byText.get(key)!);
}

function versioned({
  name,
  version,
}: {
  name: string;
  version?: string | number;
}): Environment['suites'][number] {
  return { name, version: version?.toString() ?? null };
}

export function environmentOf(
  setting: RunSetting,
  trials: readonly TrialReport[],
  traces: readonly Outline[],
): Environment {
  const { mode, executed = false } = setting;
  const starts = traces.flatMap(({ start }) => start ?? []);
  const dates = starts.map(({ recorded_at }) => recorded_at).sort();
  const server = { ...starts.find((start) => start.server)?.server, ...setting.server };
  const isLive = mode === 'live' || executed;
  const hasRealResults = traces.some(({ calls }) => calls.some(({ result }) => result?.source === 'server'));
  const versions: Record<string, string | undefined> = manifest.devDependencies;
  return {
    mode,
    server_exercised: isLive && hasRealResults,
    scripted: starts.some(({ scripted, model }) => scripted && model !== 'fixed'),
    started_at: setting.startedAt,
    recorded: dates.length === 0 ? null : { first: dates[0]!, last: dates.at(-1)! },
    models: [...new Set(trials.map(({ model }) => model))].map((id) => modelOf(id, traces)),
    server: {
      name: server.name ?? null,
      version: server.version ?? null,
      protocol: server.protocol ?? null,
      artifact: server.artifact ?? null,
    },
    surfaces: distinct(starts.map(({ surface }) => surface)),
    catalog_digests: distinct(starts.map(({ digests }) => digests.catalog)),
    catalog_tokens: setting.catalogTokens,
    prompt_digests: distinct(starts.map(({ digests }) => digests.prompt)),
    suites: distinct(setting.suites?.map(versioned) ?? []),
    fixtures: distinct(starts.map(({ fixture }) => fixture && versioned(fixture))),
    retrieval: isLive
      ? 'live'
      : ({ replay: 'frozen', schema: hasRealResults ? 'frozen' : 'stubbed', dry: 'none' } as const)[mode],
    client: { name: manifest.name, version: manifest.version },
    dependencies: {
      node: process.versions.node,
      ...Object.fromEntries(LIBRARIES.map((name) => [name, versions[name] ?? 'unknown'])),
    },
    cap_usd: setting.capUsd ?? null,
  };
}

function modelOf(id: string, traces: readonly Outline[]): Environment['models'][number] {
  const own = traces.filter(({ start }) => start?.model === id);
  const reported = distinct(own.flatMap(({ turns }) => turns.map(({ model_id }) => model_id)));
  return {
    id,
    reported_ids: reported,
    immutable: DATED.test(id) ? true : id.endsWith('latest') ? false : null,
    scripted: own.some(({ start }) => start?.scripted),
    settings: own[0]?.start?.settings ?? null,
  };
}
