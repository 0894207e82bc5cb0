import type { FindingsReport, NotMeasured } from '../formats/finding.ts';
import { SEVERITIES } from '../formats/names.ts';
import { needsWords } from '../formats/patch-choice.ts';
import { count, listOf } from '../formats/words.ts';
import { findingsText, painter, type TextOptions } from './findings-text.ts';
import { printable } from './printable.ts';
import { wrap } from './wrap.ts';

const NAMED_TOOLS = 8;

/** What `lint` and `check` print. */
export function reportText(report: FindingsReport, options: TextOptions): string {
  const lines = [
    ...findingsText(report.findings, options),
    ...notMeasuredText(report.not_measured ?? [], options),
    summaryLine(report, options),
    ...nextStep(report).map(options.colors.dim),
  ];
  return `${lines.join('\n')}\n`;
}

export function notMeasuredText(
  entries: readonly NotMeasured[],
  { colors, width, all }: TextOptions,
): string[] {
  const toolsByMessage = new Map<string, string[]>();
  for (const { message, tool } of entries) {
    if (!toolsByMessage.has(message)) toolsByMessage.set(message, []);
    if (tool !== undefined) toolsByMessage.get(message)?.push(tool);
  }
  const lines = [...toolsByMessage].flatMap(([message, tools]) => {
    const named = listOf(tools, all ? Infinity : NAMED_TOOLS);
    return wrap(named ? `${named}: ${message}` : message, width - 4).map(
      (line, index) => `  ${index ? ' ' : '-'} ${line}`,
    );
  });
  return lines.length > 0 ? [colors.bold('Not measured'), ...lines, ''] : [];
}

export function summaryLine(
  report: Omit<FindingsReport, 'format'>,
  { colors }: Pick<TextOptions, 'colors'>,
): string {
  const tallies = SEVERITIES.flatMap((severity) => {
    const amount = report.findings.filter((finding) => finding.severity === severity).length;
    return amount > 0
      ? [painter(severity, colors)(count(amount, severity, severity === 'info' ? 'info' : undefined))]
      : [];
  });
  if (tallies.length === 0) tallies.push(colors.green('No findings'));
  const accepted = report.findings.filter((finding) => finding.accepted).length;
  const lowered =
    accepted > 0 ? ` The baseline accepts ${count(accepted, 'error')}, counted with the warnings.` : '';
  if (report.suppressed > 0) tallies.push(`${report.suppressed} suppressed`);
  if (report.fixed !== undefined) tallies.push(`${report.fixed} fixed`);
  return `${tallies.join(', ')}${printable(subject(report))}.${lowered}`;
}

function subject({ server, files = [], tools, called }: Omit<FindingsReport, 'format'>): string {
  if (server) {
    const calls = called ? `, ${called.length} called` : '';
    const name = [server.name, server.version].filter(Boolean).join(' ');
    return ` in ${name} (${count(tools, 'tool')}${calls}; MCP ${server.protocol} over ${server.transport})`;
  }
  if (files.length === 0) return '';
  return ` in ${files.length === 1 ? files[0] : count(files.length, 'file')}${tools > 0 ? ` (${count(tools, 'tool')})` : ''}`;
}

function nextStep({ findings, fixed }: FindingsReport): string[] {
  const fixable = findings.filter(({ patches }) =>
    patches?.some((patch) => patch.safety === 'safe' && patch.edits?.length),
  ).length;
  const fix =
    fixable > 0 ? `"mcp-assay lint --fix" applies ${count(fixable, 'safe patch', 'safe patches')}. ` : '';
  const reviewed = findings.find(({ patches }) =>
    patches?.some((patch) => patch.safety === 'review' && !needsWords(patch) && patch.edits?.length),
  );
  const apply = reviewed ? [`Add "--apply ${printable(reviewed.rule)}" to apply that rule's patches.`] : [];
  const isUnplaced =
    fixed === 0 && findings.some(({ location, patches }) => location?.read_only && patches?.length);
  if (isUnplaced)
    apply.push('A patch is applied only where its text was found in source that can be edited.');
  return findings.length > 0 ? [...apply, `${fix}"mcp-assay explain RULE" tells more.`] : [];
}
