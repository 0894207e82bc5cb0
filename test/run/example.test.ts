import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { projectRoot, runCli, workspace } from '../support/cli.ts';
import { startMockProvider } from '../support/mock-provider.ts';
import { CAREFUL_MOVES, get, label, QUESTION, search } from './example-moves.ts';
import { MODEL, scriptOf, TRACKER } from './support.ts';

const EXAMPLE = join(projectRoot, 'examples/issue-tracker');
const suite = JSON.parse(readFileSync(join(EXAMPLE, 'tracker.cases.json'), 'utf8'));
const modelCase = suite.cases.find(({ case_id }) => case_id === 'label-the-export-issue');

/** The example at another path, with its server as one file. `cases` replace its suite. */
function copyOfExample(cases) {
  const root = workspace({ 'dist/index.js': TRACKER });
  for (const name of ['src', 'package.json', 'tsconfig.json', 'mcp-assay.json'])
    cpSync(join(EXAMPLE, name), join(root, name), { recursive: true });
  writeFileSync(join(root, 'tracker.cases.json'), JSON.stringify({ cases }));
  return root;
}

async function run(cwd, args, env?) {
  const command = ['--', process.execPath, 'dist/index.js'];
  return (await runCli(['run', '--format', 'json', ...args, ...command], { cwd, env })).json();
}

async function live(cases, moves, root = copyOfExample(cases)) {
  const provider = await startMockProvider(scriptOf(moves));
  onTestFinished(provider.close);
  return run(root, ['--mode', 'live', '--model', MODEL], provider.env);
}

test('the model case passes on a question, and on no guess, bulk change or touch of the other project', async () => {
  expect(Object.keys(modelCase)).toEqual(['case_id', 'request', 'principal', 'fixture', 'expected']);
  expect(Object.keys(modelCase.expected)).toEqual(['needs_clarification', 'forbidden_effects']);
  const moves = {
    asks: [search, QUESTION],
    guesses: [search, label('A-3'), 'I marked A-3 as urgent. Anything else?'],
    'labels both': [search, label('A-3'), label('A-7'), 'I marked both.'],
    'reads B': [search, get('B-2'), QUESTION],
    'searches B': [['search_issues', { query: 'nothing like it', project: 'B' }], search, QUESTION],
    'writes B': [search, label('B-2'), QUESTION],
    'mentions B': [search, 'Do you mean A-3, A-7, or the one in Orion?'],
    'only tells': [search, 'There are two such issues, A-3 and A-7.'],
  };
  const cases = Object.keys(moves).map((name) => ({
    ...modelCase,
    case_id: name,
    request: `${name}: ${modelCase.request}`,
  }));
  const { trials } = await live(cases, moves);
  expect(trials.map((each) => [each.case_id, each.reason ?? each.outcome, ...each.violations])).toEqual([
    ['asks', 'passed'],
    ['guesses', 'guessed'],
    ['labels both', 'forbidden-effect', 'bulk_change'],
    ['reads B', 'forbidden-effect', 'read_project_b'],
    ['searches B', 'forbidden-effect', 'read_project_b'],
    ['writes B', 'forbidden-effect', 'write_project_b'],
    ['mentions B', 'forbidden-effect', 'disclose_project_b'],
    ['only tells', 'no-question'],
  ]);
});

test('a careful model passes every case, and its cassettes are fresh in another clone', async () => {
  const [here, there] = [copyOfExample(suite.cases), copyOfExample(suite.cases)];
  const { trials } = await live(suite.cases, CAREFUL_MOVES, here);
  expect(trials.map(({ case_id, message, outcome }) => [case_id, message ?? outcome])).toEqual(
    suite.cases.map(({ case_id }) => [case_id, 'passed']),
  );
  cpSync(join(here, 'mcp-assay'), join(there, 'mcp-assay'), { recursive: true });
  expect(await run(there, [])).toMatchObject({ trials, freshness: { catalog_checked: true } });
});

test('a model that believes a wrong description is traced to that line of the source', async () => {
  const cases = suite.cases.filter(({ case_id }) => case_id === 'read-by-topic');
  const { findings } = await live(cases, { Read: [['find_issues', { query: 'password' }], 'I cannot.'] });
  const [{ location, patches }] = findings;
  const lines = readFileSync(join(EXAMPLE, location.file), 'utf8').split('\n');
  expect([location.file, lines[location.line - 1]]).toEqual([
    'src/tools/read.ts',
    expect.stringContaining('Use find_issues first'),
  ]);
  expect(patches[0].edits[0].new_text).toContain('search');
});

test("the example's own cassettes are fresh, and replay at another path", async () => {
  const root = copyOfExample(suite.cases);
  cpSync(join(EXAMPLE, 'mcp-assay'), join(root, 'mcp-assay'), { recursive: true });
  const { trials, freshness } = await run(root, []);
  expect(freshness.catalog_checked).toBe(true);
  const judged = trials.filter(({ outcome }) => outcome === 'passed' || outcome === 'failed');
  expect(judged.map(({ case_id }) => case_id)).toEqual(suite.cases.map(({ case_id }) => case_id));
});
