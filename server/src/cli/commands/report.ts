import type { Command } from 'commander';
import { SCORED_FORMATS } from '../../formats/names.ts';
import { exitCodeOf, type RenderOptions } from '../../jobs/render.ts';
import { readInput } from '../../workspace/files.ts';
import { allOption, formatOption, outOption, refuseToReplace, type OutputOptions } from '../options.ts';
import { exit } from '../output.ts';
import { printReports } from '../print.ts';

export function addReport(program: Command): void {
  program
    .command('report')
    .argument('<files...>', 'what a command printed with --format json; "-" reads the standard input')
    .summary('show saved reports, in any format')
    .description(
      'Show saved reports as one, and exit with the worst of their verdicts. No server is started.',
    )
    .addOption(formatOption(SCORED_FORMATS))
    .addOption(outOption())
    .addOption(allOption())
    .option(
      '--payloads',
      'in HTML, add the evidence and the cassettes: all that the server and the model said',
    )
    .option('--label <name>', "the server's name in the comment, in JUnit and in SARIF's category")
    .option('--anchor <file>', 'where SARIF shows a finding that has no place in the repository')
    .action(async (files: string[], options: OutputOptions & Omit<RenderOptions, 'root'>) => {
      refuseToReplace(files, options);
      const { readReport } = await import('../../report/read.ts');
      const reports = [];
      for (const file of new Set(files)) reports.push(readReport(file, await readInput(process.cwd(), file)));
      await printReports(reports, options);
      await exit(await exitCodeOf(reports));
    });
}
