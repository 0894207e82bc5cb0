import { groupBy, sum } from '../formats/lists.ts';
import { RATE_NAMES } from '../formats/run-reasons.ts';
import type { Environment, Metrics, RunReport } from '../formats/run-report.ts';
import { dollars } from '../formats/words.ts';
import { rounded } from '../judge/tally.ts';
import { findingsTable, plain, table } from './markdown.ts';
import {
  callText,
  caveatsOf,
  evidenceOf,
  RATE_LABELS,
  rateText,
  riskText,
  sectionsOf,
  statusText,
  stepsText,
  summaryText,
  TALLY_HEADS,
  tallyRow,
  usageText,
  verdictOf,
  type TrialGroup,
} from './run-summary.ts';

const UNKNOWN = 'unknown';

function tableUnder(title: string, heads: string[], rows: string[][]): string[] {
  return rows.length === 0 ? [] : [`## ${title}`, table(heads, rows)];
}

export function runMarkdown(report: RunReport): string {
  const { status, environment, findings, by_category, by_model, by_repeat, risky_routes, usage } = report;
  const { severe, failed, repaired, apart } = sectionsOf(report);
  const title = [`# Model run: ${plain(environment.server.name ?? 'the server')}`, `Status: ${status}`];
  const statusLine = statusText(report);
  const lead = statusLine === undefined ? [] : [plain(statusLine)];
  if (report.trials.length === 0 && findings.length === 0) return `${[...title, ...lead].join('\n\n')}\n`;
  const failureHeads = ['Case', 'Reason', 'What happened', 'Completed', 'Expected', 'Actual', 'Trace'];
  const blocks = [
    ...title,
    ...lead,
    ...tableUnder('Severe', failureHeads, severe.map(failureRow)),
    '## Summary',
    [summaryText(report), ...caveatsOf(report), ...usageText(report), ...riskText(report, 0)]
      .map((line) => `- ${plain(line)}`)
      .join('\n'),
    ...tableUnder('Failed', failureHeads, failed.map(failureRow)),
    ...(findings.length > 0 ? ['## Findings', findingsTable(findings)] : []),
    ...tableUnder(
      'Passed after a repair',
      ['Case', 'Route', 'Trace'],
      repaired.map(({ first, label }) => [label, first.blame?.route ?? '', evidenceOf(first)]),
    ),
    ...tableUnder(
      'Not counted',
      ['Cases', 'Outcome', 'Reason', 'Why'],
      apart.map(({ first, label }) => [label, first.outcome, verdictOf(first), first.message ?? '']),
    ),
    ...tableUnder(
      'By category',
      ['category', ...TALLY_HEADS],
      by_category.some(({ name }) => name !== 'uncategorised') ? by_category.map(tallyRow) : [],
    ),
    ...tableUnder('By model', ['model', ...TALLY_HEADS], by_model.map(tallyRow)),
    ...tableUnder(
      'By repeat',
      ['repeat', ...TALLY_HEADS],
      by_repeat.length > 1 ? by_repeat.map(tallyRow) : [],
    ),
    ...tableUnder(
      'Rates',
      ['Rate', ...by_model.map(({ name }) => plain(name))],
      report.summary.passed.d === 0
        ? []
        : RATE_NAMES.map((name) => [
            RATE_LABELS[name],
            ...by_model.map(({ rates }) => rateText(rates[name])),
          ]),
    ),
    ...tableUnder('Metrics', ['Metric', ...by_model.map(({ name }) => plain(name))], metricRows(report)),
    ...tableUnder(
      'High-risk routes that no case expects',
      ['Route', 'Risk', 'Exercised'],
      (risky_routes?.uncovered ?? []).map(({ route, risks, exercised }) => [
        route,
        risks.join(', '),
        exercised ? 'yes' : 'no',
      ]),
    ),
    ...tableUnder(
      'Bridge calls',
      ['Tool', 'Target', 'Calls', 'Models', 'Cases'],
      usage.bridge_calls.map(({ tool, target = '', calls, models, cases }) => [
        tool,
        target,
        ...[calls, models, cases].map(String),
      ]),
    ),
    ...tableUnder('Environment', ['Part', 'Value'], environmentRows(environment)),
  ];
  return `${blocks.join('\n\n')}\n`;
}

function failureRow({ first, label }: TrialGroup): string[] {
  const { message = '', divergence } = first;
  const expected = divergence?.expected.map(callText).join(' or ') ?? '';
  const actual = divergence ? (divergence.actual ? callText(divergence.actual) : 'no call') : '';
  return [label, verdictOf(first), message, stepsText(first), expected, actual, evidenceOf(first)];
}

/** For each model: a count's total, or in how many of the trials a yes-or-no metric held. */
function metricRows({ trials, by_model }: RunReport): string[][] {
  const counted = trials.filter(({ metrics, rates }) => metrics && rates);
  const names = Object.keys(counted[0]?.metrics ?? {}) as (keyof Metrics)[];
  const byModel = groupBy(counted, ({ model }) => model);
  return names.map((name) => [
    name,
    ...by_model.map((model) => {
      const all = (byModel.get(model.name) ?? []).map(({ metrics }) => metrics![name]);
      const known = all.filter((value) => value !== null);
      const total = sum(known, Number);
      if (typeof known[0] === 'boolean') return rateText({ n: total, d: known.length });
      return known.length === 0 || known.length < all.length
        ? '–'
        : String(rounded(total, name === 'cost_usd' ? 6 : 0));
    }),
  ]);
}

function environmentRows(environment: Environment): string[][] {
  const { mode, retrieval, models, server, recorded, suites, fixtures, client, dependencies, cap_usd } =
    environment;
  const versions = (items: Environment['suites']): string =>
    items.map(({ name, version }) => `${name}, version ${version ?? UNKNOWN}`).join('; ') || 'none named';
  const pinned = (immutable: boolean | null): string =>
    immutable === null ? UNKNOWN : immutable ? 'yes' : 'no';
  return [
    ['mode', `${mode}; results: ${retrieval}`],
    ...models.map(({ id, reported_ids, immutable, scripted, settings }) => [
      scripted ? 'scripted model' : 'model',
      `${id}; reported as ${reported_ids.join(', ') || UNKNOWN}; immutable: ${pinned(immutable)}; settings: ${settings ? JSON.stringify(settings) : UNKNOWN}`,
    ]),
    [
      'server',
      `${server.name ?? UNKNOWN}, version ${server.version ?? UNKNOWN}, from ${server.artifact ?? UNKNOWN}`,
    ],
    ['protocol', server.protocol ?? UNKNOWN],
    ['surface', environment.surfaces.join(', ') || UNKNOWN],
    ['catalog digest', environment.catalog_digests.join(', ') || UNKNOWN],
    ['prompt digest', environment.prompt_digests.join(', ') || UNKNOWN],
    ['suites', versions(suites)],
    ['fixtures', versions(fixtures)],
    ['recorded', recorded ? `${recorded.first} to ${recorded.last}` : UNKNOWN],
    [
      'client',
      [[client.name, client.version], ...Object.entries(dependencies)]
        .map((pair) => pair.join(' '))
        .join(', '),
    ],
    ['spending cap', cap_usd === null ? 'none' : dollars(cap_usd)],
  ];
}
