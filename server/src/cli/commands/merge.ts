import type { Command } from 'commander';
import { allOption, formatOption, outOption, REPORT_FORMATS, type OutputOptions } from '../options.ts';
import { exit } from '../output.ts';
import { runInTerminal } from '../run.ts';

export function addMerge(program: Command): void {
  program
    .command('merge')
    .argument('<files...>', 'the JSON reports of "run --shard"')
    .summary("join a run's shards into one report")
    .description(
      "Join a run's shards into the report that one machine would have made, and exit as that run would. A missing, repeated or foreign shard makes it incomplete.",
    )
    .addOption(formatOption(REPORT_FORMATS))
    .addOption(outOption())
    .addOption(allOption())
    .action(async (files: string[], options: OutputOptions) => {
      const { merge } = await import('../../jobs/merge.ts');
      const request = { root: process.cwd(), files, out: options.out };
      // The job keeps that file itself, so that a failure leaves no earlier result in it.
      await exit(
        await runInTerminal(
          { name: 'merge', work: (context) => merge(request, context) },
          { ...options, out: undefined },
        ),
      );
    });
}
