import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORMATS } from '../server/src/formats/names.ts';
import { runNode, timeInTurns, timeNode } from './processes.ts';
import { CLI, scratchFolder, type Row } from './row.ts';

const TARGETS = 8;
const SERVER = join(import.meta.dirname, '../test/probe/fixtures/orchard.mjs');

export async function* benchCorpus(): AsyncGenerator<Row> {
  const folder = scratchFolder();
  const targets = Array.from({ length: TARGETS }, (_, index) => ({
    name: `server-${index}`,
    command: process.execPath,
    args: [SERVER],
  }));
  writeFileSync(join(folder, 'targets.json'), JSON.stringify({ format: FORMATS.corpusTargets, targets }));
  const corpus = (command: string): string[] => [CLI, 'corpus', command, 'targets.json'];
  const collected = await timeNode(folder, corpus('collect'));
  await runNode(folder, corpus('replay'));
  const [probe, check, node] = await timeInTurns(
    folder,
    [[CLI, 'probe', '--', process.execPath, SERVER], corpus('check'), ['-e', '']],
    { budgetMs: 500 },
  );
  yield {
    name: `corpus collect, ${TARGETS} servers`,
    ...collected,
    floor: 'one probe command for each',
    floor_ms: TARGETS * probe.ms,
  };
  yield {
    name: `corpus check, ${TARGETS} servers`,
    ...check,
    floor: 'only starting Node',
    floor_ms: node.ms,
  };
}
