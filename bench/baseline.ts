import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededCatalog } from './catalogs.ts';
import { runNode, timeInTurns, timeNode } from './processes.ts';
import { CLI, scratchFolder, type Row } from './row.ts';

export const SHELF_SERVER = join(import.meta.dirname, '../test/baseline/shelf-server.mjs');
const SERVER = ['--', process.execPath, 'server.mjs', 'tools.json'];

/** What the gate adds to the probe that it runs, and what a baseline adds to lint. No tool is called. */
export async function* benchBaseline(): AsyncGenerator<Row> {
  for (const size of [20, 2000]) {
    const folder = scratchFolder();
    copyFileSync(SHELF_SERVER, join(folder, 'server.mjs'));
    const tools = seededCatalog(size).tools.map((tool) => ({
      ...tool,
      annotations: { readOnlyHint: false },
    }));
    writeFileSync(join(folder, 'tools.json'), JSON.stringify({ tools }));
    const linting = [CLI, 'lint', 'tools.json'];
    const [probe, lint] = await timeInTurns(folder, [[CLI, 'probe', ...SERVER], linting]);
    const { ms, peak_mb } = await runNode(folder, [CLI, 'baseline', 'init', ...SERVER]);
    const [on, floor] = [`${size.toLocaleString('en')} tools`, { floor: 'probe', floor_ms: probe.ms }];
    yield { name: `baseline init, ${on}`, ms, peak_mb, ...floor };
    yield {
      name: `baseline diff, ${on}`,
      ...(await timeNode(folder, [CLI, 'baseline', 'diff', ...SERVER])),
      ...floor,
    };
    yield {
      name: `lint with a baseline, ${on}`,
      ...(await timeNode(folder, linting)),
      floor: 'lint without',
      floor_ms: lint.ms,
    };
  }
}
