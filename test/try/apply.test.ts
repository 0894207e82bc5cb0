import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ApplyReport } from '../../server/src/formats/try-report.ts';
import { applyOverlay } from '../../server/src/jobs/apply.ts';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { TRACKER } from '../run/support.ts';
import { projectRoot, runCli, workspace } from '../support/cli.ts';
import { invoiceAs, TOOLS } from './support.ts';

const apply = (root, overlay) =>
  runJob(
    'apply',
    (context) => applyOverlay({ root, server: {}, toolsFile: 'tools.json', overlay }, context),
    {
      host: {},
      signal: new AbortController().signal,
      onEvent() {},
    },
  );

test('a catalog is edited in place as it was saved, and a second time changes nothing', async () => {
  const saved = `\uFEFF// Ours\r\n${JSON.stringify({ tools: TOOLS }, null, 2).replaceAll('\n', '\r\n')}`;
  const root = workspace({ 'tools.json': saved });
  const overlay = invoiceAs('Shows a "bill".');
  const { report, error } = await apply(root, overlay);
  expect(error).toBeUndefined();
  expect(ApplyReport.parse(report).written).toEqual(['tools.json']);
  expect(await apply(root, overlay)).toMatchObject({ exitCode: 0, report: { changes: [], written: [] } });
  expect(readFileSync(join(root, 'tools.json'), 'utf8')).toBe(saved.replace('one record', 'a \\"bill\\"'));
  expect(await apply(root, { tools: { get_invoic: { description: 'Other.' } } })).toMatchObject({
    exitCode: 2,
    error: expect.stringContaining('Did you mean "get_invoice"'),
  });
});

test("a server's source gets every change or none", async () => {
  const texts = { get_issue: { description: 'Read one.' }, close_issue: { description: 'Close one.' } };
  const root = workspace({
    'dist/index.js': TRACKER,
    'texts.json': { tools: texts },
    'more.json': { tools: { ...texts, label_issue: { inputSchema: { maxProperties: 2 } } } },
  });
  cpSync(join(projectRoot, 'examples/issue-tracker/src'), join(root, 'src'), { recursive: true });
  const source = () =>
    ['read', 'write'].map((name) => readFileSync(join(root, `src/tools/${name}.ts`), 'utf8'));
  const run = (file) => runCli(['apply', file, '--', process.execPath, 'dist/index.js'], { cwd: root });
  const before = source();

  const refused = await run('more.json');
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining('inputSchema/maxProperties')]);
  expect(source()).toEqual(before);

  const { status, stdout } = await run('texts.json');
  expect([status, stdout]).toEqual([0, expect.stringContaining('src/tools/read.ts and src/tools/write.ts')]);
  expect(source()).toEqual([
    before[0].replace(/'Read one issue in full.*'/, "'Read one.'"),
    before[1].replace(/'Close one open issue.*'/, "'Close one.'"),
  ]);
});
