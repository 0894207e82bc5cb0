import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHELF_SERVER } from './baseline.ts';
import { samples } from './catalogs.ts';
import { inspectorPeer } from './peers.ts';
import { LISTING, timeInTurns, timeNode } from './processes.ts';
import { CLI, scratchFolder, type Folders, type Row } from './row.ts';

interface Subject {
  name: string;
  args: string[];
  /** The commands that call tools. */
  probing: string[];
  targets?: Record<string, Row['target']>;
}

const reference = (name: string): string =>
  join(import.meta.dirname, '../node_modules/@modelcontextprotocol', name, 'dist/index.js');

/** Times the built CLI on servers that it must start each time. */
export async function* benchServer({ corpus, peers }: Folders): AsyncGenerator<Row> {
  const folder = scratchFolder();
  const large = samples(corpus).find(({ isLarge }) => isLarge)!;
  const shelf = join(scratchFolder(), 'tools.json');
  writeFileSync(shelf, large.text);
  const probing = ['check', 'probe'];
  const subjects: Subject[] = [
    { name: 'server-memory', args: [reference('server-memory')], probing, targets: { lint: { ratio: 1.3 } } },
    {
      name: 'server-everything',
      args: [reference('server-everything')],
      probing,
      targets: { lint: { ratio: 1.3 }, check: { ms: 5000 }, probe: { ms: 15_000 } },
    },
    {
      name: 'server-filesystem',
      args: [reference('server-filesystem'), scratchFolder()],
      probing: ['check'],
    },
    { name: `a server of ${large.name}`, args: [SHELF_SERVER, shelf], probing: ['check'] },
  ];
  // A peer keeps its settings in the home folder.
  const env = { HOME: scratchFolder() };
  for (const subject of subjects) {
    const server = [process.execPath, ...subject.args];
    const ours = (command: string): string[] => [CLI, command, '--', ...server];
    const peer = peers ? inspectorPeer(peers, server) : undefined;
    const [floor, snapshot, lint, theirs] = await timeInTurns(
      folder,
      [[LISTING, ...server], ours('snapshot'), ours('lint'), ...(peer ? [peer.args] : [])],
      { env, budgetMs: subject.targets ? 3000 : 1500 },
    );
    const row = (command: string): Omit<Row, 'ms'> => ({
      name: `${command}, ${subject.name}`,
      floor: 'a script that only lists its tools',
      floor_ms: floor.ms,
      target: subject.targets?.[command],
    });
    for (const [command, timing] of Object.entries({ snapshot, lint }))
      yield { ...row(command), ...timing, peers: peer && [{ name: peer.name, ms: theirs!.ms }] };
    for (const command of subject.probing)
      yield { ...row(command), ...(await timeNode(folder, ours(command))) };
  }
}
