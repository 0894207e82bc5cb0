import type { BaselineChange, BaselineReport } from '../../formats/baseline.ts';
import { EXIT } from '../../formats/errors.ts';
import { worstOf, type AlertRule, type Kind, type Test } from '../kind.ts';
import { baselineMarkdown, baselineText, verdictInWords } from '../baseline.ts';

const CHANGED: AlertRule = {
  id: 'baseline/changed',
  severity: 'error',
  summary: 'The server differs from its accepted baseline.',
  remedy: 'Undo the change, or acknowledge it by its id with "mcp-assay baseline update", giving a reason.',
};

function changeTest(
  { id, kind, subject, verdict, message, needs_reason, location }: BaselineChange,
  passed: boolean,
): Test {
  const status = needs_reason && !passed ? 'failed' : 'passed';
  return {
    suite: kind,
    name: subject,
    status,
    reason: verdict,
    message,
    details: [`Id: ${id}`],
    location,
    isChange: true,
  };
}

export const kind: Kind<BaselineReport> = {
  exitCode: ({ passed, unmeasured }) =>
    passed
      ? EXIT.passed
      : unmeasured.length > 0
        ? worstOf(unmeasured.map(({ exit_code }) => exit_code ?? EXIT.failed))
        : EXIT.failed,
  text: baselineText,
  markdown: baselineMarkdown,
  outline(report) {
    const { server, passed, changes, unmeasured } = report;
    return {
      job: 'baseline',
      server,
      // The verdict's own word, and the lead-up to a command, have no place in a summary.
      summary: verdictInWords(report)
        .replace(/^(?:Failed|Passed)(?::|, and) /, '')
        .replace(/(?<=\.) (?:If|To) [^.]*:$/, ''),
      next: passed ? undefined : report.command,
      findings: [],
      alerts: changes
        .filter(({ needs_reason }) => needs_reason && !passed)
        .map(({ id, kind, subject, verdict, message, location }) => ({
          rule: CHANGED,
          subject: id,
          message: `${subject} (${kind}, ${verdict}; id ${id}): ${message}`,
          location,
        })),
      tests: [
        ...changes.map((change) => changeTest(change, passed)),
        ...unmeasured.map(({ subject, reason, message }): Test => ({
          suite: 'not measured',
          name: subject,
          status: 'errored',
          reason,
          message,
        })),
      ],
      delta: changes.map(({ verdict, impact, subject, message }) => ({
        verdict: impact === 'breaking' ? impact : verdict,
        subject,
        message,
      })),
    };
  },
};
