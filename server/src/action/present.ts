import { join } from 'node:path';
import { error, summary } from '@actions/core';
import type { Log } from 'sarif';
import manifest from '../../../package.json' with { type: 'json' };
import { EXIT, type ExitCode } from '../formats/errors.ts';
import type { ReportFormat } from '../formats/names.ts';
import { exitCodeOf, render } from '../jobs/render.ts';
import { verdictWord, worstOf } from '../report/kind.ts';
import type { Report } from '../report/kinds/index.ts';
import { plain } from '../report/markdown.ts';
import { jsonText } from '../report/printable.ts';
import { writeText } from '../workspace/write.ts';

/** GitHub drops a larger summary, and shows no more errors of one step. */
const MOST = { summaryBytes: 1024 * 1024 - 1024, annotations: 10 };
const FILES = { markdown: 'report.md', comment: 'comment.md', sarif: 'report.sarif', junit: 'junit.xml' };

export interface Outcome {
  command: string;
  exitCode: ExitCode;
  report?: Report;
}

interface Setting {
  root: string;
  folder: string;
  label?: string;
  key: string;
}

/** Writes the log, the job's summary and each format's file. Returns the files' paths by format. */
export async function present(
  outcomes: Outcome[],
  { root, folder, label, key }: Setting,
): Promise<Record<string, string>> {
  const reports = outcomes.flatMap(({ report }) => report ?? []);
  const rendered = async (format: ReportFormat): Promise<string> =>
    reports.length > 0 ? render(reports, format, { root, label }) : '';
  const lapses = await lapsesOf(outcomes);
  const notice = lapses.map((lapse) => `- ${lapse}\n`).join('');
  const verdict = verdictWord(worstOf(outcomes.map(({ exitCode }) => exitCode)));
  // The reports alone would read as a pass.
  const heading =
    notice && `### ${manifest.displayName}: ${label ? `${plain(label)} ` : ''}${verdict}\n\n${notice}\n`;
  const texts = {
    markdown: heading + (await rendered('markdown')),
    comment: heading || (await rendered('comment')),
    sarif: reports.length > 0 ? inCategory(await rendered('sarif'), key) : '',
    junit: await rendered('junit'),
  };

  process.stdout.write(await rendered('text'));
  for (const lapse of lapses) error(lapse);
  if (texts.sarif) annotate(JSON.parse(texts.sarif));
  await summary
    .addRaw(Buffer.byteLength(texts.markdown) > MOST.summaryBytes ? texts.comment : texts.markdown)
    .write();

  const paths: Record<string, string> = {};
  for (const format of Object.keys(FILES) as (keyof typeof FILES)[]) {
    if (texts[format] === '') continue;
    paths[format] = join(folder, FILES[format]);
    await writeText(paths[format], texts[format]);
  }
  // Code scanning closes each alert that an upload lacks.
  const isWhole = outcomes.every(({ report, exitCode }) => report && exitCode <= EXIT.failed);
  return { ...paths, whole: String(isWhole) };
}

/** The usual category names the commands too, so an added input would strand the earlier alerts. */
function inCategory(sarif: string, key: string): string {
  const log: Log = JSON.parse(sarif);
  for (const run of log.runs) run.automationDetails = { id: `${manifest.name}/${key}/` };
  return jsonText(log);
}

/** The failures that no report tells of. */
async function lapsesOf(outcomes: Outcome[]): Promise<string[]> {
  const lapses: string[] = [];
  for (const { command, exitCode, report } of outcomes) {
    const isTold = report && (exitCode === EXIT.passed || (await exitCodeOf([report])) !== EXIT.passed);
    if (!isTold) lapses.push(`"mcp-assay ${command}" exited with ${exitCode}. The job's log has the cause.`);
  }
  return lapses;
}

/** Errors show on their lines even where there is no code scanning. */
function annotate({ runs }: Log): void {
  const results = (runs[0]?.results ?? []).filter(({ level }) => level === 'error');
  for (const { ruleId, message, locations } of results.slice(0, MOST.annotations)) {
    const { artifactLocation, region } = locations?.[0]?.physicalLocation ?? {};
    const said = (message.text ?? '').replace(/\\([\\[\]])|([{}])\2/g, '$1$2');
    error(said, {
      title: ruleId,
      file: decodeURIComponent(artifactLocation?.uri ?? ''),
      startLine: region?.startLine,
    });
  }
}
