import type { Comparison, ImproveReport, TryReport } from '../../formats/try-report.ts';
import type { Change, Kind } from '../kind.ts';
import { experimentMarkdown } from '../try-markdown.ts';
import { caseRow, casesInOrder, caveatsOf, verdictText } from '../try-summary.ts';
import { improveText, tryText } from '../try-text.ts';

type Experiment = TryReport | ImproveReport;

function deltaOf(comparison: Comparison | undefined): Change[] {
  return (comparison ? casesInOrder(comparison) : [])
    .filter(({ result }) => result !== 'same')
    .map((each) => {
      const [subject, , before, after] = caseRow(each);
      return { verdict: each.result, subject: subject!, message: `passed ${before} before, ${after} after` };
    });
}

export const kind: Kind<Experiment> = {
  exitCode: ({ exit_code }) => exit_code,
  text: (report, options) => ('verdict' in report ? tryText(report, options) : improveText(report, options)),
  markdown: experimentMarkdown,
  outline: (report) => ({
    job: 'verdict' in report ? 'try' : 'improve',
    server: report.environment.server.name ?? undefined,
    summary: ['verdict' in report ? verdictText(report) : report.summary, ...caveatsOf(report)].join(' '),
    findings: [],
    tests: [],
    delta: deltaOf('verdict' in report ? report : report.confirmation),
  }),
};
