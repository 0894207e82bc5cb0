import type { ReadinessAreaName } from '../../formats/names.ts';
import type { Readiness, ReadinessGate } from '../../formats/readiness.ts';

export interface Floors {
  minReadiness?: number;
  minAreas?: Partial<Record<ReadinessAreaName, number>>;
  excludeLatency?: boolean;
}

/** Undefined where the user set no floor. A score equal to its floor passes. */
export function gateReadiness(
  readiness: Readiness,
  { minReadiness, minAreas = {}, excludeLatency = false }: Floors,
): ReadinessGate | undefined {
  const subjects = [
    { ...readiness, name: 'readiness' as const, floor: minReadiness },
    ...readiness.areas.map((area) => ({ ...area, floor: minAreas[area.name] })),
  ];
  const floors = subjects.flatMap(({ name, floor, score, score_without_latency }) => {
    const observed = excludeLatency ? score_without_latency : score;
    return floor === undefined ? [] : [{ subject: name, floor, observed, passed: observed >= floor }];
  });
  if (floors.length === 0) return undefined;
  return { passed: floors.every(({ passed }) => passed), exclude_latency: excludeLatency, floors };
}
