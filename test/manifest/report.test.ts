import fc from 'fast-check';
import { expect, test } from 'vitest';
import { probeMarkdown } from '../../server/src/report/probe-markdown.ts';
import { readProbeReport } from '../../server/src/report/probe-read.ts';
import { probeExitCode } from '../../server/src/report/probe-verdict.ts';
import { runCli, workspace } from '../support/cli.ts';

const read = (report) => readProbeReport('base.json', JSON.stringify(report));
const result = (reason = null, more = {}) => ({
  id: 'budget',
  probe: 'token-cost',
  tool: null,
  passed: reason === null,
  attempts: 1,
  first_failure: null,
  reason,
  hint: null,
  detail: null,
  measurements: { latency_ms: 3 },
  ...more,
});
const second = (more = {}) => ({
  schema: 'mcpeval.probe-report/v2',
  generator: { name: 'mcpeval', version: '0.8.0' },
  server: 'tides',
  manifest_sha256: null,
  passed: true,
  cases: [result()],
  readiness: null,
  readiness_error: null,
  readiness_gate: null,
  ...more,
});
const shortfall = {
  passed: false,
  min_score: 95,
  exclude_latency: false,
  shortfalls: [{ subject: 'score', observed: 90, floor: 95 }],
};

test.each([
  [{}, 0],
  [{ cases: [result('value-mismatch')] }, 1],
  [{ readiness_gate: shortfall }, 1],
  [{ cases: [result('value-mismatch'), result('evaluation-budget-exceeded')] }, 3],
  [{ readiness_error: 'transport-closed', readiness_gate: { passed: null, shortfalls: null } }, 3],
])("mcpeval's report with %j keeps its verdict, also once it is saved as ours", (more, status) => {
  const report = read(second(more));
  expect([probeExitCode(report), report.passed]).toEqual([status, status === 0]);
  expect(read(report)).toEqual(report);
});

test('its readiness and digests are kept under its own standard', () => {
  const check = {
    id: 'catalog.description',
    tool: 'get_tide',
    score: 0,
    observed: null,
    reason: 'catalog-short-description',
    hint: 'Say more.',
  };
  const digests = { required: ['0a'], parameters: { '0a': '1b' }, output_schema: null };
  const report = read(
    second({
      readiness: {
        standard: 'mcpeval-standard/2',
        score: 90,
        areas: [{ name: 'catalog', weight: 20, score: 50, checks: [check] }],
      },
      catalog: { tools: [{ name: 'get_tide', class: 'read-only', ...digests }] },
    }),
  );
  expect(report.catalog.tools).toEqual([{ name: 'get_tide', class: 'read-only', digests }]);
  expect(probeMarkdown(report)).toContain(
    '## Readiness 90/100 (mcpeval-standard/2)\n\n| Area | Weight | Score | Lost points |\n| --- | --- | --- | --- |\n| catalog | 20 | 50 | catalog-short-description (get_tide): Say more. |',
  );
});

test('report shows a baseline of the first format', async () => {
  const cases = [
    result(null, { id: 'fits' }),
    result('token-budget-exceeded', { detail: { bound: 'max_total_tokens', limit: 10, observed: 12 } }),
  ];
  const cwd = workspace({
    'base.json': {
      schema: 'mcpeval.probe-report/v1',
      server: 'tides',
      passed: false,
      readiness: { score: 50, categories: [] },
      cases,
    },
  });
  const { status, stdout } = await runCli(['report', 'base.json'], { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "Cases
      passed         fits    token-cost
      failed         budget  token-budget-exceeded
                     "max_total_tokens" is 10; seen: 12. Shorten the heaviest descriptions and schemas, or raise
                     the budget.

    Readiness 50/100 (mcpeval-pass-rate/1)

    tides, as mcpeval.probe-report/v1 reported it.
    1 of 2 cases passed (1 failed).
    "
  `);
});

test.each([
  [
    { format: 'mcp-assay.probe/2' },
    'base.json has the format "mcp-assay.probe/2". This version reads mcp-assay.probe/1',
  ],
  [{ schema: 'mcpeval.probe-report/v3' }, '"mcpeval.probe-report/v3"'],
  [[], 'base.json names no format'],
  [second({ cases: [{}] }), /^base\.json:1:\d+: "cases.0.id" is missing/],
])('%j is refused', (report, message) => {
  expect(() => read(report)).toThrow(message);
});

test('no text of a report becomes markup, a link or another row', () => {
  const text = fc.array(fc.constantFrom(...'|<>[]`\\\n@!(', 'https://x', 'a')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, (words) => {
      const readiness = { score: 1, badge: `https://x/${words}` };
      const lines = probeMarkdown(
        read(second({ server: words, cases: [result(null, { id: words })], readiness })),
      )
        .replace(/\\.|[@:]&#8203;/g, '')
        .split('\n');
      expect(lines).toHaveLength(12);
      expect(lines[8].split('|')).toHaveLength(7);
      expect(lines.join('')).not.toMatch(/[<[`@]|:\/\//);
    }),
  );
});
