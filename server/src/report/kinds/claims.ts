import type { Claim, ClaimsReport } from '../../formats/claims.ts';
import { EXIT, type ExitCode } from '../../formats/errors.ts';
import type { Location } from '../../formats/finding.ts';
import { count } from '../../formats/words.ts';
import { claimsText } from '../claims-text.ts';
import { linesOf, verdictWord, type AlertRule, type Kind } from '../kind.ts';
import { table } from '../markdown.ts';

const FAILS: AlertRule = {
  id: 'claim/fails',
  severity: 'error',
  summary: 'A recorded trial does not do what its case demands.',
  remedy: '"mcp-assay run --case ID" shows the text that is at fault.',
};
const STATUSES = { holds: 'passed', fails: 'failed', not_evaluated: 'skipped' } as const;

function exitCode({ passed }: ClaimsReport): ExitCode {
  return passed ? EXIT.passed : EXIT.failed;
}

function summaryOf({ counts, claims }: ClaimsReport): string {
  return `${count(claims.length, 'claim')}: ${counts.holds} holding, ${counts.fails} failing, ${counts.not_evaluated} not evaluated.`;
}

function placeOf({ evidence_pointer: at }: Claim): Location | undefined {
  return at && linesOf(at.file, [at.start_line, at.end_line]);
}

export const kind: Kind<ClaimsReport> = {
  exitCode,
  text: (report, { colors, all }) => claimsText(report, colors, all),
  markdown(report) {
    const rows = report.claims
      .filter(({ status }) => status !== 'holds')
      .map(({ id, status, assertion, detail = '' }) => [id, status, assertion, detail]);
    const open = rows.length > 0 ? [table(['Claim', 'Status', 'Assertion', 'Detail'], rows)] : [];
    return `${[`# Claims: ${verdictWord(exitCode(report))}`, summaryOf(report), ...open].join('\n\n')}\n`;
  },
  outline: (report) => ({
    job: 'claim',
    summary: summaryOf(report),
    findings: [],
    alerts: report.claims
      .filter(({ status }) => status === 'fails')
      .map((claim) => ({
        rule: FAILS,
        subject: claim.id,
        message: `${claim.id}: ${claim.detail ?? claim.assertion}`,
        location: placeOf(claim),
      })),
    tests: report.claims.map((claim) => ({
      suite: claim.case_id,
      name: claim.id,
      status: STATUSES[claim.status],
      reason: claim.check,
      message: claim.detail,
      details: [claim.assertion],
      location: placeOf(claim),
    })),
  }),
};
