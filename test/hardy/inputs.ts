// Each kind of file that MCP Assay reads: a sound sample, and what the product makes of it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cassettes } from '../../server/src/agent/cassettes.ts';
import { readTargets } from '../../server/src/jobs/corpus/bundle.ts';
import { diff } from '../../server/src/jobs/diff.ts';
import { gate } from '../../server/src/jobs/gate.ts';
import { lintFiles } from '../../server/src/jobs/lint-files.ts';
import { readTrials } from '../../server/src/jobs/stored-trials.ts';
import { listVerifications } from '../../server/src/jobs/verify.ts';
import { loadManifest } from '../../server/src/probe/manifest/load.ts';
import { readReport } from '../../server/src/report/read.ts';
import { loadBaselines } from '../../server/src/workspace/baselines.ts';
import { loadCases } from '../../server/src/workspace/cases.ts';
import { loadConfig } from '../../server/src/workspace/config.ts';
import { readInput } from '../../server/src/workspace/files.ts';
import { readEnvFiles } from '../../server/src/workspace/launch.ts';
import { readOverlay } from '../../server/src/workspace/overlay-file.ts';
import { answersOk, faulty, manifestOf, tool } from '../baseline/support.ts';
import { resolveIn } from '../discovery/support.ts';
import { caseOf, READ, runOf } from '../gates/support.ts';
import { jsonl } from '../import/support.ts';
import { projectRoot } from '../support/cli.ts';

export const WORDS = 'Café, naïve “résumé” 書';
/** Names that every JavaScript object answers to. */
export const odd = (value) => ({ constructor: value, ['__proto__']: value, toString: value });

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const oddTool = (name) =>
  tool(name, {}, { inputSchema: { type: 'object', properties: odd({ type: 'string' }) } });
const TOOLS = [
  ...Object.keys(odd(0)).map(oddTool),
  faulty('lend_book'),
  tool('find_book', { description: WORDS }),
];
const CASES = ['constructor', '__proto__'].map((id) =>
  caseOf(id, { request: WORDS, expected: { calls: [{ tool: id, arguments: odd('x') }] } }),
);
const SERVER = { command: 'node', args: ['my server.mjs', WORDS], env: { TOWN: WORDS } };
const TRIAL = readFileSync(
  join(projectRoot, 'examples/issue-tracker/mcp-assay/cassettes/wrong-tenant/fixed.1.jsonl'),
  'utf8',
)
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))
  .map((event) => (event.type === 'call' ? { ...event, arguments: odd(WORDS) } : event));
const FINDING = {
  rule: 'invalid-schema',
  code: 'AX101',
  severity: 'error',
  message: WORDS,
  tool: 'constructor',
};

const cases = async (root, file) => (await loadCases(root, [file])).map((loaded) => loaded.case);
async function launch(root) {
  const { args, env } = (await resolveIn(root, { name: 'constructor' })).launch;
  return [args, env.TOWN];
}
const host = (key) => ({ text: json({ [key]: { constructor: SERVER } }), read: launch });

export const INPUTS = {
  'tools.json': {
    text: json({ format: 'mcp-assay.catalog/1', tools: TOOLS }),
    async read(root, file) {
      const { tools, findings } = await lintFiles({ root, files: [file] });
      return [tools, findings.map(({ rule, pointer, message }) => [rule, pointer, message])];
    },
  },
  'one.case.json': { text: json(CASES[0]), read: cases },
  'all.cases.json': { text: json({ suite: WORDS, version: 1, cases: CASES }), read: cases },
  'all.cases.jsonl': { text: jsonl(CASES), read: cases },
  'mcp-assay.json': {
    text: json({ version: 1, servers: { constructor: SERVER }, effects: odd({ answer_contains: WORDS }) }),
    read: async (root) => [await loadConfig(root), await launch(root)],
  },
  '.mcp.json': host('mcpServers'),
  '.vscode/mcp.json': host('servers'),
  '.env': {
    text: `# The town\nTOWN="${WORDS}"\nPORT=8080\nexport MODE=dev\n`,
    read: (root, file) => readEnvFiles(root, [file]),
  },
  'mcp-eval.manifest.json': {
    text: json(manifestOf({ ...answersOk('constructor'), arguments: odd(WORDS) })),
    read: async (root) => (await loadManifest(root)).manifest,
  },
  'overlay.json': {
    text: json({ format: 'mcp-assay.overlay/1', tools: odd({ description: WORDS }) }),
    read: readOverlay,
  },
  'findings.json': {
    text: json({ format: 'mcp-assay.findings/1', tools: 1, findings: [FINDING], suppressed: 0 }),
    read: async (root, file) => readReport(file, await readInput(root, file)),
  },
  'probe.json': {
    text: json({
      format: 'mcp-assay.probe/1',
      passed: true,
      cases: [{ id: WORDS, probe: 'pagination', passed: true, attempts: 1 }],
      findings: [],
      suppressed: 0,
    }),
    read: (root, file) => diff({ root, before: file, after: file }),
  },
  'run.json': {
    text: json(runOf({ café: [[READ]], other: [[['get_issue', odd(WORDS)]]] })),
    read: async (root, file) => [await gate({ root, file }), await diff({ root, before: file, after: file })],
  },
  'cassette.jsonl': {
    text: jsonl(TRIAL),
    read: (root, file) => new Cassettes(root).read(join(root, file)),
  },
  'run.trace.jsonl': {
    text: jsonl([
      { type: 'started', format: 'mcp-assay.trace/1', job: 'run' },
      ...TRIAL.map((event) => ({ type: 'trial', trial: 0, event })),
    ]),
    read: async (root, file) =>
      (await readTrials(root, join(root, file), { emit() {} })).map(({ events }) => events),
  },
  'mcp-assay/shelf.baseline.json': {
    text: json({
      format: 'mcp-assay.baseline/1',
      server: { name: WORDS },
      scope: {},
      claims: [],
      metrics: [],
      probes: [],
      findings: [],
      contract: { tools: [] },
      log: [],
    }),
    read: async (root) => (await loadBaselines(root)).map(({ baseline }) => baseline),
  },
  'mcp-assay/verifications.json': {
    text: json({
      format: 'mcp-assay.verifications/1',
      findings: [
        {
          server: WORDS,
          finding: 'constructor',
          state: 'open',
          streak: 0,
          digests: { server: 'a', case: 'b', evaluator: 'c' },
          runs: [],
        },
      ],
    }),
    read: listVerifications,
  },
  'targets.json': {
    text: json({ format: 'mcp-assay.corpus-targets/1', targets: [{ name: 'constructor', ...SERVER }] }),
    read: async (root, file) => (await readTargets(root, file)).targets,
  },
};
