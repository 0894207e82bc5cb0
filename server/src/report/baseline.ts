import type { Colors } from 'picocolors/types.js';
import {
  CHANGE_VERDICTS,
  type BaselineReport,
  type BaselineStatus,
  type LogEntry,
} from '../formats/baseline.ts';
import { countsInWords, gapsOf, HEADINGS, kindOf, remarksOf } from '../formats/baseline-words.ts';
import { count, listOf } from '../formats/words.ts';
import { plain, table } from './markdown.ts';
import { printable } from './printable.ts';

const SHOWN_MENDS = 10;
const SHOWN_REASONS = 5;
const NO_BASELINE = 'There is no baseline here. "mcp-assay baseline init" accepts the server as it is today.';

interface Style {
  colors: Colors;
  all?: boolean;
}

/** The verdict in a sentence or two. Where the report has a command, it ends by leading up to it. */
export function verdictInWords({
  status,
  file,
  server,
  counts,
  changes,
  unmeasured,
}: BaselineReport): string {
  const open = changes.filter(({ needs_reason }) => needs_reason).length;
  const held = counts && countsInWords(counts);
  switch (status) {
    case 'baseline_missing':
      return `Failed: there is no baseline${server === undefined ? '' : ` of "${server}"`}. To accept the server as it is today:`;
    case 'incomplete':
      return `Failed: ${count(unmeasured.length, 'thing')} could not be measured. Until then nothing can pass or be accepted.`;
    case 'changed':
      return `Failed: ${count(open, 'change')} from ${file}. If ${open === 1 ? 'it is' : 'they are'} meant, fill in the reason and run:`;
    case 'unchanged':
      return changes.length === 0
        ? `Passed: as accepted in ${file} (${held}).`
        : `Passed, and better than accepted in ${file}. To keep it so:`;
    case 'created':
      return `Accepted ${held} in ${file}. Commit it, and run "mcp-assay baseline diff" in CI.`;
    case 'updated':
      return `Updated ${file}${changes.length > 0 ? ` with ${count(changes.length, 'change')}` : ''}. Commit it.`;
  }
}

export function baselineText(report: BaselineReport, { colors, all }: Style): string {
  const sections = CHANGE_VERDICTS.flatMap((verdict) => {
    const changes = report.changes.filter((change) => change.verdict === verdict);
    if (changes.length === 0) return [];
    // What the command acknowledges is never cut short.
    const shown = changes.filter(({ needs_reason }, index) => all || needs_reason || index < SHOWN_MENDS);
    const rows = shown.flatMap((change) => {
      const { id, subject, message, location: at } = change;
      const place = at && !at.read_only ? `  ${colors.dim(printable(`${at.file}:${at.line}`))}` : '';
      return [
        `  ${colors.yellow(printable(id))}  ${kindOf(change)}  ${colors.cyan(printable(subject))}${place}`,
        `          ${printable(message)}`,
      ];
    });
    if (shown.length < changes.length)
      rows.push(colors.dim(`  And ${count(changes.length - shown.length, 'other')}; --all shows them.`));
    const heading = verdict === 'regressed' ? colors.red(HEADINGS[verdict]) : HEADINGS[verdict];
    return [colors.bold(heading), ...rows].join('\n');
  });
  const gaps = gapsOf(report, all).flatMap(([what, reason, message]) => [
    `  ${reason}  ${colors.cyan(printable(what))}`,
    ...message.split('\n').map((line) => `          ${printable(line)}`),
  ]);
  if (gaps.length > 0) sections.push([colors.bold(colors.red('Not measured')), ...gaps].join('\n'));
  const paint = report.passed ? colors.green : colors.red;
  const closing = [...remarksOf(report).map(printable), paint(printable(verdictInWords(report)))].join('\n');
  const command = report.command === undefined ? [] : [`  ${printable(report.command)}`];
  return `${[...sections, closing, ...command].join('\n\n')}\n`;
}

export function baselineMarkdown(report: BaselineReport): string {
  const { server, changes, command } = report;
  const gaps = gapsOf(report);
  const rows = changes.map((each) => [each.id, each.verdict, kindOf(each), each.subject, each.message]);
  const blocks = [
    `## Baseline${server === undefined ? '' : ` of ${plain(server)}`}`,
    plain(verdictInWords(report)),
    command !== undefined && `    ${printable(command)}`,
    gaps.length > 0 && `### Not measured\n\n${table(['What', 'Reason', 'Detail'], gaps)}`,
    rows.length > 0 && `### Changes\n\n${table(['Id', 'Verdict', 'Kind', 'Where', 'What'], rows)}`,
    remarksOf(report)
      .map((line) => `- ${plain(line)}`)
      .join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function subjectsOf({ changes }: LogEntry): string {
  return listOf([...new Set(changes.map(({ subject }) => subject))], 3);
}

export function statusText({ baselines }: BaselineStatus, { colors, all }: Style): string {
  const sections = baselines.map(({ server, file, counts, log }) => {
    const shown = all ? log : log.slice(-SHOWN_REASONS);
    const earlier = log.length - shown.length;
    return [
      `${colors.bold(printable(server))}  ${colors.dim(printable(file))}`,
      `  ${countsInWords(counts)}`,
      ...(earlier > 0 ? [colors.dim(`  ${count(earlier, 'earlier reason')}; --all shows them.`)] : []),
      ...shown.map(
        (entry) =>
          `  ${printable(`${entry.date}  ${entry.reason}`)}  ${colors.dim(`(${printable(subjectsOf(entry))})`)}`,
      ),
    ].join('\n');
  });
  return `${sections.join('\n\n') || NO_BASELINE}\n`;
}

export function statusMarkdown({ baselines }: BaselineStatus): string {
  const sections = baselines.flatMap(({ server, file, counts, log }) => {
    const rows = log.map((entry) => [entry.date, entry.reason, subjectsOf(entry)]);
    return [
      `## Baseline of ${plain(server)}`,
      plain(`${file} holds ${countsInWords(counts)}.`),
      ...(rows.length > 0 ? [table(['Date', 'Reason', 'For'], rows)] : []),
    ];
  });
  return `${sections.join('\n\n') || NO_BASELINE}\n`;
}
