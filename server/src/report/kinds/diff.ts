import { VERDICTS, type DiffReport } from '../../formats/diff.ts';
import { EXIT } from '../../formats/errors.ts';
import { caseInWords, caseName, closingLines, diffMarkdown, diffText, whereOf } from '../diff.ts';
import type { Alert, AlertRule, Change, Kind } from '../kind.ts';

const BREAKING: AlertRule = {
  id: 'diff/breaking',
  severity: 'error',
  summary: 'A change of the catalog breaks a caller.',
  remedy: 'Undo the change, or release it as a breaking one.',
};
const ALERT_RULES: Record<string, AlertRule> = {
  breaking: BREAKING,
  review: {
    id: 'diff/review',
    severity: 'warning',
    summary: 'A change of the catalog may break a caller.',
    remedy: 'Compare the two schemas yourself: this change could not be decided.',
  },
  regressed: {
    id: 'diff/regressed',
    severity: 'error',
    summary: 'Something that passed before now fails.',
    remedy: 'Undo the change that caused it.',
  },
};
const WORST_FIRST = [
  'breaking',
  'regressed',
  'errored',
  'new',
  'review',
  ...VERDICTS,
  'additive',
  'compatible',
];

function deltaOf({ cases = [], findings = [], catalog }: DiffReport): Change[] {
  const changes = [
    ...(catalog?.changes ?? []).map((each) => ({
      verdict: each.severity,
      subject: whereOf(each),
      message: each.message,
    })),
    ...cases
      .filter(({ verdict }) => verdict !== 'unchanged')
      .map((each) => ({
        verdict: each.verdict,
        subject: caseName(each),
        message: caseInWords(each).replace(/^\w+(: |$)/, ''),
      })),
    ...findings.map(({ verdict, rule, severity, tool, message }) => ({
      verdict: verdict === 'added' ? 'new' : verdict,
      subject: [tool, rule].filter(Boolean).join(' › '),
      message: `${severity}: ${message}`,
    })),
  ];
  return changes.sort((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict));
}

export const kind: Kind<DiffReport> = {
  exitCode: ({ passed, incomplete }) => (passed ? EXIT.passed : incomplete ? EXIT.unreachable : EXIT.failed),
  text: diffText,
  markdown: diffMarkdown,
  outline(report) {
    const delta = deltaOf(report);
    const details = delta.map(({ verdict, subject, message }) => `${verdict}: ${subject}: ${message}`);
    return {
      job: 'diff',
      summary: closingLines(report).join(' '),
      findings: [],
      alerts: delta.flatMap(({ verdict, subject, message }): Alert | [] => {
        const rule = ALERT_RULES[verdict];
        return rule ? { rule, subject: `${subject} ${message}`, message: `${subject}: ${message}` } : [];
      }),
      tests: report.gates.map(({ gate, passed, message }) => ({
        suite: 'gates',
        name: `--${gate}`,
        status: passed ? 'passed' : 'failed',
        reason: gate,
        message,
        details,
      })),
      delta,
    };
  },
};
