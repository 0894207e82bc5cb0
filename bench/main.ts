// npm run bench -- [--corpus FOLDER] [PART…]. Prints each time beside its floor, as a Markdown table.
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { benchBaseline } from './baseline.ts';
import { benchEditor, benchTrace } from './inspector.ts';
import { benchDrafting } from './drafting.ts';
import { benchGates } from './gates.ts';
import { benchCorpus } from './corpus.ts';
import { benchImport } from './import.ts';
import { benchLint } from './lint.ts';
import { benchReports } from './reports.ts';
import type { Row } from './row.ts';
import { benchRunGrid } from './run-grid.ts';
import { benchRun } from './run.ts';
import { benchServer } from './server.ts';
import { benchTools } from './tools.ts';

const { values, positionals } = parseArgs({
  options: { corpus: { type: 'string' } },
  allowPositionals: true,
});
const PARTS: Record<string, () => Promise<Row[]>> = {
  lint: () => benchLint(values.corpus),
  server: benchServer,
  trace: benchTrace,
  editor: benchEditor,
  tools: benchTools,
  run: benchRun,
  gates: benchGates,
  baseline: benchBaseline,
  reports: benchReports,
  import: benchImport,
  corpus: benchCorpus,
  drafting: benchDrafting,
  grid: benchRunGrid,
};

const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from: ${Object.keys(PARTS).join(', ')}.`);

const ms = (time: number): string => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}\n`);
console.log('| What | Time | Against | Its time | Ratio |\n|---|--:|---|--:|--:|');
for (const [name, measure] of Object.entries(PARTS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  for (const row of await measure()) {
    console.log(
      `| ${row.name} | ${ms(row.ours_ms)} | ${row.floor} | ${ms(row.floor_ms)} | ${(row.ours_ms / row.floor_ms).toFixed(2)} |`,
    );
  }
}
