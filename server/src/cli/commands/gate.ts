import { type Command } from 'commander';
import type { RunGates } from '../../compare/runs/gates.ts';
import { RISKS } from '../../formats/names.ts';
import {
  allOption,
  collect,
  formatOption,
  numberUpTo,
  outOption,
  refuseToReplace,
  REPORT_FORMATS,
  someOf,
  wholeNumber,
  type OutputOptions,
} from '../options.ts';
import { exit } from '../output.ts';
import { printReports } from '../print.ts';

export function addGate(program: Command): void {
  program
    .command('gate')
    .argument('[report]', 'a saved run (default: the last one in this folder)')
    .summary('hold a run to limits on failures, calls, coverage and freshness')
    .description(
      'Hold a run to the gates that you name, or else to --clean. A limit or an allowlist asks for its gate. No model is asked, and no server is started.',
    )
    .addOption(formatOption(REPORT_FORMATS))
    .addOption(outOption())
    .addOption(allOption())
    .optionsGroup('Outcomes:')
    .option('--clean', 'every trial passed')
    .option('--allow-skipped', 'but for those that the flags or the mode left out')
    .optionsGroup('Calls:')
    .option('--efficiency', 'every trial passed, within the three limits below')
    .option(
      '--max-average-calls <n>',
      'the mean of trials that expect one call (default: 1.1)',
      numberUpTo(Infinity),
    )
    .option(
      '--max-overhead <percent>',
      'calls beyond those expected, in all (default: 20)',
      numberUpTo(Infinity),
    )
    .option('--max-extra-calls <n>', 'in any one trial (default: 4)', wholeNumber(0, 1000))
    .option('--allow-case <id>', 'exempt from --max-extra-calls alone (repeatable)', collect)
    .optionsGroup('High-risk routes:')
    .option('--coverage', 'a case expects each')
    .option('--risk <name>', `only ${RISKS.join(', ')} (repeatable)`, someOf('risks', RISKS))
    .option('--exercised', 'and the server answered each that a case expects')
    .option('--allow-route <name>', 'exempt (repeatable)', collect)
    .optionsGroup('Cassettes, in a replay:')
    .option('--fresh', "none is missing, or stale against the day's catalog")
    .option('--max-age <days>', 'and none is older', numberUpTo(Infinity))
    .action(async (file: string | undefined, options: OutputOptions & RunGates) => {
      refuseToReplace(file === undefined ? [] : [file], options);
      const { gate } = await import('../../jobs/gate.ts');
      const { exitCode, report } = await gate({ ...options, root: process.cwd(), file });
      await printReports([report!], options);
      await exit(exitCode);
    });
}
