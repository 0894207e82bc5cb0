import type { VerifyReport } from '../../formats/verification.ts';
import { count } from '../../formats/words.ts';
import type { AlertRule, Kind } from '../kind.ts';
import { stateInWords, verifyExitCode, verifyMarkdown, verifyText } from '../verify.ts';

const RED: AlertRule = {
  id: 'verify/red',
  severity: 'error',
  summary: 'The fix of a finding does not hold.',
  remedy: 'Mend it, and run "mcp-assay verify" until the finding is closed.',
};
const STATUSES = { green: 'passed', red: 'failed', errored: 'errored' } as const;

export const kind: Kind<VerifyReport> = {
  exitCode: verifyExitCode,
  text: (report, { colors }) => verifyText(report, colors),
  markdown: verifyMarkdown,
  outline: ({ results }) => ({
    job: 'verify',
    summary: `${results.filter(({ state }) => state === 'closed').length} of ${count(results.length, 'finding')} closed.`,
    findings: [],
    alerts: results
      .filter(({ result }) => result === 'red')
      .map(({ server, finding, message }) => ({
        rule: RED,
        subject: `${server} ${finding}`,
        message: `${finding}: ${message}`,
      })),
    tests: results.map((each) => ({
      suite: each.server,
      name: each.finding,
      status: each.result ? STATUSES[each.result] : 'skipped',
      message: each.message,
      details: [stateInWords(each)],
    })),
  }),
};
