import { mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'junit2json';
import MarkdownIt from 'markdown-it';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { REPORT_FORMATS } from '../../server/src/formats/names.ts';
import { count } from '../../server/src/formats/words.ts';
import { exitCodeOf, render, saveReports } from '../../server/src/jobs/render.ts';
import { KINDS } from '../../server/src/report/kinds/index.ts';
import { readReport } from '../../server/src/report/read.ts';
import { runCli, workspace } from '../support/cli.ts';
import { otherReports } from './other-reports.ts';
import {
  at,
  exampleReports,
  finding,
  findingsReport,
  HOSTILE,
  junitOf,
  sarifFaults,
  sarifRun,
} from './support.ts';

const NAMES = ['check', 'probe', 'run', 'claim', 'diff', 'unreached'];
const top = realpathSync(mkdtempSync(join(tmpdir(), 'mcp assay ')));
let root, reports, statuses;
beforeAll(async () => ({ root, reports, statuses } = await exampleReports(top, NAMES)));
afterAll(() => rmSync(top, { recursive: true, force: true }));

const baseline = {
  format: 'mcp-assay.baseline-diff/1',
  passed: false,
  status: 'changed',
  server: 'shelf',
  file: 'mcp-assay/shelf.baseline.json',
  changes: [
    {
      id: 'a1b2c3',
      kind: 'contract',
      subject: 'lend_book',
      verdict: 'regressed',
      impact: 'breaking',
      message: 'Is removed.',
      needs_reason: true,
    },
    {
      id: 'd4e5f6',
      kind: 'finding',
      subject: 'find_book',
      verdict: 'fixed',
      message: 'Mended.',
      needs_reason: false,
    },
  ],
  unmeasured: [],
  reworded: [],
  notes: [],
  command: 'mcp-assay baseline update a1b2c3 --reason ""',
};
const placeOf = ({ locations }) => locations[0].physicalLocation;
const fingerprintsOf = ({ results }) =>
  results.map((each) => each.partialFingerprints.primaryLocationLineHash);

describe('a saved report', () => {
  test.each(NAMES)('of %s has the verdict of its run, in JUnit too', async (name) => {
    const saved = readReport(name, readFileSync(join(root, `out/${name}.json`), 'utf8'));
    expect(saved).toEqual(reports[name]);
    expect(statuses[name]).toBe({ check: 0, unreached: 3 }[name] ?? 1);
    expect(await exitCodeOf([saved])).toBe(statuses[name]);
    const { tests, failures, errors, cases } = await junitOf([saved], { root });
    expect([tests, failures, errors]).toEqual(
      [cases, cases.filter((each) => each.failure), cases.filter((each) => each.error)].map(
        ({ length }) => length,
      ),
    );
    expect([failures > 0, errors > 0]).toEqual([statuses[name] === 1, statuses[name] === 3]);
    expect(new Set(cases.map((each) => `${each.classname} ${each.name}`)).size).toBe(tests);
    const { invocations, results } = await sarifRun([saved], { root });
    expect(invocations[0].executionSuccessful).toBe(statuses[name] !== 3);
    expect(results.some(({ level }) => level === 'error')).toBe(statuses[name] !== 0);
  });

  test('is shown with others as one, and saved in the format of its name', async () => {
    const args = [
      'out/unreached.json',
      'out/diff.json',
      '--format',
      'comment',
      '--out',
      'all.sarif',
      '--label',
      'a/b',
    ];
    const { status, stdout } = await runCli(['report', ...args], { cwd: root });
    expect([status, stdout.split('\n')[0]]).toEqual([1, '### MCP Assay: a/b failed']);
    const [run] = JSON.parse(readFileSync(join(root, 'all.sarif'), 'utf8')).runs;
    expect(run.automationDetails.id).toBe('mcp-assay/a%2Fb/check+diff/');
  });

  test('is refused by its format or its faulty place', () => {
    expect(() => readReport('r.json', '{"format": "mcp-assay.run/2"}')).toThrow(
      'has the format "mcp-assay.run/2"',
    );
    expect(() => readReport('r.json', '{"format": "constructor"}')).toThrow('has the format "constructor"');
    const faulty = JSON.stringify(findingsReport([finding({ severity: 'grave' })]), null, 2);
    expect(() => readReport('r.json', faulty)).toThrow(/^r\.json:9:\d+: "findings\.0\.severity"/);
  });

  test('replaces an earlier report, but no catalog', async () => {
    await saveReports([reports.diff], 'again.json', { root });
    await saveReports([reports.check], 'again.json', { root });
    await expect(saveReports([reports.check], 'tools.json', { root })).rejects.toThrow('holds no report');
  });

  test.each(['markdown', 'sarif', 'junit', 'comment', 'html'])(
    'as %s holds no payload and no path of this machine',
    async (format) => {
      const evidence = reports.check.findings.flatMap((each) => each.evidence ?? []);
      expect(JSON.stringify([evidence, reports.unreached])).toMatch(/jsonrpc.*patient 7/);
      const text = (await render(Object.values(reports), format, { root })).replace(/<script>.*/s, '');
      for (const secret of ['patient 7', top, 'jsonrpc']) expect(text).not.toContain(secret);
    },
  );

  test('has a badge, which says so when there is no score', async () => {
    expect(await render([reports.probe], 'badge', { root })).toContain(
      `MCP Assay: ${reports.probe.readiness.score}/100`,
    );
    expect(await render([reports.check], 'badge', { root })).toContain('MCP Assay: not measured');
  });
});

describe('SARIF', () => {
  test('the schema that the tests use can refuse', () => {
    expect(sarifFaults({ version: '2.1.0', runs: [{ tool: { driver: {} } }] })).not.toEqual([]);
  });

  test("a result is on its source line, from the repository's root, with help and a fix that applies", async () => {
    const { results, tool } = await sarifRun([reports.check], { root });
    const result = results.find(({ ruleId }) => ruleId === 'unknown-tool-mention');
    const { artifactLocation, region } = placeOf(result);
    expect(artifactLocation.uri).toBe('servers/tr%C3%A4cker%20%231/src/tools/read.ts');
    const lines = readFileSync(join(top, decodeURIComponent(artifactLocation.uri)), 'utf8').split('\n');
    expect(lines[region.startLine - 1]).toContain('find_issues');
    const [{ deletedRegion: cut, insertedContent }] = result.fixes[0].artifactChanges[0].replacements;
    const line = lines[cut.startLine - 1];
    expect(line.slice(0, cut.startColumn - 1) + insertedContent.text + line.slice(cut.endColumn - 1)).toBe(
      line.replace('find_issues', 'search_issues'),
    );
    expect(tool.driver.rules.map(({ id }) => id)).toEqual([...new Set(results.map(({ ruleId }) => ruleId))]);
    for (const { help } of tool.driver.rules) expect(help.markdown).toContain('## What to change');
  });

  test('what a check and a probe both find is one result, and so is a failed case', async () => {
    const { results } = await sarifRun([reports.check, reports.probe], { root });
    const expected = [...reports.probe.findings.map(({ rule }) => rule), 'readiness/floor'];
    expect(results.map(({ ruleId }) => ruleId).sort()).toEqual(expected.sort());
    expect(results.some(({ fixes }) => fixes)).toBe(true);
  });

  test('a fingerprint outlives moved lines, reordered tools and a changed figure, and no two are alike', async () => {
    const of = (index, line) =>
      findingsReport([
        finding({
          tool: 'a',
          pointer: `/tools/${index}/description`,
          location: at('t.json', line),
          message: `${line} tokens`,
        }),
        finding({ tool: 'b', pointer: `/tools/${index + 1}/description` }),
        finding({ message: `The catalog has ${line * 999} tokens.` }),
        finding({ message: `The catalog has ${line} tokens.` }),
      ]);
    const before = fingerprintsOf(await sarifRun([of(0, 3)], { root }));
    expect(fingerprintsOf(await sarifRun([of(7, 90)], { root }))).toEqual(before);
    expect(new Set(before).size).toBe(4);
  });

  test('a finding with no committed place is on the anchor, and a link is followed', async () => {
    const own = workspace({ 'pyproject.toml': '', 'real/tools.json': '[]' });
    symlinkSync(join(own, 'real'), join(own, 'link'), 'junction');
    const places = [
      undefined,
      at('.mcp-assay/last.json', 9),
      at(join(top, 'x.json'), 9),
      { ...at('dist/a.js', 9), read_only: true },
      at('link/tools.json', 9),
    ];
    const report = findingsReport(places.map((location) => finding({ location })));
    const shown = async (anchor?) =>
      (await sarifRun([report], { root: own, anchor })).results
        .map(placeOf)
        .map(({ artifactLocation, region }) => `${artifactLocation.uri}:${region.startLine}`);
    expect(await shown()).toEqual([...Array(4).fill('pyproject.toml:1'), 'real/tools.json:9']);
    expect((await shown('real/tools.json'))[0]).toBe('real/tools.json:1');
    await expect(shown('absent')).rejects.toThrow('is not a file of this repository');
  });

  test("past GitHub's limits the least grave results go, and the log says so", async () => {
    const many = Array.from({ length: 25_010 }, (_, index) =>
      finding({ tool: `t${index}`, severity: index === 25_009 ? 'error' : 'info' }),
    );
    const [{ results, invocations }] = JSON.parse(
      await render([findingsReport(many)], 'sarif', { root }),
    ).runs;
    expect(results[0].level).toBe('error');
    expect(results.length).toBeLessThanOrEqual(25_000);
    expect(JSON.stringify(results).length).toBeLessThan(10_000_000);
    expect(invocations[0].toolExecutionNotifications[0].message.text).toContain(
      count(many.length - results.length, 'least grave result'),
    );
  });
});

test('JUnit has a test for each case, floor and trial, with its reason and line', async () => {
  const { testsuite, cases } = await junitOf([reports.probe, reports.run], { root });
  const named = (name) => cases.find((each) => each.name.startsWith(name));
  expect(testsuite.map(({ name }) => name)).toEqual(['issue-tracker.probe', 'issue-tracker.run']);
  expect(testsuite[0].properties[0]).toEqual({ name: 'readiness', value: reports.probe.readiness.score });
  expect(named('roomy').failure).toBeUndefined();
  expect(named('tight')).toMatchObject({
    file: 'servers/träcker #1/probes.json',
    failure: [{ type: reports.probe.cases[1].reason }],
  });
  expect(testsuite[0].failures).toBe(2);
  expect(testsuite[1].failures).toBe(reports.run.summary.outcomes.failed);
});

test('JUnit gives a name back as it was', async () => {
  const tool = 'a&lt;b> "c" ]]> &#x41; é😀';
  const { cases } = await junitOf([findingsReport([finding({ tool, severity: 'error' })])], { root });
  expect(cases).toMatchObject([
    { name: `${tool}: a-rule`, failure: [{ inner: expect.stringContaining(tool) }] },
  ]);
});

test('a run that measured nothing is red in JUnit', async () => {
  const summary = {
    ...reports.run.summary,
    outcomes: { passed: 0, failed: 0, skipped: 0, invalid: 0, infrastructure: 0 },
  };
  expect(await junitOf([{ ...reports.run, summary, trials: [], findings: [] }], { root })).toMatchObject({
    failures: 1,
  });
});

describe('the comment', () => {
  test('holds the findings, their patches and the delta', async () => {
    const text = await render([reports.check, reports.diff, baseline], 'comment', { root });
    expect(text).toContain('**Changes**: 2 breaking, 1 fixed\n');
    expect(text).toContain('- **baseline** failed: 1 change from mcp-assay/shelf.baseline.json.\n');
    expect(text).toContain(`\`\`\`sh\n${baseline.command}\n\`\`\``);
    expect(text).toMatch(/^- \*\*warning\*\* unknown-tool-mention: .*read\.ts:\d+\)$/m);
    expect(text).toMatch(/^ {2}- .*find_issues.*\n {2}\+ .*search_issues/m);
  });

  test('says how much of each part it leaves out', async () => {
    const many = findingsReport(Array.from({ length: 500 }, (_, index) => finding({ cause: `${index}` })));
    const text = await render([many, reports.diff], 'comment', { root });
    expect(text.match(/a-rule/g).length + Number(/And (\d+) more/.exec(text)[1])).toBe(500);
    expect(text).toContain('- **breaking** ');
  });
});

