import { Option, type Command } from 'commander';
import { collect, formatOption, outOption, REPORT_FORMATS, type OutputOptions } from '../options.ts';
import { exit } from '../output.ts';
import { runInTerminal } from '../run.ts';

export function addClaim(program: Command): void {
  program
    .command('claim')
    .argument('[files...]', 'files, folders or globs of cases (default: all in this folder)')
    .summary('state what the stored cassettes show')
    .description(
      "Judge the stored cassettes by today's cases and effects. No model is asked, and no server is started.",
    )
    .addOption(formatOption(REPORT_FORMATS))
    .addOption(outOption())
    .addOption(new Option('--all', 'in text, show the claims that hold too'))
    .option('--case <id>', 'only this case (repeatable)', collect)
    .option('--config <file>', 'the configuration, in place of mcp-assay.json')
    .action(async (files: string[], options: OutputOptions & { config?: string; case?: string[] }) => {
      const { claim } = await import('../../jobs/claim.ts');
      await exit(
        await runInTerminal(
          {
            name: 'claim',
            work: (context) =>
              claim({ root: process.cwd(), files, configFile: options.config, cases: options.case }, context),
          },
          options,
        ),
      );
    });
}
