import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { buildSync } from 'esbuild';
import { DEFAULT_CONCURRENCY } from '../server/src/jobs/run/schedule.ts';
import { CLI, inScratchFolder, medianMs, processMs, type Row } from './row.ts';

const MODEL = 'openai-compatible:scripted';
const SERVER = [process.execPath, 'server.mjs'];
const LIVE = ['run', '--mode', 'live', '--model', MODEL, '--', ...SERVER];
const TRY = ['try', 'overlay.json', '--model', MODEL, '--', ...SERVER];
const OVERLAY = { tools: { get_issue: { description: 'Read one issue in full, by its id.' } } };
const TURN_MS = 500;
const LISTING = join(import.meta.dirname, 'list-tools.mjs');
const PARSE_CASSETTES = `
  const base = '.mcp-assay/cassettes/';
  for (const file of fs.readdirSync(base, { recursive: true }).filter((name) => name.endsWith('.jsonl')))
    fs.readFileSync(base + file, 'utf8').trim().split('\\n').map((line) => JSON.parse(line));`;

/** Times the built CLI on the example server, with a scripted model that makes one call and answers. */
export async function benchRun(): Promise<Row[]> {
  const few = await withCases(48, TURN_MS, {}, async (folder, cli) => [
    {
      name: `run --mode live, 48 trials of two ${TURN_MS} ms turns`,
      ours_ms: await medianMs(3, () => cli(LIVE)),
      floor: `its turns alone, ${DEFAULT_CONCURRENCY} trials at a time`,
      floor_ms: Math.ceil(48 / DEFAULT_CONCURRENCY) * 2 * TURN_MS,
    },
    {
      name: 'try, 48 cases in both arms',
      ours_ms: await medianMs(3, () => cli(TRY)),
      floor: `its turns alone, ${DEFAULT_CONCURRENCY} trials at a time`,
      floor_ms: Math.ceil(96 / DEFAULT_CONCURRENCY) * 2 * TURN_MS,
    },
    {
      name: 'run, replaying those 48',
      ours_ms: await medianMs(5, () => cli(['run', '--', ...SERVER])),
      floor: 'a script that only lists the tools',
      floor_ms: await processMs(folder, [LISTING, ...SERVER], 5),
    },
  ]);
  // With no price, so many trials would be over the cap on tokens.
  const priced = { models: { [MODEL]: { price: { input: 0, output: 0 } } } };
  const many = await withCases(1000, 0, priced, async (folder, cli) => {
    await cli(LIVE);
    const floor = {
      floor: 'a script that only parses the cassettes',
      floor_ms: await processMs(folder, ['-e', PARSE_CASSETTES], 3),
    };
    const claims = new Set<string>();
    const claimMs = await medianMs(3, async () => claims.add(await cli(['claim', '--format', 'json'])));
    if (claims.size > 1) throw new Error('claim printed other bytes when it was run again.');
    const replayMs = await medianMs(3, () => cli(['run', '--', ...SERVER]));
    return [
      { name: 'run, replaying 1,000 trials', ours_ms: replayMs, ...floor },
      { name: 'claim, on those 1,000', ours_ms: claimMs, ...floor },
    ];
  });
  return [...few, ...many];
}

/** `cli` returns the output, and throws unless every trial passes. */
function withCases(
  count: number,
  turnMs: number,
  config: object,
  work: (folder: string, cli: (args: string[]) => Promise<string>) => Promise<Row[]>,
): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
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
    const options = {
      cwd: folder,
      env: { ...process.env, OPENAI_COMPATIBLE_BASE_URL: url },
      maxBuffer: Infinity,
    };
    const cli = async (args: string[]): Promise<string> =>
      (await promisify(execFile)(process.execPath, [CLI, ...args], options)).stdout;
    return work(folder, cli).finally(() => model.close());
  });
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
