import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunReport } from '../server/src/formats/run-report.ts';
import { CLI, inScratchFolder, processMs, type Row } from './row.ts';

const EXAMPLE = join(import.meta.dirname, '../examples/issue-tracker');
const PARSE = 'for (const file of process.argv.slice(1)) JSON.parse(fs.readFileSync(file, "utf8"))';
const RUNS = 3;

/** The shard with so many copies of each case. */
function blownUp(report: RunReport, copies: number): RunReport {
  const copied = <T>(items: T[], rename: (item: T, suffix: string) => T): T[] =>
    items.flatMap((item) => Array.from({ length: copies }, (_, at) => rename(item, `-${at}`)));
  const renamed = <T extends { case_id: string }>(item: T, suffix: string): T => ({
    ...item,
    case_id: item.case_id + suffix,
  });
  const { selection, shard, trials } = report;
  return {
    ...report,
    selection: { ...selection!, cases: copied(selection!.cases, renamed) },
    shard: {
      ...shard!,
      outlines: copied(shard!.outlines, (each, suffix) => ({ ...each, start: renamed(each.start!, suffix) })),
    },
    trials: copied(trials, renamed),
  };
}

export function benchGates(): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const shards = [1, 2].map((index) => {
      const args = [CLI, 'run', '--shard', `${index}/2`, '--format', 'json'];
      return JSON.parse(
        spawnSync(process.execPath, args, { cwd: EXAMPLE, encoding: 'utf8' }).stdout,
      ) as RunReport;
    });
    const size = shards[0]!.selection!.cases.length;
    const rows: Row[] = [];
    for (const copies of [1, Math.round(10_000 / size)]) {
      shards.forEach((each, at) =>
        writeFileSync(join(folder, `${at}.json`), JSON.stringify(blownUp(each, copies), null, 2)),
      );
      for (const [name, files, flags] of [
        ['merge', ['0.json', '1.json'], ['--out', 'all.json']],
        ['gate', ['all.json'], ['--efficiency', '--coverage', '--fresh']],
        ['diff', ['all.json', 'all.json'], []],
      ] as const) {
        rows.push({
          name: `${name}, ${size * copies} trials`,
          ours_ms: await processMs(folder, [CLI, name, ...files, ...flags], RUNS),
          floor: 'parsing its files',
          floor_ms: await processMs(folder, ['-e', PARSE, ...files], RUNS),
        });
      }
    }
    return rows;
  });
}
