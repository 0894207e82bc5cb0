import type { Command } from 'commander';
import type { PatchChoice } from '../../formats/patch-choice.ts';
import { lint } from '../../jobs/lint.ts';
import {
  allOption,
  outOption,
  REPORT_FORMATS,
  serverRequest,
  withServerOptions,
  type ServerOptions,
} from '../options.ts';
import { exit } from '../output.ts';
import { patchChoice, withPatchOptions } from '../patch-options.ts';
import { runInTerminal } from '../run.ts';

interface LintOptions extends ServerOptions, PatchChoice {
  watch?: boolean;
}

export function addLint(program: Command): void {
  withPatchOptions(withServerOptions(program.command('lint'), REPORT_FORMATS))
    .usage('[options] [FILE…] [-- COMMAND ARGS…]')
    .summary("lint files, or a server's catalog")
    .description(
      "Lint catalogs, cases, probe manifests and mcp-assay.json or, with no file, a live server's catalog. With files and a server, the names in the files are checked against that server. No tool is called.",
    )
    .argument('[FILE...]', 'files, folders or patterns')
    .addOption(allOption())
    .addOption(outOption())
    .option('--watch', 'lint again whenever a file changes')
    .action(async (files: string[], options: LintOptions) => {
      const run = (): Promise<number> =>
        runInTerminal(
          {
            name: 'lint',
            work: async (context) =>
              lint({ ...serverRequest(options), files, ...(await patchChoice(options)) }, context),
          },
          options,
        );
      if (options.watch) return (await import('../watch.ts')).watch(files, run);
      if (files.length > 0) await import('../../jobs/lint-files.ts').then(tuneForOnePass);
      else setImmediate(tuneForOnePass);
      await exit(await run());
    });
}

/**
 * One pass ends before inlined code pays for its compiling, which is a quarter of the processor time.
 * Call it after the first loading, or the server's start: once a flag has changed, Node compiles its own modules anew.
 */
async function tuneForOnePass(): Promise<void> {
  (await import('node:v8')).setFlagsFromString('--no-turbo-inlining --no-regexp-tier-up');
}
