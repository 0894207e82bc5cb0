// What draft and review cost beyond the model, which is scripted and answers at once.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CLI, inScratchFolder, medianMs, processMs, type Row } from './row.ts';
import { seededCatalog } from './seeded-catalog.ts';

const RUNS = 3;
// Named by a variable, since the tests' own files have no types.
const MOCK = '../test/support/mock-provider.ts';

type Script = (seen: { request: string }) => { text: string };
type Start = (script: Script) => Promise<{ env: Record<string, string>; close: () => Promise<void> }>;

export async function benchDrafting(): Promise<Row[]> {
  const { startMockProvider } = (await import(MOCK)) as { startMockProvider: Start };
  let serial = 0;
  const provider = await startMockProvider(({ request }) => {
    const tasks = request.match(/^\{"number"/gm) ?? [];
    const cases = tasks.map((_, at) => ({ number: at + 1, request: `See to job ${++serial}` }));
    return { text: JSON.stringify({ cases, findings: [] }) };
  });
  const env = { ...process.env, ...provider.env, EVAL_MODELS: 'openai-compatible:scripted' };
  return inScratchFolder(async (cwd) => {
    const rows: Row[] = [];
    for (const size of [20, 2000]) {
      writeFileSync(join(cwd, 'tools.json'), JSON.stringify(seededCatalog(size)));
      const floor_ms = await processMs(cwd, [CLI, 'lint', 'tools.json'], RUNS);
      for (const args of [['draft', '--dry-run', '--tools-file'], ['review']]) {
        const run = (): Promise<unknown> =>
          promisify(execFile)(process.execPath, [CLI, ...args, 'tools.json'], { cwd, env });
        rows.push({
          name: `${args[0]}, ${size} tools`,
          ours_ms: await medianMs(RUNS, run),
          floor: 'lint of that catalog',
          floor_ms,
        });
      }
    }
    return rows;
  }).finally(provider.close);
}
