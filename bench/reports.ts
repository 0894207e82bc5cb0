import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, inScratchFolder, processMs, type Row } from './row.ts';
import { seededCatalog } from './seeded-catalog.ts';

/** What each format adds to the lint that it shows. */
export function benchReports(): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const rows: Row[] = [];
    for (const size of [20, 2000]) {
      writeFileSync(join(folder, 'tools.json'), JSON.stringify(seededCatalog(size), null, 2));
      const time = (format: string): Promise<number> =>
        processMs(folder, [CLI, 'lint', 'tools.json', '--format', format], 3);
      const floor_ms = await time('json');
      for (const format of ['text', 'sarif', 'junit', 'comment', 'html'])
        rows.push({
          name: `lint as ${format}, ${size} tools`,
          ours_ms: await time(format),
          floor: 'as json',
          floor_ms,
        });
    }
    return rows;
  });
}
