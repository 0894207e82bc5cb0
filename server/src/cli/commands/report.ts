import { resolve } from 'node:path';
import { text as textOfStream } from 'node:stream/consumers';
import type { Command } from 'commander';
import { InputError } from '../../formats/errors.ts';
import { exitCodeOf, type RenderOptions } from '../../jobs/render.ts';
import { readText } from '../../workspace/files.ts';
import { allOption, formatOption, outOption, REPORT_FORMATS, type OutputOptions } from '../options.ts';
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
    .addOption(formatOption(REPORT_FORMATS))
    .addOption(outOption())
    .addOption(allOption())
    .option('--label <name>', "the server's name in the comment, in JUnit and in SARIF's category")
    .option('--anchor <file>', 'where SARIF shows a finding that has no place in the repository')
    .action(async (files: string[], options: OutputOptions & Omit<RenderOptions, 'root'>) => {
      const { out } = options;
      if (out !== undefined && files.some((file) => resolve(file) === resolve(out)))
        throw new InputError(`--out would replace ${out}, which is being read.`);
      const { readReport } = await import('../../report/read.ts');
      const reports = [];
      for (const file of new Set(files))
        reports.push(
          readReport(file, file === '-' ? await textOfStream(process.stdin) : await readText(file)),
        );
      await printReports(reports, options);
      await exit(await exitCodeOf(reports));
    });
}
