import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, inScratchFolder, processMs, type Row } from './row.ts';
import { seededCatalog } from './seeded-catalog.ts';

const SERVER = join(import.meta.dirname, '../test/baseline/shelf-server.mjs');

/** What the gate adds to the probe that it runs, and what a baseline adds to lint. No tool is called. */
export function benchBaseline(): Promise<Row[]> {
  return inScratchFolder(async (scratch) => {
    const rows: Row[] = [];
    for (const size of [20, 2000]) {
      const folder = join(scratch, String(size));
      mkdirSync(folder);
      copyFileSync(SERVER, join(folder, 'server.mjs'));
      const tools = seededCatalog(size).tools.map((tool) => ({
        ...tool,
        annotations: { readOnlyHint: false },
      }));
      writeFileSync(join(folder, 'tools.json'), JSON.stringify({ tools }));
      const server = ['--', process.execPath, 'server.mjs', 'tools.json'];
      const time = (runs: number, ...args: string[]): Promise<number> =>
        processMs(folder, [CLI, ...args], runs);
      const probe_ms = await time(3, 'probe', ...server);
      const lint_ms = await time(5, 'lint', 'tools.json');
      await time(0, 'baseline', 'init', ...server);
      rows.push(
        {
          name: `baseline diff, ${size} tools`,
          ours_ms: await time(3, 'baseline', 'diff', ...server),
          floor: 'probe',
          floor_ms: probe_ms,
        },
        {
          name: `lint with a baseline, ${size} tools`,
          ours_ms: await time(5, 'lint', 'tools.json'),
          floor: 'lint without',
          floor_ms: lint_ms,
        },
      );
    }
    return rows;
  });
}
