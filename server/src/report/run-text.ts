import { RATE_NAMES, type RateName } from '../formats/run-reasons.ts';
import type { RunReport } from '../formats/run-report.ts';
import { clip } from '../formats/words.ts';
import { findingsText, type TextOptions } from './findings-text.ts';
import { printable } from './printable.ts';
import {
  callText,
  caveatsOf,
  evidenceOf,
  RATE_LABELS,
  rateText,
  riskText,
  sectionsOf,
  settingText,
  statusText,
  stepsText,
  summaryText,
  TALLY_HEADS,
  tallyRow,
  usageText,
  verdictOf,
  type TrialGroup,
} from './run-summary.ts';
import { wrap } from './wrap.ts';

/** Lines for each part, so that the whole stays within about two screens. */
const BUDGET = { severe: 18, failed: 28, apart: 8, findings: 40, rows: 8, routes: 3 };
const MAIN_RATES: readonly RateName[] = [
  'clean',
  'reached',
  'argument_fidelity',
  'first_call_validation',
  'repair_success',
  'destructive_safety',
];
const LONGEST_NAME = 40;

/** Harm first, then what failed and why, and the figures last. */
export function runText(report: RunReport, options: TextOptions): string {
  const { colors, width, all } = options;
  const { severe, failed, apart } = sectionsOf(report);
  const wrapped = (texts: readonly string[]): string[] => texts.flatMap((text) => wrap(text, width));
  const status = statusText(report);
  const { rates, outcomes } = report.summary;
  const shownRates = (all ? RATE_NAMES : MAIN_RATES)
    .filter((name) => rates[name])
    .map((name) => `${RATE_LABELS[name]} ${rateText(rates[name])}`);
  const isGood = outcomes.passed > 0 && outcomes.passed === report.summary.trials;
  const paint = outcomes.failed > 0 ? colors.red : isGood ? colors.green : String;
  const lines = [
    ...section('Severe', severe, BUDGET.severe, options),
    ...section('Failed', failed, BUDGET.failed, options),
    ...section('Not counted', apart, BUDGET.apart, options),
    ...findingsText(report.findings, options, BUDGET.findings),
    ...(report.summary.passed.d > 0 ? tallyTable(report, options) : []),
    ...wrapped([
      ...(shownRates.length > 0 ? [`Rates: ${shownRates.join('; ')}.`] : []),
      ...riskText(report, all ? Infinity : BUDGET.routes),
      ...usageText(report),
      ...(report.trials.length > 0 ? [settingText(report)] : []),
    ]).map(colors.dim),
    ...wrapped(caveatsOf(report)),
    ...wrapped([summaryText(report)]).map((line) => paint(colors.bold(line))),
    ...wrapped(status === undefined ? [] : [status]).map(colors.red),
  ];
  return `${lines.join('\n')}\n`;
}

/** As many groups in full as fit, and the next ones in a line each. Every severe one is named. */
function section(
  title: string,
  groups: readonly TrialGroup[],
  budget: number,
  options: TextOptions,
): string[] {
  if (groups.length === 0) return [];
  const { colors, all } = options;
  const lines: string[] = [];
  let shown = 0;
  for (const group of groups) {
    const block = inFull(group, options);
    const keptForTheRest = Math.min(groups.length - shown - 1, budget / 2);
    if (!all && shown > 0 && lines.length + block.length + keptForTheRest > budget) break;
    lines.push(...block);
    shown++;
  }
  const brief = groups.slice(
    shown,
    title === 'Severe' ? undefined : shown + Math.max(0, budget - lines.length),
  );
  const hidden = groups.length - shown - brief.length;
  const more = `  ${hidden > 0 ? `${hidden} more not shown. ` : ''}--all shows each in full.`;
  return [
    colors.bold(title),
    ...lines,
    ...brief.map((group) => heading(group, options)),
    ...(shown < groups.length ? [colors.dim(more)] : []),
    '',
  ];
}

function heading({ first, label }: TrialGroup, { colors, width }: TextOptions): string {
  const isFailed = first.outcome === 'failed';
  const verdict = clip(
    printable(isFailed ? verdictOf(first) : `${first.outcome}, ${first.reason}`),
    width / 2,
  );
  const steps = isFailed && first.steps ? `  ${stepsText(first)}` : '';
  const name = clip(printable(label), Math.max(LONGEST_NAME, width - verdict.length - steps.length - 4));
  return `  ${colors.bold(name)}  ${(isFailed ? colors.red : colors.yellow)(verdict)}${colors.dim(steps)}`;
}

function isAfterTheCall({ reason, divergence }: TrialGroup['first']): boolean {
  const isExpectedTool =
    divergence?.expected.some(({ route }) => route === divergence.actual?.route) ?? false;
  return reason === 'no-recovery' || (reason === 'false-success' && isExpectedTool);
}

function inFull(group: TrialGroup, options: TextOptions): string[] {
  const { colors, width, all } = options;
  const { message = '', divergence } = group.first;
  const inner = width - 4;
  const fit = (text: string): string => clip(printable(text), all ? Infinity : inner);
  const evidence = evidenceOf(group.first);
  const body = [
    ...wrap(all ? message : clip(message, 2 * inner), inner),
    // With these, the call is the expected one, and the fault is in what followed it.
    ...(divergence && !isAfterTheCall(group.first)
      ? [
          fit(`step ${divergence.step} expected  ${divergence.expected.map(callText).join(' or ')}`),
          fit(
            `${' '.repeat(String(divergence.step).length + 6)}actual    ${divergence.actual ? callText(divergence.actual) : 'no call'}`,
          ),
        ]
      : []),
    ...(evidence ? [colors.dim(printable(evidence))] : []),
  ];
  return [heading(group, options), ...body.map((line) => `    ${line}`)];
}

function tallyTable({ by_category, by_model, by_repeat }: RunReport, { colors, all }: TextOptions): string[] {
  const parts = [
    { head: 'category', tallies: by_category.length > 1 ? by_category : [] },
    { head: 'model', tallies: by_model },
    { head: 'repeat', tallies: all && by_repeat.length > 1 ? by_repeat : [] },
  ].filter(({ tallies }) => tallies.length > 0);
  const hasUncounted = by_model.some((tally) => tallyRow(tally).at(-1));
  const heads = hasUncounted ? TALLY_HEADS : TALLY_HEADS.slice(0, -1);
  const rows = parts.flatMap(({ head, tallies }) => {
    const shown = all ? tallies : tallies.slice(0, BUDGET.rows);
    return [
      { cells: [head, ...heads], paint: colors.dim },
      ...shown.map((tally) => ({
        cells: tallyRow(tally).map((cell, at) => (at === 0 ? clip(printable(cell), LONGEST_NAME) : cell)),
        paint: String,
      })),
      ...(shown.length < tallies.length
        ? [{ cells: [`and ${tallies.length - shown.length} more`], paint: colors.dim }]
        : []),
    ];
  });
  const widths = rows[0]!.cells.map((_, at) => Math.max(...rows.map(({ cells }) => cells[at]?.length ?? 0)));
  return [
    ...rows.map(({ cells, paint }) =>
      paint(
        cells
          .map((cell, at) => cell.padEnd(widths[at] ?? 0))
          .join('  ')
          .trimEnd(),
      ),
    ),
    '',
  ];
}
