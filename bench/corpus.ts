import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORMATS } from '../server/src/formats/names.ts';
import { CLI, inScratchFolder, processMs, type Row } from './row.ts';

const TARGETS = 8;
const SERVER = join(import.meta.dirname, '../test/probe/fixtures/orchard.mjs');

export function benchCorpus(): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const targets = Array.from({ length: TARGETS }, (_, index) => ({
      name: `server-${index}`,
      command: process.execPath,
      args: [SERVER],
    }));
    writeFileSync(join(folder, 'targets.json'), JSON.stringify({ format: FORMATS.corpusTargets, targets }));
    const corpusMs = (command: string, runs: number): Promise<number> =>
      processMs(folder, [CLI, 'corpus', command, 'targets.json'], runs);
    const collected = await corpusMs('collect', 1);
    await corpusMs('replay', 1);
    return [
      {
        name: `corpus collect, ${TARGETS} servers`,
        ours_ms: collected,
        floor: 'one probe command for each',
        floor_ms: TARGETS * (await processMs(folder, [CLI, 'probe', '--', process.execPath, SERVER], 3)),
      },
      {
        name: `corpus check, ${TARGETS} servers`,
        ours_ms: await corpusMs('check', 3),
        floor: 'only starting Node',
        floor_ms: await processMs(folder, ['-e', ''], 3),
      },
    ];
  });
}
