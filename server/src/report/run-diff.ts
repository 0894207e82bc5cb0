import type { LinedUp, RunsDiff } from '../formats/run-diff.ts';
import type { RateName } from '../formats/run-reasons.ts';
import { count, listOf } from '../formats/words.ts';
import { RATE_LABELS } from './run-summary.ts';
import type { Table } from './text-table.ts';

const NAMED = 6;

const signed = (amount: number): string => (amount > 0 ? `+${amount}` : String(amount));

function figureText(figure: LinedUp['baseline']): string {
  if (!figure) return '–';
  return figure.d === undefined ? String(figure.n) : `${figure.n} of ${figure.d}`;
}

/** Without `all`, only the figures that moved. */
export function runTables(runs: RunsDiff | undefined, all = false): Table[] {
  if (!runs?.calls) return [];
  const linedUp = (
    title: string,
    head: string,
    figures: LinedUp[] = [],
    labelOf: (name: string) => string = String,
  ): Table => ({
    title,
    heads: [head, 'old', 'new'],
    rows: figures
      .map(({ name, baseline, current }) => [labelOf(name), figureText(baseline), figureText(current)])
      .filter(([, was, is]) => all || was !== is),
  });
  const tables: Table[] = [
    {
      title: 'Calls',
      heads: ['model', 'trials', 'old', 'new', 'extra', 'cases with more', 'as many', 'fewer'],
      rows: runs.calls.by_model.map(({ model, rows, baseline, current, extra, greater, equal, fewer }) =>
        [model, rows, baseline, current, signed(extra), greater, equal, fewer].map(String),
      ),
    },
    {
      title: 'Most extra calls',
      heads: ['case', 'model', 'trials', 'old', 'new', 'extra'],
      rows: runs.calls.most_extra.map(({ case_id, model, rows, baseline, current, extra }) =>
        [case_id, model, rows, baseline, current, signed(extra)].map(String),
      ),
    },
    linedUp('Rates', 'rate', runs.rates, (name) => RATE_LABELS[name as RateName] ?? name),
    linedUp('Metrics', 'for a trial', runs.metrics),
    linedUp('Triage', 'trials blamed on', runs.triage),
    linedUp('Catalog', 'figure', runs.catalog),
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

export function runLines({ differs, conditions, edited, rows }: RunsDiff): string[] {
  return [
    differs === undefined
      ? `The figures are over ${count(rows, 'row')} of a case and a model that both runs measured.`
      : `The runs are not comparable: ${differs}.`,
    ...(conditions.length > 0 ? [`They differ in ${listOf(conditions)}.`] : []),
    ...(edited.length > 0 ? [`Edited in between, and so in no figure: ${listOf(edited, NAMED)}.`] : []),
  ];
}
