import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { catalogsIn, samples, seededCatalog } from './catalogs.ts';
import { parsing, timeInTurns } from './processes.ts';
import { CLI, scratchFolder, type Folders, type Row } from './row.ts';

/** Commands on catalog files, each in a fresh process. */
export async function* benchLint({ corpus }: Folders): AsyncGenerator<Row> {
  const folder = scratchFolder();
  const save = (name: string, text: string): void => writeFileSync(join(folder, name), text);
  const beside = async (name: string, command: string, files: string[]): Promise<Row> => {
    const [ours, floor] = await timeInTurns(folder, [[CLI, command, ...files], parsing(...files)]);
    return { name, ...ours, floor: 'a script that only parses', floor_ms: floor.ms };
  };
  for (const { name, text, isLarge } of samples(corpus)) {
    save('tools.json', text);
    yield {
      ...(await beside(`lint, ${name}`, 'lint', ['tools.json'])),
      target: isLarge ? { ratio: 10 } : undefined,
    };
    if (isLarge && text.includes('\n')) continue;
    save('changed.tools.json', text.replaceAll(/(?<="type": ?)"boolean"/g, '"string"'));
    yield await beside(`diff, ${name}, with each boolean made a string`, 'diff', [
      'tools.json',
      'changed.tools.json',
    ]);
  }
  if (corpus) {
    mkdirSync(join(folder, 'corpus'));
    const files = catalogsIn(corpus).map((file) => {
      const copy = join('corpus', basename(file));
      copyFileSync(file, join(folder, copy));
      return copy;
    });
    yield await beside(`lint, all ${files.length} catalogs of the corpus`, 'lint', files);
  }
  for (const size of [1000, 10_000]) save(`${size}.tools.json`, JSON.stringify(seededCatalog(size)));
  const [many, few] = await timeInTurns(folder, [
    [CLI, 'lint', '10000.tools.json'],
    [CLI, 'lint', '1000.tools.json'],
  ]);
  yield {
    name: 'lint, 10,000 seeded tools',
    ...many,
    floor: 'the same for 1,000',
    floor_ms: few.ms,
    target: { ratio: 10 },
  };
}
