// Everything in a corpus and its replay follows from the reports through these functions, so a check can do it again.
import { createHash } from 'node:crypto';
import type { Absence, Corpus, Observation, Verification } from '../formats/corpus.ts';
import type { ProbeReport } from '../formats/probe-report.ts';
import { Readiness } from '../formats/readiness.ts';

/** What probing one target left: its report with the stored text, or the reason that there is none. */
export type Probed = { name: string } & ({ report: ProbeReport; text: string } | { absence: Absence });

const LATENCY_CHECK = 'reliability.latency';

/** Line ends and a byte order mark do not count, since git and editors change them. */
export function textDigest(text: string): string {
  return createHash('sha256')
    .update(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'))
    .digest('hex');
}

const readinessOf = ({ readiness }: ProbeReport): Readiness | undefined =>
  Readiness.safeParse(readiness).data;

export function observationOf(probed: Probed): Observation {
  const { name } = probed;
  if ('absence' in probed)
    return { name, status: probed.absence === 'refused' ? 'errored' : 'untested', reason: probed.absence };
  const { incomplete, tools, called = [] } = probed.report;
  const report_sha256 = textDigest(probed.text);
  const readiness = readinessOf(probed.report);
  if (incomplete !== undefined || !readiness)
    return { name, status: 'errored', reason: incomplete ?? 'start-failed', report_sha256 };
  return {
    name,
    ...(called.length > 0 ? { status: 'observed' } : { status: 'untested', reason: 'no-tool-calls' }),
    report_sha256,
    tools: tools ?? 0,
    called: called.length,
    readiness: readiness.score_without_latency,
    areas: Object.fromEntries(readiness.areas.map((area) => [area.name, area.score_without_latency])),
  };
}

export function statusOf({ status, reason }: Observation): string {
  return reason === undefined ? status : `${status} (${reason})`;
}

function lostChecks(report: ProbeReport): string[] {
  return (readinessOf(report)?.areas ?? [])
    .flatMap(({ checks }) => checks)
    .filter(({ id }) => id !== LATENCY_CHECK)
    .map(({ id, tool, reason }) => `${id}${tool === undefined ? '' : ` of ${tool}`} (${reason})`);
}

const toolNames = ({ catalog }: ProbeReport): string[] => catalog?.tools.map(({ name }) => name) ?? [];

function onlyIn(items: string[], others: string[]): string[] {
  const known = new Set(others);
  return [...new Set(items)].filter((item) => !known.has(item)).sort();
}

function differences(before: Probed, after: Probed): string[] {
  const [was, is] = [observationOf(before), observationOf(after)];
  if (statusOf(was) !== statusOf(is)) return [`was ${statusOf(was)}, is ${statusOf(is)}`];
  if ('absence' in before || 'absence' in after) return [];
  const moved = (what: string, from?: number, to?: number): string[] =>
    from === to ? [] : [`${what}: was ${from}, is ${to}`];
  const changed = (listOf: (report: ProbeReport) => string[], gone: string, come: string): string[] => {
    const [old, now] = [listOf(before.report), listOf(after.report)];
    return [
      ...onlyIn(old, now).map((item) => `${gone}: ${item}`),
      ...onlyIn(now, old).map((item) => `${come}: ${item}`),
    ];
  };
  return [
    ...Object.keys(was.areas ?? {}).flatMap((area) => moved(area, was.areas?.[area], is.areas?.[area])),
    ...moved('tools called', was.called, is.called),
    ...changed(toolNames, 'no longer listed', 'newly listed'),
    ...changed(lostChecks, 'no longer lost', 'newly lost'),
  ];
}

/** The two lists are of the same targets, in the same order. */
export function compareCorpus(
  collected: readonly Probed[],
  replayed: readonly Probed[],
): Pick<Verification, 'passed' | 'counts' | 'population'> {
  const population = replayed.map((after, index) => ({
    ...observationOf(after),
    differences: differences(collected[index]!, after),
  }));
  const observed = countObserved(collected.map(observationOf));
  const differed = population.filter((each) => each.differences.length > 0).length;
  return {
    passed: differed === 0 && observed > 0,
    counts: { population: population.length, observed, agreed: population.length - differed, differed },
    population,
  };
}

export function countObserved(population: Corpus['population']): number {
  return population.filter(({ status }) => status === 'observed').length;
}
