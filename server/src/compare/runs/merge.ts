import { InputError } from '../../formats/errors.ts';
import { groupBy } from '../../formats/lists.ts';
import type { RiskyRoutes, RunReport } from '../../formats/run-report.ts';
import { listOf } from '../../formats/words.ts';
import { buildRunReport } from '../../judge/run-report.ts';
import { rounded } from '../../judge/tally.ts';
import { mergeFindings } from './merge-findings.ts';
import { modelsOf, type NamedRun } from './trials.ts';

const NAMED = 8;

/** The report that one machine would have made. A shard that does not belong is named and left out. */
export function mergeShards(inputs: readonly NamedRun[]): RunReport {
  const { members, faults } = sortOut(inputs);
  const shards = members.map(({ report }) => report);
  // One that ended early knows less of the server.
  const model = shards.find(({ status }) => status === 'complete') ?? shards[0]!;
  const { environment, selection } = model;
  const places = new Map(selection?.cases.map(({ case_id }, at) => [case_id, at]));
  const inCaseOrder = <T>(items: T[], idOf: (item: T) => string | undefined): T[] =>
    items.sort((a, b) => (places.get(idOf(a)!) ?? 0) - (places.get(idOf(b)!) ?? 0));
  const trials = inCaseOrder(
    shards.flatMap((each) => each.trials),
    ({ case_id }) => case_id,
  );
  const stopped = members.filter(({ report }) => report.status !== 'complete');
  const troubles = [
    ...faults,
    ...stopped.map(({ file, report }) =>
      `Shard ${labelOf(report)} (${file}) did not finish. ${report.message ?? ''}`.trim(),
    ),
  ];
  const merged = buildRunReport({
    mode: environment.mode,
    executed: environment.retrieval === 'live',
    ...(troubles.length > 0 && { status: 'incomplete', message: troubles.join(' ') }),
    trials,
    outlines: inCaseOrder(
      shards.flatMap(({ shard }) => shard!.outlines),
      ({ start }) => start?.case_id,
    ),
    findings: mergeFindings(shards, trials),
  });
  const { suites, catalog_tokens, client, dependencies, cap_usd } = environment;
  const told = shards.map((each) => each.environment.server);
  return {
    ...merged,
    environment: {
      ...merged.environment,
      started_at: shards.flatMap((each) => each.environment.started_at ?? []).sort()[0],
      // With no server or catalog at hand, it is the one of the first trace.
      server: told.find(({ artifact, name }) => artifact !== null && name !== null) ?? {
        ...merged.environment.server,
        artifact: environment.server.artifact,
      },
      suites,
      catalog_tokens,
      client,
      dependencies,
      cap_usd: cap_usd && rounded(cap_usd * model.shard!.count, 9),
    },
    risky_routes: model.risky_routes && withExercised(model.risky_routes, shards),
    freshness: freshnessOf(shards),
    selection,
  };
}

const labelOf = ({ shard }: RunReport): string => `${shard!.index}/${shard!.count}`;

/** The run is the one that most shards belong to or, of equals, that of the first file. */
function sortOut(inputs: readonly NamedRun[]): { members: NamedRun[]; faults: string[] } {
  const parts = inputs.filter(({ report }) => report.shard);
  const traits = new Map(parts.map(({ report }) => [report, traitsOf(report)]));
  const differences = (a: RunReport, b: RunReport): string[] =>
    Object.entries(traits.get(a)!).flatMap(([name, value]) => {
      const other = traits.get(b)![name];
      return value === undefined || other === undefined || value === other ? [] : name;
    });
  const backing = ({ report }: NamedRun): number =>
    new Set(
      parts.flatMap((each) => (differences(report, each.report).length > 0 ? [] : labelOf(each.report))),
    ).size;
  const [leader] = parts
    .map((each) => ({ ...each, backing: backing(each) }))
    .sort((a, b) => b.backing - a.backing);
  if (!leader)
    throw new InputError(
      `No shard is among ${listOf(
        inputs.map(({ file }) => file),
        NAMED,
      )}. Make them with "run --shard I/N --out FILE".`,
    );

  const faults: string[] = [];
  const belonging: NamedRun[] = [];
  for (const input of inputs) {
    const { file, report } = input;
    // The leader may not know a trait, as when its shard has no case for a model.
    const others = [leader, ...belonging];
    const differs = report.shard && [...new Set(others.flatMap((each) => differences(each.report, report)))];
    if (differs?.length === 0) belonging.push(input);
    else if (differs)
      faults.push(
        `${file} is a shard of another run: they differ in ${listOf(differs.map((name) => `the ${name}`))}.`,
      );
    else if (report.status === 'complete') faults.push(`${file} is no shard.`);
    else faults.push(`${file} holds no shard's result. ${report.message ?? 'Its run was still under way.'}`);
  }
  const byLabel = groupBy(belonging, ({ report }) => labelOf(report));
  const { count } = leader.report.shard!;
  const labels = Array.from({ length: count }, (_, at) => `${at + 1}/${count}`);
  const missing = labels.filter((label) => !byLabel.has(label));
  if (missing.length > 0)
    faults.unshift(
      `${missing.length > 1 ? 'Shards' : 'Shard'} ${listOf(missing, NAMED)} ${missing.length > 1 ? 'are' : 'is'} missing.`,
    );
  for (const [label, own] of byLabel) {
    if (own.length > 1)
      faults.push(
        `Shard ${label} is repeated in ${listOf(
          own.map(({ file }) => file),
          NAMED,
        )}; only the first counts.`,
      );
  }
  return { members: labels.flatMap((label) => byLabel.get(label)?.[0] ?? []), faults };
}

/** Undefined where this shard cannot tell. */
function traitsOf(report: RunReport): Record<string, string | undefined> {
  const { shard, selection, environment, trials } = report;
  const asked = environment.mode === 'live' || environment.mode === 'schema' ? modelsOf(report) : [];
  return {
    'number of shards': String(shard!.count),
    cases: trials.length > 0 ? JSON.stringify(selection?.cases) : undefined,
    ...shard!.alike,
    // They may have come from the environment.
    'models that were asked': asked.join() || undefined,
    "server's version":
      environment.server.artifact === null ? undefined : (environment.server.version ?? undefined),
    'version of MCP Assay': environment.client.version,
  };
}

function withExercised(risky: RiskyRoutes, shards: readonly RunReport[]): RiskyRoutes {
  const exercised = new Set(shards.flatMap(({ risky_routes }) => risky_routes?.exercised_routes ?? []));
  return {
    ...risky,
    exercised: exercised.size,
    uncovered: risky.uncovered.map((each) => ({ ...each, exercised: exercised.has(each.route) })),
    exercised_routes: [...exercised].sort(),
    not_exercised: risky.not_exercised.filter((route) => !exercised.has(route)),
  };
}

function freshnessOf(shards: readonly RunReport[]): RunReport['freshness'] {
  const all = shards.flatMap(({ freshness }) => freshness ?? []);
  if (all.length === 0) return undefined;
  return {
    catalog_checked: all.every(({ catalog_checked }) => catalog_checked),
    oldest: all.flatMap(({ oldest }) => oldest ?? []).sort()[0],
    max_age_days: all[0]!.max_age_days,
    expired: all.flatMap(({ expired }) => expired).sort(),
  };
}
