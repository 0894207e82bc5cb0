import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunReport } from '../server/src/formats/run-report.ts';
import { parsing, runNode, timeInTurns } from './processes.ts';
import { CLI, scratchFolder, type Row } from './row.ts';

const EXAMPLE = join(import.meta.dirname, '../examples/issue-tracker');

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

export async function* benchGates(): AsyncGenerator<Row> {
  const folder = scratchFolder();
  const shards: RunReport[] = [];
  for (const index of [1, 2]) {
    const { output } = await runNode(EXAMPLE, [CLI, 'run', '--shard', `${index}/2`, '--format', 'json']);
    shards.push(JSON.parse(output.toString()) as RunReport);
  }
  const size = shards[0]!.selection!.cases.length;
  for (const copies of [1, Math.round(10_000 / size)]) {
    shards.forEach((each, at) =>
      writeFileSync(join(folder, `${at}.json`), JSON.stringify(blownUp(each, copies), null, 2)),
    );
    for (const [name, files, flags] of [
      ['merge', ['0.json', '1.json'], ['--out', 'all.json']],
      ['gate', ['all.json'], ['--efficiency', '--coverage', '--fresh']],
      ['diff', ['all.json', 'all.json'], []],
      ['report', ['all.json'], ['--format', 'html']],
    ] as const) {
      const [ours, floor] = await timeInTurns(folder, [[CLI, name, ...files, ...flags], parsing(...files)], {
        budgetMs: 500,
      });
      yield {
        name: `${name === 'report' ? 'report as html' : name}, ${(size * copies).toLocaleString('en')} trials`,
        ...ours,
        floor: 'parsing its files',
        floor_ms: floor.ms,
      };
    }
  }
}
