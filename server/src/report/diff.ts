import type { Colors } from 'picocolors/types.js';
import {
  IMPACTS,
  VERDICTS,
  type CaseChange,
  type ContractChange,
  type DiffReport,
  type Impact,
} from '../formats/diff.ts';
import { count, listOf } from '../formats/words.ts';
import { plain, table } from './markdown.ts';
import { printable } from './printable.ts';
import { runLines, runTables } from './run-diff.ts';
import { textTable } from './text-table.ts';

const SHOWN_ROWS = 25;
const HEADINGS: Record<Impact, string> = {
  breaking: 'Breaks a caller',
  review: 'To review',
  additive: 'Added',
  compatible: 'Compatible',
};

interface Section {
  heading: string;
  tone?: 'red' | 'yellow';
  rows: [where: string, what: string][];
}

export function whereOf({ tool, prompt, resource, side, path }: ContractChange): string {
  const subject = tool ?? (prompt === undefined ? resource : `prompt ${prompt}`);
  return [subject, side === 'output' && 'result', path].filter(Boolean).join(' › ');
}

export function caseName({ id, model }: CaseChange): string {
  return model === undefined || model === 'fixed' || model === 'none' ? id : `${id} (${model})`;
}

function repeatsInWords({ passed = 0, failed = 0 }: CaseChange['current_trials'] = {}): string {
  return passed + failed > 1 ? ` (${passed} of ${passed + failed} passed)` : '';
}

export function caseInWords(change: CaseChange): string {
  const { verdict, passed, baseline_reason, current_reason } = change;
  const was = (baseline_reason ?? 'passed') + repeatsInWords(change.baseline_trials);
  const is =
    (passed && verdict !== 'errored' ? 'passed' : (current_reason ?? 'failed')) +
    repeatsInWords(change.current_trials);
  if (verdict === 'removed') return verdict;
  return verdict === 'added' || verdict === 'errored' ? `${verdict}: ${is}` : `${verdict}: ${was} → ${is}`;
}

function sectionsOf({ cases = [], findings = [], catalog }: DiffReport): Section[] {
  const changed = VERDICTS.flatMap((each) =>
    cases.filter(({ verdict }) => verdict === each && each !== 'unchanged'),
  );
  const sections: Section[] = [
    { heading: 'Cases', rows: changed.map((each) => [caseName(each), caseInWords(each)]) },
    ...(['added', 'fixed'] as const).map((each): Section => ({
      heading: each === 'added' ? 'New findings' : 'Fixed findings',
      rows: findings
        .filter(({ verdict }) => verdict === each)
        .map(({ rule, severity, tool, message }) => [
          [tool, rule].filter(Boolean).join(' › '),
          `${severity}: ${message}`,
        ]),
    })),
    ...IMPACTS.map((impact): Section => ({
      heading: HEADINGS[impact],
      tone: impact === 'breaking' ? 'red' : impact === 'review' ? 'yellow' : undefined,
      rows: (catalog?.changes ?? [])
        .filter(({ severity }) => severity === impact)
        .map((each) => [whereOf(each), each.message]),
    })),
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

export function closingLines({ summary, readiness, catalog, runs, gates }: DiffReport): string[] {
  const cases = VERDICTS.flatMap((verdict) => (summary?.[verdict] ? `${summary[verdict]} ${verdict}` : []));
  const impacts = IMPACTS.flatMap((impact) => {
    const amount = catalog?.changes.filter(({ severity }) => severity === impact).length;
    return amount ? `${amount} ${impact === 'review' ? 'to review' : impact}` : [];
  });
  const score = readiness?.comparable
    ? `Readiness${readiness.exclude_latency ? ' without latency' : ''}: ${readiness.baseline} → ${readiness.current}.`
    : `Readiness is not comparable: ${readiness?.differs}.`;
  return [
    cases.length > 0 && `Cases: ${cases.join(', ')}.`,
    ...(runs ? runLines(runs) : []),
    catalog && `Contract: ${impacts.join(', ') || 'no change'}.`,
    catalog?.reworded.length && `Reworded, which is no change of contract: ${listOf(catalog.reworded, 6)}.`,
    ...(catalog?.notes ?? []),
    readiness && score,
    ...gates.map(({ gate, passed, message }) => `${passed ? 'Passed' : 'Failed'} --${gate}: ${message}.`),
  ].filter((line) => typeof line === 'string');
}

export function diffText(report: DiffReport, { colors, all }: { colors: Colors; all?: boolean }): string {
  const sections = sectionsOf(report).map(({ heading, tone, rows }) => {
    const shown = all ? rows : rows.slice(0, SHOWN_ROWS);
    return [
      colors.bold(tone ? colors[tone](heading) : heading),
      ...shown.map(([where, what]) => `  ${colors.cyan(printable(where))}  ${printable(what)}`),
      ...(shown.length < rows.length
        ? [colors.dim(`  And ${count(rows.length - shown.length, 'other')}; --all shows them.`)]
        : []),
    ].join('\n');
  });
  const tables = runTables(report.runs, all).map((each) => textTable(each, colors));
  return `${[...sections, ...tables, closingLines(report).map(printable).join('\n')].join('\n\n')}\n`;
}

export function diffMarkdown(report: DiffReport): string {
  const sections = sectionsOf(report).map(
    ({ heading, rows }) => `### ${heading}\n\n${table(['Where', 'What'], rows)}`,
  );
  const tables = runTables(report.runs, true).map(
    ({ title, heads, rows }) => `### ${title}\n\n${table(heads, rows)}`,
  );
  const closing = closingLines(report).map((line) => `- ${plain(line)}`);
  return `${['## What changed', closing.join('\n'), ...sections, ...tables].join('\n\n')}\n`;
}
