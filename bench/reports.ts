import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededCatalog } from './catalogs.ts';
import { parsing, runNode, timeInTurns } from './processes.ts';
import { CLI, scratchFolder, type Row } from './row.ts';

const FORMATS = ['text', 'markdown', 'sarif', 'junit', 'comment', 'html'];

/** A saved report of lint, shown in each format. */
export async function* benchReports(): AsyncGenerator<Row> {
  const folder = scratchFolder();
  for (const size of [20, 5000]) {
    writeFileSync(join(folder, 'tools.json'), JSON.stringify(seededCatalog(size), null, 2));
    const { output } = await runNode(folder, [CLI, 'lint', 'tools.json', '--format', 'json']);
    writeFileSync(join(folder, 'report.json'), output);
    const { findings } = JSON.parse(output.toString()) as { findings: unknown[] };
    const renderings = FORMATS.map((format) => [CLI, 'report', 'report.json', '--format', format]);
    const [floor, ...timings] = await timeInTurns(folder, [parsing('report.json'), ...renderings], {
      budgetMs: 600,
    });
    for (const [at, ours] of timings.entries()) {
      const name = `report as ${FORMATS[at]}, ${findings.length.toLocaleString('en')} findings`;
      yield { name, ...ours, floor: 'a script that parses it', floor_ms: floor.ms };
    }
  }
}
