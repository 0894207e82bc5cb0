import { EXIT } from '../../formats/errors.ts';
import type { GateReport, RunGate } from '../../formats/gate.ts';
import { count, listOf } from '../../formats/words.ts';
import type { AlertRule, Kind } from '../kind.ts';
import { plain, table } from '../markdown.ts';
import { printable } from '../printable.ts';
import { textTable, type Table } from '../text-table.ts';

const SHOWN_OFFENDERS = 20;
const STATUSES = {
  passed: { word: 'passed', tone: 'green', test: 'passed' },
  failed: { word: 'failed', tone: 'red', test: 'failed' },
  undecided: { word: 'undecided', tone: 'yellow', test: 'errored' },
  'not-applicable': { word: 'n/a', tone: 'dim', test: 'skipped' },
} as const;
const FAILED: AlertRule = {
  id: 'gate/failed',
  severity: 'error',
  summary: 'A run did not pass a gate.',
  remedy: '"mcp-assay gate" with the same flags lists the trials or routes that are in the way.',
};

function summaryOf({ passed, gates, run }: GateReport): string {
  const named = (status: RunGate['status']): string[] =>
    gates.flatMap((each) => (each.status === status ? each.gate : []));
  if (passed) return `${count(named('passed').length, 'gate')} passed on ${count(run.trials, 'trial')}.`;
  const [failed, undecided] = [named('failed'), named('undecided')];
  return [
    failed.length > 0 && `Failed: ${listOf(failed)}.`,
    undecided.length > 0 && `Undecided, which is no pass: ${listOf(undecided)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function sourceOf({ run: { file, started_at } }: GateReport): string {
  return `The run${started_at === undefined ? '' : ` of ${started_at}`} in ${file}.`;
}

function outlierTables({ outliers = [] }: GateReport): Table[] {
  const rows = outliers.map(
    ({ case_id, failures, trials, expected_calls, fewest_calls, most_calls, extra_calls }) =>
      [
        case_id,
        `${failures} of ${trials}`,
        expected_calls,
        [...new Set([fewest_calls, most_calls])].join('–'),
        extra_calls,
      ].map(String),
  );
  return rows.length > 0
    ? [{ title: 'Outliers', heads: ['case', 'failed', 'expected calls', 'made', 'extra in all'], rows }]
    : [];
}

export const kind: Kind<GateReport> = {
  exitCode({ passed, gates }) {
    if (passed) return EXIT.passed;
    return gates.some(({ status }) => status === 'failed') ? EXIT.failed : EXIT.badInput;
  },
  text(report, { colors, all }) {
    const nameWidth = Math.max(...report.gates.map(({ gate }) => gate.length));
    const gates = report.gates.flatMap(({ gate, status, message, offenders }) => {
      const shown = all ? offenders : offenders.slice(0, SHOWN_OFFENDERS);
      const { word, tone } = STATUSES[status];
      return [
        `${colors[tone](word.padEnd(9))}  ${colors.bold(printable(gate).padEnd(nameWidth))}  ${printable(message)}`,
        ...shown.map(({ where, what }) => `    ${colors.cyan(printable(where))}  ${printable(what)}`),
        ...(shown.length < offenders.length
          ? [colors.dim(`    And ${count(offenders.length - shown.length, 'other')}; --all shows them.`)]
          : []),
      ];
    });
    const closing = [
      ...[sourceOf(report), ...report.notes].map((line) => colors.dim(printable(line))),
      (report.passed ? colors.green : colors.red)(colors.bold(summaryOf(report))),
    ];
    const tables = outlierTables(report).map((each) => textTable(each, colors));
    return `${[gates.join('\n'), ...tables, closing.join('\n')].join('\n\n')}\n`;
  },
  markdown(report) {
    const { gates, notes } = report;
    const tables = [
      ...gates.map(({ gate, offenders }) => ({
        title: gate,
        heads: ['Where', 'What'],
        rows: offenders.map(({ where, what }) => [where, what]),
      })),
      ...outlierTables(report),
    ];
    const blocks = [
      '## Run gates',
      [summaryOf(report), sourceOf(report), ...notes].map((line) => `- ${plain(line)}`).join('\n'),
      table(
        ['Gate', 'Result', 'Why'],
        gates.map(({ gate, status, message }) => [gate, STATUSES[status].word, message]),
      ),
      ...tables.flatMap(({ title, heads, rows }) =>
        rows.length > 0 ? [`### ${plain(title)}`, table(heads, rows)] : [],
      ),
    ];
    return `${blocks.join('\n\n')}\n`;
  },
  outline: (report) => ({
    job: 'gate',
    summary: summaryOf(report),
    findings: [],
    alerts: report.gates.flatMap(({ gate, status, message }) =>
      status === 'failed' ? { rule: FAILED, subject: gate, message: `${gate}: ${message}` } : [],
    ),
    tests: report.gates.map(({ gate, status, message, offenders }) => ({
      suite: 'gates',
      name: gate,
      status: STATUSES[status].test,
      reason: gate,
      message,
      details: offenders.map(({ where, what }) => `${where}: ${what}`),
    })),
  }),
};
