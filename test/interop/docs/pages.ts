// What a page takes for granted. A page that is not here needs nothing, and each of its commands exits 0.
import { parse } from 'jsonc-parser';
import { claudeCode, jsonl } from '../../import/support.ts';

/** The example's cassettes are a small model's, which fails most cases. */
const RECORDED_FAILURES = { status: 1 };
const RECORDED_MODEL = 'openai-compatible:smollm2-1.7b-instruct-q4_0';

const withoutCassettes = ({ prepare }) => prepare('rm -r mcp-assay/cassettes');

/**
 * `setUp(example, blocks)` makes the files that the page names; `blocks` are its JSON examples.
 * `commands` go by how a command starts, after "mcp-assay", and the longest match counts:
 * its `status`, what it `prints`, an `interruptAt`, or an `instead(command, example)` if it cannot run as it is written.
 */
export const PAGES = {
  'README.md': {
    trusting: true,
    // As on a server with one case, which the flawed description fails, and no recording yet.
    async setUp(example) {
      const { cases } = JSON.parse(example.read('tracker.cases.json'));
      example.write('tracker.cases.json', {
        cases: cases.filter((each) => each.case_id === 'read-by-topic'),
      });
      await withoutCassettes(example);
    },
    commands: {
      run: { status: 1, prints: /Use find_issues first/ },
      improve: { prints: /\(winner\): won 1, lost 0/ },
    },
  },
  'docs/baseline.md': {
    setUp: ({ write }) =>
      write('mcp-eval.manifest.json', {
        version: 1,
        probes: [
          {
            id: 'unknown-id',
            probe: 'instruction-fidelity',
            access: 'read_only',
            tool: 'get_issue',
            arguments: { id: 'A-999' },
            expect: { outcome: 'error' },
          },
        ],
      }),
    commands: {
      'baseline update': {
        // Only a failed gate prints ids, so the limit is lowered and the cassettes are recorded again.
        async instead(command, { read, write, prepare }) {
          write('src/tools/read.ts', read('src/tools/read.ts').replace('.max(50)', '.max(20)'));
          await prepare(`mcp-assay run --mode live --model ${RECORDED_MODEL}`);
          const { changes } = JSON.parse(
            await prepare('mcp-assay baseline diff --format json', { status: 1 }),
          );
          return command.replace(
            '3fa91c',
            changes.flatMap((each) => (each.needs_reason ? each.id : [])).join(' '),
          );
        },
      },
    },
  },
  'docs/configuration.md': {
    commands: { 'lint --watch': { interruptAt: /watching/i, status: 130 } },
  },
  'docs/corpus.md': {
    setUp({ write }, [targets]) {
      const [tracker] = parse(targets).targets;
      // The page's other target is fetched from a registry.
      write('targets.json', { ...parse(targets), targets: [tracker] });
    },
    variables: { TRACKER_KEY: 'a-key-of-the-tracker' },
  },
  'docs/diff.md': {
    setUp: ({ prepare }) => prepare('cp tools.json old.tools.json'),
    commands: { run: RECORDED_FAILURES },
  },
  'docs/gates.md': {
    async setUp(example) {
      await withoutCassettes(example);
      await example.prepare('mcp-assay run --mode live');
      example.write('README.md', '<!-- mcp-assay:begin default -->\n<!-- mcp-assay:end default -->\n');
    },
  },
  'docs/judging.md': { commands: { claim: RECORDED_FAILURES, 'claim tracker.cases.json': { status: 0 } } },
  'docs/real-use.md': {
    async setUp({ write, prepare }) {
      write('../home/.claude/projects/tracker/session.jsonl', jsonl(claudeCode()));
      const clientInfo = { name: 'a-host', version: '1' };
      const requests = [
        { method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } },
        { method: 'tools/call', params: { name: 'get_issue', arguments: { id: 'A-2' } } },
      ];
      const input = jsonl(requests.map((request, id) => ({ jsonrpc: '2.0', id, ...request })));
      await prepare('mcp-assay record -- node dist/index.js', { input });
    },
  },
  'docs/reports.md': { commands: { run: RECORDED_FAILURES, report: RECORDED_FAILURES } },
  'docs/runs.md': { setUp: withoutCassettes },
  'docs/source-locations.md': { commands: { 'check --apply': { prints: /1 fixed/ } } },
  'docs/try.md': {
    trusting: true,
    commands: { apply: { prints: /Edited src\/tools\/read\.ts/ } },
    setUp: ({ write }, [overlay]) => write('overlay.json', overlay),
  },
};
