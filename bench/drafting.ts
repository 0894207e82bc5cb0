// What draft and review cost beyond the model, which is scripted and answers at once.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededCatalog } from './catalogs.ts';
import { timeInTurns } from './processes.ts';
import { CLI, scratchFolder, type Row } from './row.ts';

// Named by a variable, since the tests' own files have no types.
const MOCK = '../test/support/mock-provider.ts';

type Script = (seen: { request: string }) => { text: string };
type Start = (script: Script) => Promise<{ env: Record<string, string>; close: () => Promise<void> }>;

export async function* benchDrafting(): AsyncGenerator<Row> {
  const { startMockProvider } = (await import(MOCK)) as { startMockProvider: Start };
  let serial = 0;
  const provider = await startMockProvider(({ request }) => {
    const tasks = request.match(/^\{"number"/gm) ?? [];
    const cases = tasks.map((_, at) => ({ number: at + 1, request: `See to job ${++serial}` }));
    return { text: JSON.stringify({ cases, findings: [] }) };
  });
  const env = { ...provider.env, EVAL_MODELS: 'openai-compatible:scripted' };
  const folder = scratchFolder();
  for (const size of [20, 2000]) {
    writeFileSync(join(folder, 'tools.json'), JSON.stringify(seededCatalog(size)));
    const [draft, review, lint] = await timeInTurns(
      folder,
      [
        [CLI, 'draft', '--dry-run', '--tools-file', 'tools.json'],
        [CLI, 'review', 'tools.json'],
        [CLI, 'lint', 'tools.json'],
      ],
      { env },
    );
    for (const [name, ours] of Object.entries({ draft, review }))
      yield {
        name: `${name}, ${size.toLocaleString('en')} tools`,
        ...ours,
        floor: 'lint of that catalog',
        floor_ms: lint.ms,
      };
  }
  await provider.close();
}