describe('text from a server or a model', () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  // GitHub makes no link of a bare name such as "read.md".
  markdown.linkify.set({ fuzzyLink: false });
  const OURS =
    /^(heading|paragraph|bullet_list|list_item|table|thead|tbody|tr|th|td|strong)_(open|close)$|^(inline|text|fence|code_block|code_inline|softbreak)$/;
  // oxlint-disable-next-line no-control-regex
  const OBEYED = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202e\u2028]|\p{Cs}|^\s*::|##(vso)?\[/mu;
  /** These are labels from a fixed list, which the reader checks. */
  const FIXED =
    /^(format|job|severity|safety|op|kind|anchor|transport|status|mode|retrieval|outcome|verdict|source|from|confirmation|side|impact|risks|standard|badge|role|result|leaning|gate|state|was)$/;

  /** The report with `text` in every string that can hold any. */
  function filled(report, text) {
    const hasTrials = /^mcp-assay\.(run|try|improve)\//.test(report.format);
    const json = JSON.stringify(report, function (key, value) {
      const isFixed =
        FIXED.test(key) ||
        Array.isArray(this) ||
        (hasTrials && key === 'reason') ||
        (key === 'subject' && 'floor' in this);
      return typeof value === 'string' && !isFixed ? (key === 'command' ? `mcp-assay ${text}` : text) : value;
    });
    return readReport('filled.json', json);
  }

  const CHECKS = {
    text() {},
    json: (output, report) => expect(JSON.parse(output)).toEqual(report),
    markdown: expectOnlyText,
    comment(output) {
      expectOnlyText(output);
      expect(output.split('\n').length).toBeLessThan(40);
      expect(Buffer.byteLength(output)).toBeLessThan(4000);
    },
    sarif(output) {
      const log = JSON.parse(output);
      expect(sarifFaults(log)).toEqual([]);
      for (const { message } of log.runs[0].results)
        expect(message.text.replace(/\\[\\[\]]|\{\{|\}\}/g, '')).not.toMatch(/[[\]{}]|(?<!\w)@\w/);
    },
    async junit(output) {
      expect(output).not.toMatch(/[\ufffe\uffff]/);
      const { tests, testsuite } = await parse(output);
      expect(testsuite[0].testcase).toHaveLength(tests);
      for (const [, name] of output.matchAll(/<\/?([^\s/>]*)/g))
        expect(name).toMatch(
          /^(\?xml|testsuites?|testcase|failure|error|skipped|system-out|property|properties)$/,
        );
    },
    html: (output) =>
      expect(JSON.parse(/id="reports">([^<]*)<\/script>\n<script>/.exec(output)[1]).parts).toHaveLength(1),
  };

  function expectOnlyText(output) {
    const tokens = markdown.parse(output, {}).flatMap((token) => [token, ...(token.children ?? [])]);
    const isBadge = (token) => token.type === 'image' && token.content.startsWith('Readiness ');
    expect(
      tokens.filter((token) => !OURS.test(token.type) && !isBadge(token)).map(({ type }) => type),
    ).toEqual([]);
    const texts = tokens.filter(({ type }) => type === 'text').map(({ content }) => content);
    expect(texts.join('\n')).not.toMatch(/@\w|#\d|:\/\/|www\.\w/);
    // Markup of a kind that we use ourselves would leave the text without its signs.
    const within = (open) =>
      tokens.flatMap(({ type }, index) => (type === open ? tokens[index + 1].content : []));
    expect(
      [...within('strong_open'), ...within('heading_open')].filter((text) => /^(bold|heading)$/.test(text)),
    ).toEqual([]);
    for (const { content } of tokens.filter(({ type }) => type === 'code_inline'))
      expect(content).toBe('mcp-assay lint --fix');
    expect(output.match(/^ *```/gm)?.length ?? 0).toBe(
      tokens.filter(({ type }) => type === 'fence').length * 2,
    );
  }

  let made;
  async function everyKindOfReport() {
    return (made ??= [...Object.values(reports), baseline, ...(await otherReports(root))]);
  }

  test('is tried in every kind of report', async () => {
    const formats = new Set((await everyKindOfReport()).map(({ format }) => format));
    expect([...formats].sort()).toEqual(Object.keys(KINDS).sort());
  });

  test.each(REPORT_FORMATS)('stays text in %s', async (format) => {
    const all = await everyKindOfReport();
    const hostile = fc
      .array(fc.oneof(fc.constantFrom(...HOSTILE), fc.string({ unit: 'binary', maxLength: 3 })), {
        maxLength: 8,
      })
      .map((parts) => parts.join(''));
    return fc.assert(
      fc.asyncProperty(fc.nat(all.length - 1), hostile, async (index, text) => {
        const report = filled(all[index], text);
        const output = await render([report], format, { root });
        expect(
          format === 'html' ? output.replace(/<style>.*?<\/style>|<script>.*/gs, '') : output,
        ).not.toMatch(OBEYED);
        await CHECKS[format](output, report);
      }),
      {
        numRuns: 70,
        examples: all.flatMap((_, index) =>
          [HOSTILE.join(''), '---', '1. item'].map((text) => [index, text]),
        ),
      },
    );
  });
});
