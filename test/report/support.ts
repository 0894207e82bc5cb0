import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { parse } from 'junit2json';
import { render } from '../../server/src/jobs/render.ts';
import { TRACKER } from '../run/support.ts';
import { projectRoot, runCli } from '../support/cli.ts';

const EXAMPLE = join(projectRoot, 'examples/issue-tracker');
const SCHEMA = createRequire(import.meta.url).resolve(
  '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json',
);
const schema = JSON.parse(readFileSync(SCHEMA, 'utf8'));
// Its draft-04 header is all that is not draft-07 too.
const isSarif = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(
  Object.fromEntries(Object.entries(schema).filter(([key]) => key !== '$schema' && key !== 'id')),
);

export function sarifFaults(log) {
  return isSarif(log) ? [] : isSarif.errors;
}

/** The one run of the reports' SARIF, which must be valid. */
export async function sarifRun(reports, options) {
  const log = JSON.parse(await render(reports, 'sarif', options));
  if (sarifFaults(log).length > 0) throw new Error(JSON.stringify(isSarif.errors));
  return log.runs[0];
}

/** As another library reads it. */
export async function junitOf(reports, options) {
  const suites = await parse(await render(reports, 'junit', options));
  return { ...suites, cases: suites.testsuite.flatMap(({ testcase }) => testcase) };
}

export const finding = (more) => ({
  rule: 'a-rule',
  code: 'AX0',
  severity: 'warning',
  message: 'Something is off.',
  ...more,
});
export const findingsReport = (findings, more?) => ({
  format: 'mcp-assay.findings/1',
  tools: 1,
  suppressed: 0,
  findings,
  ...more,
});
export const at = (file, line = 1) => ({ file, line, column: 1, end_line: line, end_column: 2 });

/** The example, two folders down in a repository, and what each command really says of it. */
export async function exampleReports(top, names) {
  const root = join(top, 'servers/träcker #1');
  mkdirSync(join(top, '.git'));
  mkdirSync(join(root, 'dist'), { recursive: true });
  for (const name of [
    'src',
    'mcp-assay',
    'package.json',
    'tsconfig.json',
    'tools.json',
    'tracker.cases.json',
  ])
    cpSync(join(EXAMPLE, name), join(root, name), { recursive: true });
  const read = (name) => readFileSync(join(EXAMPLE, name), 'utf8');
  const config = JSON.parse(read('mcp-assay.json'));
  delete config.servers['issue-tracker'].build;
  const tools = JSON.parse(read('tools.json')).tools;
  const files = {
    'dist/index.js': TRACKER,
    'mcp-assay.json': JSON.stringify(config),
    'fewer.json': JSON.stringify(tools.slice(1)),
    'probes.json': JSON.stringify({
      version: 1,
      probes: [
        { id: 'roomy', probe: 'discovery-cost', access: 'read_only', max_tools: 9, max_schema_bytes: 99_999 },
        { id: 'tight', probe: 'discovery-cost', access: 'read_only', max_tools: 1, max_schema_bytes: 99_999 },
      ],
    }),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
  const commands = {
    check: ['check'],
    probe: ['probe', '--manifest', 'probes.json', '--min-readiness', '99'],
    run: ['run'],
    claim: ['claim'],
    diff: ['diff', 'tools.json', 'fewer.json', '--fail-on-breaking'],
    unreached: [
      'check',
      '--',
      process.execPath,
      '-e',
      'console.error("no row for", "pat" + "ient 7"); process.exit(1)',
    ],
  };
  const results = await Promise.all(
    names.map(async (name) => {
      const [command, ...rest] = commands[name];
      const result = await runCli([command, '--format', 'json', '--out', `out/${name}.json`, ...rest], {
        cwd: root,
      });
      if (!result.stdout) throw new Error(result.stderr);
      return [name, result];
    }),
  );
  return {
    root,
    reports: Object.fromEntries(results.map(([name, result]) => [name, result.json()])),
    statuses: Object.fromEntries(results.map(([name, { status }]) => [name, status])),
  };
}

export const HOSTILE = [
  '<img src=x onerror=alert(1)>',
  '</script><script>document.title="taken"</script>',
  '<!--',
  ']]></failure>',
  '&lt;',
  '"\'',
  '[link](https://example.com)',
  '![](x)',
  'https://example.com',
  'www.example.com',
  '**bold** _em_ ~~gone~~',
  '`',
  '\n```\n',
  '\n# heading\n',
  '\n> quote',
  '\n---\n',
  ' | ',
  '\\',
  ' @octocat',
  ' #12',
  '\n::error::x',
  '\r::stop-commands::x',
  '::error::x',
  '##[error]x',
  '##vso[task.complete]',
  '\x1b[2J',
  '\x1b]8;;x\x07',
  '\x9b31m',
  '\0',
  '\x0b',
  '\ufffe',
  '\uffff',
  '\ud800',
  '\u202e',
  '\u2028',
  '{0}',
  '$&',
  'é😀',
  'constructor',
];
