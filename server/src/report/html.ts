import { createHash } from 'node:crypto';
import manifest from '../../../package.json' with { type: 'json' };
import type { Finding, Location } from '../formats/finding.ts';
import { PAGE_DATA, type Page, type PagePart } from '../formats/inspector/page.ts';
import { spellOut } from '../formats/words.ts';
import { pathIn, verdictWord, worstOf, type Judged, type Repository } from './kind.ts';
import { jsonText } from './printable.ts';

/** The built views. */
export interface Bundle {
  script: string;
  style: string;
}

/** What the server and the model said, for one report. */
export type Payloads = Partial<Pick<PagePart, 'findings' | 'traces'>>;

/** One file that asks nothing of the network, and runs no script but its own. */
export function html(
  reports: readonly Judged[],
  repository: Repository,
  { script, style }: Bundle,
  payloads?: readonly Payloads[],
): string {
  const page: Page = {
    server: reports.find(({ server }) => server)?.server,
    verdict: verdictWord(worstOf(reports.map(({ exitCode }) => exitCode))),
    generator: `${manifest.displayName} ${manifest.version}`,
    hasPayloads: payloads !== undefined,
    parts: reports.map((report, index) => partOf({ ...report, ...payloads?.[index] }, repository)),
  };
  const hashOf = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; font-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${manifest.displayName}</title>
<!-- The icons are Microsoft's Codicons, under CC BY 4.0. -->
<style>${style}</style>
</head>
<body data-view="page">
<noscript>This report is drawn by the script inside it. Save the file and open it in a browser.</noscript>
<script type="application/json" id="${PAGE_DATA}">${jsonText(page, 0).replace(/</g, spellOut)}</script>
<script>${script}</script>
</body>
</html>
`;
}

function partOf(report: Judged & Payloads, repository: Repository): PagePart {
  const { job, exitCode, summary, findings, tests, delta = [], views = {}, traces } = report;
  // Trials and what was not measured have views of their own.
  const listed = views.trials
    ? []
    : tests.filter(({ suite }) => !(views.not_measured && suite === 'not measured'));
  return {
    job,
    verdict: verdictWord(exitCode),
    summary,
    findings: findings.map((finding) => inRepository(finding, repository)),
    rows: [
      ...listed
        .filter(({ isChange }) => !isChange)
        .map(({ suite, status, name, message, details = [] }) => ({
          section: suite,
          status,
          name,
          message: message ?? details[0] ?? '',
        })),
      ...delta.map(({ verdict, subject, message }) => ({
        section: 'changes',
        status: verdict,
        name: subject,
        message,
      })),
    ],
    ...views,
    traces,
  };
}

/** A path of this machine tells a reader nothing but the name of its user. */
function inRepository(finding: Finding, repository: Repository): Finding {
  const moved = (location: Location | undefined): Location | undefined => {
    const file = pathIn(repository, location);
    return file === undefined ? undefined : { ...location!, file };
  };
  const patches = finding.patches?.flatMap(({ edits = [], ...patch }) =>
    edits.every(({ location }) => moved(location))
      ? {
          ...patch,
          operations: [],
          edits: edits.map((edit) => ({ ...edit, location: moved(edit.location)! })),
        }
      : [],
  );
  return { ...finding, location: moved(finding.location), patches };
}
