import { extname, resolve } from 'node:path';
import picocolors from 'picocolors';
import type { Colors } from 'picocolors/types.js';
import { InputError, type ExitCode } from '../formats/errors.ts';
import type { Finding } from '../formats/finding.ts';
import type { ReportFormat } from '../formats/names.ts';
import { Lines } from '../locate/lines.ts';
import type { TextOptions } from '../report/findings-text.ts';
import { worstOf, type Judged } from '../report/kind.ts';
import { findingsIn, kindOf, type Report } from '../report/kinds/index.ts';
import { jsonText, withoutCiCommands } from '../report/printable.ts';
import { withoutQuotesIn } from '../report/shareable.ts';
import { readText, readTextIfPresent } from '../workspace/files.ts';

const FILE_FORMATS: Record<string, ReportFormat> = {
  '.md': 'markdown',
  '.sarif': 'sarif',
  '.xml': 'junit',
  '.html': 'html',
  '.htm': 'html',
  '.svg': 'badge',
};
const IS_REPORT =
  /"(?:format|schema)"\s*:\s*"(?:mcp-assay\.(?!catalog\/|baseline\/|cassette\/)|mcpeval\.probe-report)/;

export interface RenderOptions {
  root: string;
  /** Names the server, in place of the name that it gives itself. */
  label?: string;
  /** The file that SARIF shows a finding on if it has no place of its own. */
  anchor?: string;
  /** The user's word that a page may hold what the server and the model said. */
  payloads?: boolean;
  all?: boolean;
  colors?: Colors;
  width?: number;
}

/** The one way from reports to what is printed or saved. */
export async function render(
  reports: readonly Report[],
  format: ReportFormat,
  options: RenderOptions,
): Promise<string> {
  if (format === 'json') {
    if (reports.length > 1) throw new InputError('JSON holds one report. Give one file, or another format.');
    return jsonText(reports[0]);
  }
  if (format === 'text' || format === 'markdown') {
    const parts = reports.map(async (report) => {
      const kind = await kindOf(report);
      return format === 'text'
        ? kind.text(report, await textOptions(findingsIn(report), options))
        : kind.markdown(withoutQuotesIn(report));
    });
    return withoutCiCommands((await Promise.all(parts)).join('\n'));
  }
  const outlines = await Promise.all(reports.map((report) => judge(report, options)));
  const repository = (await import('../workspace/repository.ts')).repositoryOf(options.root, options.anchor);
  switch (format) {
    case 'sarif': {
      const [{ sarif }, { ALL_RULES }] = await Promise.all([
        import('../report/sarif.ts'),
        import('./rules.ts'),
      ]);
      return sarif(outlines, repository, ALL_RULES);
    }
    case 'junit':
      return withoutCiCommands((await import('../report/junit.ts')).junit(outlines, repository));
    case 'html': {
      const [{ html }, { payloadsOf, readBundle }] = await Promise.all([
        import('../report/html.ts'),
        import('./page.ts'),
      ]);
      const payloads = options.payloads
        ? await Promise.all(reports.map((report) => payloadsOf(report, options.root)))
        : undefined;
      return html(outlines, repository, await readBundle(), payloads);
    }
    case 'badge':
      return (await import('../report/badge.ts')).badge(outlines);
    case 'comment':
      return (await import('../report/comment.ts')).comment(outlines, repository);
  }
}

export function formatOfFile(file: string): ReportFormat {
  return /\.sarif\.json$/i.test(file) ? 'sarif' : (FILE_FORMATS[extname(file).toLowerCase()] ?? 'json');
}

export async function saveReports(
  reports: readonly Report[],
  file: string,
  options: RenderOptions,
): Promise<void> {
  const { writeText } = await import('../workspace/write.ts');
  await refuseOtherThanReport(options.root, file);
  await writeText(resolve(options.root, file), await render(reports, formatOfFile(file), options));
}

/** As in `--out tools.json`, where the report's own name was forgotten. */
export async function refuseOtherThanReport(root: string, file: string): Promise<void> {
  const path = resolve(root, file);
  (await import('../workspace/write.ts')).requirePlainFile(path);
  const earlier = formatOfFile(file) === 'json' ? await readTextIfPresent(path, file) : undefined;
  if (earlier?.trim() && !IS_REPORT.test(earlier))
    throw new InputError(`--out would replace ${file}, which holds no report. Give the report another name.`);
}

export async function exitCodeOf(reports: readonly Report[]): Promise<ExitCode> {
  const codes = await Promise.all(reports.map(async (report) => (await kindOf(report)).exitCode(report)));
  return worstOf(codes);
}

async function judge(report: Report, { label }: RenderOptions): Promise<Judged> {
  const kind = await kindOf(report);
  const outline = kind.outline(withoutQuotesIn(report));
  return { ...outline, server: label ?? outline.server, exitCode: kind.exitCode(report) };
}

export async function textOptions(
  findings: readonly Finding[],
  { root, all = false, colors = picocolors.createColors(false), width = 110 }: RenderOptions,
): Promise<TextOptions> {
  const sources = new Map<string, Lines>();
  for (const file of new Set(findings.flatMap(({ location }) => location?.file ?? []))) {
    // A file that cannot be read any more costs only its code frames.
    const text = await readText(resolve(root, file)).catch(() => undefined);
    if (text !== undefined) sources.set(file, new Lines(file, text));
  }
  return { colors, width, all, sourceOf: (file) => sources.get(file) };
}
