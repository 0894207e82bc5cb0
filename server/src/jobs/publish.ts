import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { refusalsOf } from '../compare/runs/publishable.ts';
import { modelsOf } from '../compare/runs/trials.ts';
import type { Config } from '../formats/config.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { PublishReport } from '../formats/gate.ts';
import type { JobResult } from '../formats/job.ts';
import { groupBy } from '../formats/lists.ts';
import { FORMATS } from '../formats/names.ts';
import type { RunReport } from '../formats/run-report.ts';
import { withBlock } from '../report/managed-blocks.ts';
import { headingOf, publishedSection, surfaceOf, type PublishedRow } from '../report/published.ts';
import { loadCases } from '../workspace/cases.ts';
import { loadConfig } from '../workspace/config.ts';
import { readText } from '../workspace/files.ts';
import { readRunFile } from '../workspace/past-runs.ts';
import { rewriteText } from '../workspace/write.ts';
import { caseDigest } from './run/provenance.ts';

export interface PublishRequest {
  root: string;
  files: readonly string[];
  /** The Markdown file. */
  to: string;
  label: string;
  /** By default, each report goes to the block named after its surface. */
  block?: string;
  /** Keep what the block holds under other labels. */
  append?: boolean;
  /** Write nothing, and fail if the file differs. */
  check?: boolean;
  configFile?: string;
}

export async function publish(request: PublishRequest): Promise<JobResult<PublishReport>> {
  const { root, to, block, append, check } = request;
  const label = request.label.trim();
  if (label === '') throw new InputError('--label is empty. Say what was measured, such as "v1.2, live".');
  const rows = await publishableRows({ ...request, label });
  const path = resolve(root, to);
  let text = await readText(path, to);
  const blocks = [...groupBy(rows, ({ report }) => block ?? surfaceOf(report))].map(([name, own]) => {
    const section = publishedSection(label, own);
    const before = text;
    text = withBlock(to, text, name, (old) =>
      append ? withSection(old, headingOf(label), section) : section,
    );
    return { name, rows: own.length, differs: text !== before };
  });
  const differs = blocks.some((each) => each.differs);
  const written = differs && !check;
  if (written) await rewriteText(path, text);
  return {
    exitCode: differs && check ? EXIT.failed : EXIT.passed,
    report: { format: FORMATS.publish, file: to, written, blocks },
  };
}

async function publishableRows({ root, files, label, configFile }: PublishRequest): Promise<PublishedRow[]> {
  const config = await loadConfig(root, configFile);
  const rows: PublishedRow[] = [];
  const refusals: string[] = [];
  for (const file of files) {
    const report = await readRunFile(root, file);
    const today = await digestsToday(root, report, config);
    refusals.push(...refusalsOf(report, label, today).map((refusal) => `${file}: ${refusal}`));
    rows.push(...modelsOf(report).map((model) => ({ file, report, model })));
  }
  if (refusals.length > 0) throw new InputError(['Nothing was published.', ...refusals].join('\n'));
  return rows;
}

async function digestsToday(
  root: string,
  { selection }: RunReport,
  config: Config,
): Promise<Map<string, string>> {
  const files = (selection?.files ?? []).filter((file) => existsSync(resolve(root, file)));
  const cases = files.length > 0 ? await loadCases(root, files) : [];
  return new Map(cases.map((loaded) => [loaded.case.case_id, caseDigest(loaded.case, config)]));
}

/** At the end or, if the label is there already, in its place. */
function withSection(content: string, heading: string, section: string): string {
  const sections = content.split(/^(?=### )/m).flatMap((each) => each.trim() || []);
  const at = sections.findIndex((each) => each.split('\n', 1)[0] === heading);
  return (at < 0 ? [...sections, section] : sections.with(at, section)).join('\n\n');
}
