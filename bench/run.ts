import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { DEFAULT_CONCURRENCY } from '../server/src/jobs/run/schedule.ts';
import { LISTING, runNode, timeInTurns, timeNode, type Setting } from './processes.ts';
import { CLI, scratchFolder, type Row } from './row.ts';

const MODEL = 'openai-compatible:scripted';
const SERVER = [process.execPath, 'server.mjs'];
const LIVE = [CLI, 'run', '--mode', 'live', '--model', MODEL, '--', ...SERVER];
const REPLAY = [CLI, 'run', '--', ...SERVER];
const CLAIM = [CLI, 'claim', '--format', 'json'];
const TRY = [CLI, 'try', 'overlay.json', '--model', MODEL, '--', ...SERVER];
const OVERLAY = { tools: { get_issue: { description: 'Read one issue in full, by its id.' } } };
const TURN_MS = 500;
const PARSE_CASSETTES = `
  const base = '.mcp-assay/cassettes/';
  for (const file of fs.readdirSync(base, { recursive: true }).filter((name) => name.endsWith('.jsonl')))
    fs.readFileSync(base + file, 'utf8').trim().split('\\n').map((line) => JSON.parse(line));`;

/** Times the built CLI on the example server, with a scripted model that makes one call and answers. */
export async function* benchRun(): AsyncGenerator<Row> {
  const few = await workspaceWith(48, TURN_MS, {});
  const turnsOf = (trials: number): Pick<Row, 'floor' | 'floor_ms'> => ({
    floor: `its turns alone, ${DEFAULT_CONCURRENCY} trials at a time`,
    floor_ms: Math.ceil(trials / DEFAULT_CONCURRENCY) * 2 * TURN_MS,
  });
  yield {
    name: `run --mode live, 48 trials of two ${TURN_MS} ms turns`,
    ...(await timeNode(few.folder, LIVE, few.setting)),
    ...turnsOf(48),
    target: { ms: 8000 },
  };
  yield {
    name: 'try, 48 cases in both arms',
    ...(await timeNode(few.folder, TRY, few.setting)),
    ...turnsOf(96),
  };
  const [replay, listing] = await timeInTurns(few.folder, [REPLAY, [LISTING, ...SERVER]], few.setting);
  yield {
    name: 'run, replaying those 48',
    ...replay,
    floor: 'a script that only lists the tools',
    floor_ms: listing.ms,
    target: { ms: 2000 },
  };

  // With no price, so many trials would be over the cap on tokens.
  const priced = { models: { [MODEL]: { price: { input: 0, output: 0 } } } };
  const { folder, setting } = await workspaceWith(1000, 0, priced);
  const live = await timeNode(folder, LIVE, setting);
  const [claimed, parsed] = await timeInTurns(folder, [CLAIM, ['-e', PARSE_CASSETTES]], setting);
  const [first, second] = [await runNode(folder, CLAIM, setting), await runNode(folder, CLAIM, setting)];
  if (!first.output.equals(second.output))
    throw new Error('claim printed other bytes when it was run again.');
  const replayed = await timeNode(folder, REPLAY, { ...setting, budgetMs: 2000 });
  const floor = { floor: 'a script that only parses the cassettes', floor_ms: parsed.ms };
  yield {
    name: 'run --mode live, 1,000 trials, the model answering at once',
    ...live,
    floor: 'replaying them',
    floor_ms: replayed.ms,
  };
  yield { name: 'run, replaying 1,000 trials', ...replayed, ...floor, target: { ms: 5000 } };
  yield { name: 'claim, on those 1,000', ...claimed, ...floor };
}

/** With its setting, a command throws unless every trial passes. */
async function workspaceWith(
  count: number,
  turnMs: number,
  config: object,
): Promise<{ folder: string; setting: Setting }> {
  const folder = scratchFolder();
  buildSync({
    entryPoints: [join(import.meta.dirname, '../examples/issue-tracker/src/index.ts')],
    outfile: join(folder, SERVER[1]!),
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: {
      js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);",
    },
  });
  const cases = Array.from({ length: count }, (_, index) => ({
    case_id: `case-${index}`,
    request: `Question ${index}: what is A-2 about?`,
    expected: { calls: [{ tool: 'get_issue', arguments: { id: 'A-2' } }], answer_contains: ['dark theme'] },
  }));
  writeFileSync(join(folder, 'bench.cases.json'), JSON.stringify({ cases }, null, 2));
  writeFileSync(join(folder, 'overlay.json'), JSON.stringify(OVERLAY));
  writeFileSync(join(folder, 'mcp-assay.json'), JSON.stringify(config));

  const model = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { role: string }[] };
    await sleep(turnMs);
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(completion(messages.at(-1)!.role === 'tool')));
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  model.unref();
  return { folder, setting: { env: { OPENAI_COMPATIBLE_BASE_URL: url }, mustPass: true } };
}

function completion(hasResult: boolean): object {
  const call = { id: 'call_1', type: 'function', function: { name: 'get_issue', arguments: '{"id":"A-2"}' } };
  const message = hasResult
    ? { content: 'It asks for a dark theme.' }
    : { content: null, tool_calls: [call] };
  return {
    model: 'scripted',
    choices: [
      { message: { role: 'assistant', ...message }, finish_reason: hasResult ? 'stop' : 'tool_calls' },
    ],
    usage: { prompt_tokens: 600, completion_tokens: 20 },
  };
}
