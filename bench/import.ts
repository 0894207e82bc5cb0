import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { peakMb, timeInTurns } from './processes.ts';
import { CLI, medianMs, scratchFolder, type Row, type Timing } from './row.ts';

const [TRANSCRIPTS, CALLS_EACH, TOOLS, ROUND_TRIPS] = [2500, 40, 30, 3000];
const HEAP = '--max-old-space-size=256';
const PARSE_ONLY = `const fs = require('fs');
for (const name of fs.readdirSync('logs'))
  for (const line of fs.readFileSync('logs/' + name, 'utf8').split('\\n')) if (line) JSON.parse(line);`;
const SERVER = `const text = process.argv[1];
require('readline').createInterface({ input: process.stdin }).on('line', (line) =>
  console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result: { content: [{ type: 'text', text }] } })));`;

const issues = (amount: number): string =>
  JSON.stringify(
    Array.from({ length: amount }, (_, index) => ({
      id: `A-${index}`,
      title: 'The export drops its last row',
      owner: null,
    })),
  );

/** A Claude Code session. A tenth of its calls fail, and the others return up to `most` issues. */
function transcript(session: number, most: number): string {
  const lines: string[] = [];
  const add = (type: string, message: object): unknown =>
    lines.push(
      JSON.stringify({
        type,
        sessionId: `session-${session}`,
        uuid: `${session}-${lines.length}`.padStart(36, '0'),
        timestamp: new Date(1.78e12 + lines.length * 700).toISOString(),
        message: { role: type, ...message },
      }),
    );
  for (let call = 0; call < CALLS_EACH; call++) {
    const [id, turn] = [`${session}x${call}`.padStart(24, '01Ab'), session * 7 + call * call];
    const is_error = turn % 10 === 0;
    if (call % 10 === 0) add('user', { content: 'Close the duplicates of the export bug' });
    add('assistant', {
      id: `msg_${id}`,
      model: 'a-model',
      usage: { input_tokens: 900, output_tokens: 40 },
      content: [
        {
          type: 'tool_use',
          id: `toolu_${id}`,
          name: `mcp__tracker__tool_${(turn >> 2) % TOOLS}`,
          input: { query: `export ${turn % 3}` },
        },
      ],
    });
    const text = is_error ? `Issue A-${turn} is locked` : issues(turn % (most + 1));
    add('user', {
      content: [
        { type: 'tool_result', tool_use_id: `toolu_${id}`, is_error, content: [{ type: 'text', text }] },
      ],
    });
  }
  return `${lines.join('\n')}\n`;
}

async function roundTrip(cwd: string, args: string[]): Promise<Timing> {
  const child = spawn(process.execPath, args, { cwd, stdio: ['pipe', 'pipe', 'inherit'] });
  const replies = createInterface({ input: child.stdout });
  const params = { name: 'find_issues', arguments: { query: 'export' } };
  let id = 0;
  const ms = await medianMs(ROUND_TRIPS, () => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method: 'tools/call', params })}\n`);
    return once(replies, 'line');
  });
  const peak_mb = peakMb(child.pid!);
  child.stdin.end();
  await once(child, 'close');
  return { ms, peak_mb };
}

export async function* benchImport(): AsyncGenerator<Row> {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'logs'));
  for (const [name, sessions, most] of [
    ['one transcript', 1, 40],
    ['2,500 transcripts with 100,000 calls, short results', TRANSCRIPTS, 2],
    ['2,500 transcripts with 100,000 calls, long results', TRANSCRIPTS, 40],
  ] as const) {
    for (let session = 0; session < sessions; session++)
      writeFileSync(join(folder, 'logs', `${session}.jsonl`), transcript(session, most));
    const [ours, floor] = await timeInTurns(
      folder,
      [
        [HEAP, CLI, 'import', 'logs', '--format', 'json'],
        [HEAP, '-e', PARSE_ONLY],
      ],
      { budgetMs: sessions > 1 ? 2000 : undefined },
    );
    yield {
      name: `import, ${name}`,
      ...ours,
      floor: 'only parsing the lines',
      floor_ms: floor.ms,
      target: sessions > 1 ? { ratio: 3 } : undefined,
    };
  }
  const server = ['-e', SERVER, issues(30)];
  yield {
    name: 'A call through record, with a 2 kB result',
    ...(await roundTrip(folder, [CLI, 'record', '--', process.execPath, ...server])),
    floor: 'the same with no proxy',
    floor_ms: (await roundTrip(folder, server)).ms,
    target: { added_ms: 1 },
  };
}
