import { badgeColor } from '../../formats/lost-points.ts';
import type { Finding } from '../../formats/finding.ts';
import { READINESS_AREAS, READINESS_STANDARD, type ReadinessAreaName } from '../../formats/names.ts';
import type { Readiness, ReadinessArea } from '../../formats/readiness.ts';
import type { BatteryOutcome } from '../battery/run.ts';
import type { ClearedTool } from '../safety.ts';
import { catalogEntries, contextEntries } from './catalog-areas.ts';
import { notMeasured, type Entry } from './entry.ts';
import {
  coverageEntries,
  honestyEntries,
  protocolEntries,
  reliabilityEntries,
  type SurfaceTool,
} from './live-areas.ts';

const WEIGHTS: Record<ReadinessAreaName, number> = {
  protocol: 15,
  catalog: 20,
  context: 15,
  'error-honesty': 15,
  reliability: 20,
  coverage: 15,
};

export interface Measured {
  tools: readonly ClearedTool[];
  /** What was found before the battery: in the listing, and by the linter. */
  linted: readonly Finding[];
  outcome: BatteryOutcome;
  isStdio: boolean;
}

export function scoreReadiness({ tools, linted, outcome, isStdio }: Measured): Readiness {
  const trials = new Map(outcome.trials.map((trial) => [trial.tool.name, trial]));
  const findings = new Map<string | undefined, Finding[]>();
  for (const finding of outcome.findings)
    findings.set(finding.tool, [...(findings.get(finding.tool) ?? []), finding]);
  const surface = tools
    .filter(({ refusal }) => refusal?.reason !== 'writer')
    .map((each): SurfaceTool => ({
      ...each,
      trial: trials.get(each.tool.name),
      findings: findings.get(each.tool.name) ?? [],
    }));
  const definitions = tools.map(({ tool }) => tool);
  const entries: Record<ReadinessAreaName, Entry[]> = {
    protocol: protocolEntries(outcome, [...linted, ...outcome.findings], isStdio),
    catalog: catalogEntries(definitions, linted),
    context: contextEntries(definitions),
    'error-honesty': honestyEntries(surface),
    reliability: reliabilityEntries(surface),
    coverage: coverageEntries(surface),
  };
  const areas = READINESS_AREAS.map((name) => scoreArea(name, entries[name]));
  const total = (field: 'score' | 'score_without_latency' | 'not_measured'): number =>
    Math.round(areas.reduce((sum, area) => sum + area.weight * area[field], 0) / 100);
  const score = total('score');
  return {
    standard: READINESS_STANDARD,
    score,
    score_without_latency: total('score_without_latency'),
    not_measured: Math.min(total('not_measured'), 100 - score),
    badge: `https://img.shields.io/badge/MCP%20Assay-${score}%2F100-${badgeColor(score)}`,
    surface: {
      tools: tools.length,
      writers: tools.length - surface.length,
      callable: outcome.trials.length,
      exercised: outcome.trials.filter((trial) => !trial.notMeasured).length,
    },
    areas,
  };
}

function scoreArea(name: ReadinessAreaName, found: readonly Entry[]): ReadinessArea {
  const entries =
    found.length > 0
      ? found
      : [notMeasured('any', 'nothing-to-measure', 'The server has no tool that this area could judge.')];
  const sum = (shareOf: (entry: Entry) => number): number =>
    entries.reduce((total, entry) => total + (entry.weight ?? 1) * shareOf(entry), 0);
  const points = (shareOf: (entry: Entry) => number): number =>
    Math.round((100 * sum(shareOf)) / sum(() => 1));
  const score = points(({ share }) => share);
  return {
    name,
    weight: WEIGHTS[name],
    score,
    score_without_latency: points(({ share, shareWithoutLatency = share }) => shareWithoutLatency),
    not_measured: Math.min(
      100 - score,
      points(({ lost }) => Number(lost[0]?.status === 'not-measured')),
    ),
    checks: entries.flatMap(({ lost }) => lost.map((check) => ({ ...check, id: `${name}.${check.id}` }))),
  };
}
