import type { Command } from 'commander';
import type { DiffGates } from '../../compare/diff.ts';
import { allOption, formatOption, numberUpTo, REPORT_FORMATS, type OutputOptions } from '../options.ts';
import { colorsFor, exit, printError, printJson, printText } from '../output.ts';

export function addDiff(program: Command): void {
  program
    .command('diff')
    .argument('<old>', 'a catalog or a probe report; "-" reads the standard input')
    .argument('<new>', 'likewise')
    .summary('compare two catalogs or reports')
    .description('Compare two catalogs or reports. It exits 0 unless a gate that you ask for fails.')
    .addOption(formatOption(REPORT_FORMATS))
    .addOption(allOption())
    .optionsGroup('Gates:')
    .option('--fail-on-breaking', 'a change of the catalog breaks a caller')
    .option('--fail-on-regression', 'a case newly fails, or there is a new error finding')
    .option('--fail-on-change', 'a case fails for another reason')
    .option('--fail-on-removal', 'a case is gone')
    .option('--max-readiness-drop <points>', 'readiness drops by more than this', numberUpTo(100))
    .option('--exclude-latency', 'compare readiness without latency')
    .action(async (before: string, after: string, options: OutputOptions & DiffGates) => {
      const [{ diff }, { diffMarkdown, diffText }] = await Promise.all([
        import('../../jobs/diff.ts'),
        import('../../report/diff.ts'),
      ]);
      const { exitCode, report, error } = await diff({ ...options, root: process.cwd(), before, after });
      if (options.format === 'json') printJson(report);
      else if (options.format === 'markdown') printText(diffMarkdown(report!));
      else printText(diffText(report!, { colors: colorsFor(process.stdout), all: options.all }));
      if (error) printError(error);
      await exit(exitCode);
    });
}
