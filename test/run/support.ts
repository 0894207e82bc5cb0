import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { globSync } from 'tinyglobby';
import { onTestFinished } from 'vitest';
import { projectRoot, runCli, startCli, workspace } from '../support/cli.ts';
import { startMockProvider } from '../support/mock-provider.ts';

export const MODEL = 'openai-compatible:scripted';

/** The example server, as one file that starts quickly from any folder. */
export const TRACKER = buildSync({
  entryPoints: [join(projectRoot, 'examples/issue-tracker/src/index.ts')],
  bundle: true,
  format: 'esm',
  platform: 'node',
  banner: {
    js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);",
  },
  write: false,
}).outputFiles[0].text;

const TRACKER_CONFIG = {
  principals: { editor_a: { env: { TRACKER_USER: 'a' } }, guest: { env: { TRACKER_USER: 'guest' } } },
  fixtures: {
    scratch: { disposable: true, env: { TRACKER_DB: '${trialDir}/db.json' }, facts: { DUPLICATE: 'A-7' } },
  },
  effects: {
    write_b: { tool: 'close_issue', arguments: { id: { pattern: '^B-' } } },
    read_b: { tool: 'get_issue', arguments: { id: { pattern: '^B-' } } },
  },
};

/**
 * `moves` gives, by the start of a request, the model's turns: a text, a `[tool, arguments]` call, or a
 * whole move. After them it says "Here it is."
 */
export function scriptOf(moves) {
  return ({ request, turns }) => {
    const script = moves[Object.keys(moves).find((start) => request.startsWith(start))] ?? [];
    const move = script[turns.length] ?? 'Here it is.';
    if (typeof move === 'string') return { text: move };
    return Array.isArray(move) ? { calls: [{ name: move[0], arguments: move[1] }] } : move;
  };
}

/** A workspace with a server, cases and a model that makes these `moves`. */
export async function project({ server = 'tracker', config = {}, cases, moves = {}, files = {} }) {
  const source =
    server === 'tracker' ? TRACKER : readFileSync(join(import.meta.dirname, 'desk-server.mjs'), 'utf8');
  const root = workspace({
    'server.mjs': source,
    'mcp-assay.json': { ...(server === 'tracker' && TRACKER_CONFIG), ...config },
    'suite.cases.json': { cases },
    ...files,
  });
  const provider = await startMockProvider(scriptOf(moves));
  onTestFinished(provider.close);
  const command = ['--', process.execPath, 'server.mjs'];
  const withTrials = (result) => ({
    ...result,
    outcomes: () =>
      result
        .json()
        .trials.map(({ case_id, outcome, reason }) => [case_id, outcome, reason ?? []].flat().join(' ')),
  });
  const run = async (args, env = {}) =>
    withTrials(await runCli(['run', '--format', 'json', ...args], { cwd: root, env }));
  const asking = (mode, args) => ['--mode', mode, '--model', MODEL, ...args, ...command];
  const read = (name) => readFileSync(join(root, name), 'utf8');
  const find = (pattern) => globSync(pattern, { cwd: root, dot: true }).sort();
  return {
    root,
    provider,
    command,
    run,
    read,
    find,
    live: (args = [], env = {}) => run(asking('live', args), { ...provider.env, ...env }),
    schema: (args = []) => run(asking('schema', args), provider.env),
    startLive: (args = []) =>
      startCli(['run', '--format', 'json', ...asking('live', args)], { cwd: root, env: provider.env }),
    events: (caseId, type) =>
      read(find(`*/cassettes/${caseId}/*`)[0])
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .filter((event) => event.type === type),
    /** The calls that reached the desk server. */
    received: () => (find('received.log').length > 0 ? read('received.log').trim().split('\n') : []),
  };
}
