import { join } from 'node:path';
import { CLI, inScratchFolder, processMs, type Row } from './row.ts';

const FLOOR = join(import.meta.dirname, 'list-tools.mjs');
const LISTING = 'a script that only lists its tools';

/** Times the built CLI on two reference servers, which it must start each time. */
export function benchServer(): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const rows: Row[] = [];
    for (const name of ['server-memory', 'server-everything']) {
      const server = [
        process.execPath,
        join(import.meta.dirname, '../node_modules/@modelcontextprotocol', name, 'dist/index.js'),
      ];
      const floor_ms = await processMs(folder, [FLOOR, ...server], 15);
      for (const [command, runs] of Object.entries({ lint: 15, check: 3, probe: 1 })) {
        const ours_ms = await processMs(folder, [CLI, command, '--', ...server], runs);
        rows.push({ name: `${command} -- ${name}`, ours_ms, floor: LISTING, floor_ms });
      }
    }
    return rows;
  });
}
