import { createHash } from 'node:crypto';
import { InputError } from '../formats/errors.ts';
import { groupBy, sortedBy, sum } from '../formats/lists.ts';
import { isMeasured, isSevere } from '../formats/run-reasons.ts';
import type { RunReport } from '../formats/run-report.ts';
import { count } from '../formats/words.ts';
import { rounded } from '../judge/tally.ts';
import { plain, table } from './markdown.ts';
import { rateText, TALLY_HEADS, tallyRow } from './run-summary.ts';

const SHOWN_DIGEST = 8;
const HEADS = ['model', 'preset', ...TALLY_HEADS, 'severe', 'unaided', 'calls a trial', 'recorded'];

/** One model in one report. */
export interface PublishedRow {
  file: string;
  report: RunReport;
  model: string;
}

export function surfaceOf({ selection }: RunReport): string {
  return selection?.surface ?? 'default';
}

export function headingOf(label: string): string {
  return `### ${plain(label)}`;
}

/** Rows share a table only if they were measured alike. Across surfaces, that is one model on each. */
export function publishedSection(label: string, rows: readonly PublishedRow[]): string {
  const identityOf = ({ report, model }: PublishedRow): string =>
    `${model}, preset ${report.selection?.preset ?? 'none'}, surface ${surfaceOf(report)}`;
  for (const [identity, [first, second]] of groupBy(rows, identityOf)) {
    if (second)
      throw new InputError(
        `Nothing was published. ${first!.file} and ${second.file} both give the row for ${identity}.`,
      );
  }
  const acrossSurfaces = new Set(rows.map(({ report }) => surfaceOf(report))).size > 1;
  const sorted = sortedBy(rows, identityOf);
  const tables = [...groupBy(sorted, (row) => conditionsOf(row, acrossSurfaces))].flatMap(
    ([conditions, own]) => [
      plain(conditions),
      acrossSurfaces
        ? table(
            ['surface', ...HEADS],
            own.map((row) => [surfaceOf(row.report), ...cellsOf(row)]),
          )
        : table(HEADS, own.map(cellsOf)),
    ],
  );
  return [headingOf(label), ...tables].join('\n\n');
}

/** It is the table's caption and its key at once, so no table can hide a difference. */
function conditionsOf({ report, model }: PublishedRow, acrossSurfaces: boolean): string {
  const { server, mode, retrieval, suites, catalog_digests, prompt_digests } = report.environment;
  const digest = (parts: readonly string[]): string =>
    createHash('sha256').update(parts.toSorted().join()).digest('hex').slice(0, SHOWN_DIGEST);
  const repeats = new Set(report.trials.filter((trial) => trial.model === model).map(({ repeat }) => repeat));
  const parts = [
    `Server ${server.name} ${server.version}`,
    `mode ${mode} with ${retrieval} results`,
    count(repeats.size, 'repeat'),
    ...suites.map(({ name, version }) => `suite ${name}${version === null ? '' : `, version ${version}`}`),
    `cases ${digest(report.selection!.cases.map((each) => each.digest))}`,
    ...(acrossSurfaces
      ? [`model ${model}`]
      : [`catalog ${digest(catalog_digests)}`, `prompt ${digest(prompt_digests)}`]),
  ];
  return `${parts.join('; ')}.`;
}

function cellsOf({ report, model }: PublishedRow): string[] {
  const tally = report.by_model.find(({ name }) => name === model)!;
  const measured = report.trials.filter((trial) => trial.model === model && isMeasured(trial));
  const calls = sum(measured, ({ metrics }) => metrics?.tool_call_count ?? 0) / measured.length;
  return [
    model,
    report.selection?.preset ?? '–',
    ...tallyRow(tally)
      .slice(1)
      .map((cell) => cell || '–'),
    String(measured.filter(isSevere).length),
    rateText(tally.rates.unaided),
    measured.length === 0 ? '–' : String(rounded(calls, 2)),
    report.environment.recorded!.last.slice(0, 10),
  ];
}
