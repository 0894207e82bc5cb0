// npm run bench -- [--corpus FOLDER] [--peers FOLDER] [--write] [PART…]. docs/performance.md explains the tables.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { parseArgs } from 'node:util';
import { writeText } from '../server/src/workspace/write.ts';
import type { PartMessage } from './part.ts';
import { PARTS, type Part } from './parts.ts';
import type { Folders } from './row.ts';
import { misses, partEnd, partHead, peerTable, rowLine, type Outcome } from './table.ts';

const PAGE = join(import.meta.dirname, '../docs/performance.md');
const MARKED = /(?<=<!-- bench:start -->\n)[^]*(?=<!-- bench:end -->)/;
const LOOPBACK_ONLY = ['unshare', '-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
const PART_TIMEOUT_MS = 400_000;

const { values, positionals } = parseArgs({
  options: { corpus: { type: 'string' }, peers: { type: 'string' }, write: { type: 'boolean' } },
  allowPositionals: true,
});
const folders: Folders = {
  corpus: values.corpus && resolve(values.corpus),
  peers: values.peers && resolve(values.peers),
};

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) refuse(`There is no part "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
if (values.write && positionals.length > 0) refuse('--write replaces every figure, so name no part.');
if (values.write && !MARKED.test(readFileSync(PAGE, 'utf8'))) refuse(`${PAGE} has lost its marks.`);

async function measure(name: string, { title, hasPeers }: Part): Promise<Outcome> {
  const outcome: Outcome = { name, title, rows: [] };
  console.log(partHead(outcome));
  const [program, ...args] = [
    ...(hasPeers && folders.peers ? LOOPBACK_ONLY : []),
    process.execPath,
    ...process.execArgv,
    join(import.meta.dirname, 'part.ts'),
    name,
    JSON.stringify(folders),
  ];
  const child = spawn(program!, args, {
    // Extra certificates slow the start of every Node process, which would flatter each ratio.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined },
    stdio: ['ignore', 'ignore', 'inherit', 'pipe'],
    timeout: PART_TIMEOUT_MS,
  });
  createInterface({ input: child.stdio[3] as Readable }).on('line', (text) => {
    const message = JSON.parse(text) as PartMessage;
    if ('failure' in message) return void (outcome.failure = message.failure);
    outcome.rows.push(message.row);
    console.log(rowLine(message.row));
  });
  const [status] = await once(child, 'close').catch((error: Error) => [error.message]);
  if (status !== 0) outcome.failure ??= child.killed ? 'It ran out of time.' : `It ended with ${status}.`;
  console.log(partEnd(outcome));
  return outcome;
}

const flags = [folders.corpus && '--corpus FOLDER', folders.peers && '--peers FOLDER'].filter(Boolean);
const hardware = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB`;
const head = `From \`${['npm run bench --', ...flags, ...positionals, values.write ? '--write' : ''].join(' ').trim()}\`, on ${hardware}, ${type()}, Node ${process.version}. The load average at the start was ${loadavg()[0]!.toFixed(1)}.\n`;
console.log(head);

const outcomes: Outcome[] = [];
for (const [name, part] of Object.entries(PARTS)) {
  if (positionals.length === 0 || positionals.includes(name)) outcomes.push(await measure(name, part));
}
console.log(
  `${peerTable(outcomes)}\n${misses(outcomes)}\nThe benchmark took ${process.uptime().toFixed(0)} s.`,
);

if (values.write) {
  const tables = outcomes.map((each) =>
    [partHead(each), ...each.rows.map(rowLine), partEnd(each)].join('\n'),
  );
  const figures = [head, misses(outcomes), peerTable(outcomes), ...tables].join('\n');
  await writeText(
    PAGE,
    readFileSync(PAGE, 'utf8').replace(MARKED, () => figures),
  );
}
process.exitCode = outcomes.some(({ failure }) => failure !== undefined) ? 1 : 0;
