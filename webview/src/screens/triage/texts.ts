import { causeOf } from '../../../../server/src/formats/blame.ts';
import type { Finding } from '../../../../server/src/formats/finding.ts';
import { member, toPath, valueAt, type Json } from '../../../../server/src/formats/json.ts';
import { groupBy } from '../../../../server/src/formats/lists.ts';
import { SEVERITIES } from '../../../../server/src/formats/names.ts';
import { isSevere } from '../../../../server/src/formats/run-reasons.ts';
import type { TrialReport } from '../../../../server/src/formats/run-report.ts';

/** One place in the catalog, with all that the run holds against it. */
export interface FaultyText<Listed extends Finding> {
  key: string;
  tool?: string;
  /** Which part of the tool, in words. */
  part: string;
  findings: Listed[];
  failures: number;
  isSevere: boolean;
}

export interface Triaged<Listed extends Finding> {
  /** Harm first, then by the trials that each failed. */
  texts: FaultyText<Listed>[];
  trialsOf(finding: Finding): TrialReport[];
  /** Failures that no finding stands for, as when the configuration suppresses it. */
  unexplained: TrialReport[];
  /** Findings that come from no trial: on the cases themselves, or on a server that did not start. */
  others: Listed[];
}

const hasFailed = ({ outcome }: TrialReport): boolean => outcome === 'failed';

export function triaged<Listed extends Finding>(findings: Listed[], trials: TrialReport[]): Triaged<Listed> {
  const byCause = groupBy(trials, ({ blame }) => (blame ? `${blame.rule} ${causeOf(blame)}` : ''));
  const trialsOf = ({ rule, cause }: Finding): TrialReport[] => byCause.get(`${rule} ${cause}`) ?? [];
  const isBlamed = (finding: Finding): boolean => trialsOf(finding).length > 0;
  const byText = groupBy(findings.filter(isBlamed), ({ pointer, tool }) => pointer ?? `tool ${tool ?? ''}`);
  const texts = [...byText].map(([key, own]) => {
    const blamed = own.flatMap(trialsOf);
    const { tool, pointer } = own[0]!;
    const failures = blamed.filter(hasFailed).length;
    return { key, tool, part: partAt(pointer), findings: own, failures, isSevere: blamed.some(isSevere) };
  });
  const rank = (text: FaultyText<Listed>): number =>
    Math.min(...text.findings.map(({ severity }) => SEVERITIES.indexOf(severity)));
  texts.sort(
    (a, b) => Number(b.isSevere) - Number(a.isSevere) || rank(a) - rank(b) || b.failures - a.failures,
  );
  const explained = new Set(findings.flatMap(trialsOf));
  return {
    texts,
    trialsOf,
    others: findings.filter((finding) => !isBlamed(finding)),
    unexplained: trials.filter((trial) => hasFailed(trial) && !explained.has(trial)),
  };
}

export function partAt(pointer: string | undefined): string {
  if (pointer === undefined) return '';
  const path = toPath(pointer).slice(2);
  const names = path.filter((_, at) => path[at - 1] === 'properties');
  if (names.length > 0) return `parameter ${names.join('.')}`;
  return path.length === 0
    ? 'its code and results'
    : path[0] === 'description'
      ? 'description'
      : 'input schema';
}

/** The words that the model read there: empty if there are none, and undefined if the place holds no text. */
export function wordsAt(tools: Json[], { pointer, tool }: Finding): string | undefined {
  const path = toPath(pointer ?? '').slice(2);
  // By name, as the catalog at hand may be newer than the run.
  const entry = tools.find((each) => member(each, 'name') === tool);
  if (entry === undefined || path.length === 0 || (path.length === 1 && path[0] !== 'description'))
    return undefined;
  const value = valueAt(entry, path);
  const words = path.length === 1 ? value : member(value, 'description');
  return typeof words === 'string' ? words : '';
}
