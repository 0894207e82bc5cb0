import { EXIT } from '../../formats/errors.ts';
import type { ImportReport } from '../../formats/import-report.ts';
import { caveatsOf, COLUMNS, legendOf, ownerOf, successorsText } from '../../formats/import-words.ts';
import { count } from '../../formats/words.ts';
import { importText } from '../import-text.ts';
import type { Kind } from '../kind.ts';
import { findingsTable, plain, table } from '../markdown.ts';
import { shareableFinding, withoutPayloads } from '../shareable.ts';
import { findingsExitCode, plainSummary } from './findings.ts';

function summaryOf({ calls, tools, files, findings, suppressed }: ImportReport): string {
  const read = `${count(calls, 'call')} of ${count(tools.length, 'tool')} in ${count(files, 'file')}.`;
  return `${read} ${plainSummary({ findings, suppressed, tools: 0 })}`;
}

export const kind: Kind<ImportReport> = {
  exitCode: (report) => (report.calls > 0 ? findingsExitCode(report) : EXIT.badInput),
  text: (report, options) => (report.files > 0 ? importText(report, options) : ''),
  markdown(report) {
    const { tools, findings } = report;
    const heads = ['server', 'tool', ...COLUMNS.map(([title]) => title), 'called instead'];
    const rows = tools.map((use) => [
      ownerOf(use),
      use.name,
      ...COLUMNS.map(([, cell]) => cell(use)),
      successorsText(use.called_instead),
    ]);
    // With no file named, as their paths are this machine's.
    const caveats = caveatsOf(report, 0).map(plain);
    const blocks = [
      '# Real use',
      summaryOf(report),
      ...(findings.length > 0 ? ['## Findings', findingsTable(findings.map(shareableFinding))] : []),
      ...(rows.length > 0 ? ['## Tools', table(heads, rows), plain(legendOf(tools))] : []),
      ...caveats,
    ];
    return `${blocks.join('\n\n')}\n`;
  },
  outline: (report) => ({
    job: 'import',
    summary: summaryOf(report),
    findings: report.findings.map(withoutPayloads),
    tests: [],
    // The errors are the server's own words, and the examples are local files.
    views: { tools: report.tools.map((use) => ({ ...use, common_errors: [], examples: [] })) },
  }),
};
