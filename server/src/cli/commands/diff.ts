import type { Command } from 'commander';
import type { DiffGates } from '../../compare/diff.ts';
import {
  allOption,
  formatOption,
  numberUpTo,
  outOption,
  refuseToReplace,
  REPORT_FORMATS,
  type OutputOptions,
} from '../options.ts';
import { exit, printError } from '../output.ts';
import { printReports } from '../print.ts';

export function addDiff(program: Command): void {
  program
    .command('diff')
    .argument('<old>', 'a catalog, a probe report or a run; "-" reads the standard input')
    .argument('<new>', 'likewise')
    .summary('compare two catalogs, probe reports or runs')
    .description(
      'Compare two catalogs, probe reports or runs. It exits 0 unless a gate that you ask for fails.',
    )
    .addOption(formatOption(REPORT_FORMATS))
    .addOption(allOption())
    .addOption(outOption())
    .optionsGroup('Gates:')
    .option('--fail-on-breaking', 'a change of the catalog breaks a caller')
    .option('--fail-on-regression', 'a case newly fails, or there is a new error finding')
    .option('--fail-on-change', 'a case fails for another reason')
    .option('--fail-on-removal', 'a case is gone')
    .option('--max-readiness-drop <points>', 'readiness drops by more than this', numberUpTo(100))
    .option('--exclude-latency', 'compare readiness without latency')
    .action(async (before: string, after: string, options: OutputOptions & DiffGates) => {
      refuseToReplace([before, after], options);
      const { diff } = await import('../../jobs/diff.ts');
      const { exitCode, report, error } = await diff({ ...options, root: process.cwd(), before, after });
      await printReports([report!], options);
      if (error) printError(error);
      await exit(exitCode);
    });
}
