import type { Command } from 'commander';
import type { PatchChoice } from '../../formats/patch-choice.ts';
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

interface CheckOptions extends ServerOptions, PatchChoice {
  allowRemoteHttp?: boolean;
  vouch?: boolean;
}

export function addCheck(program: Command): void {
  withPatchOptions(withServerOptions(program.command('check'), REPORT_FORMATS))
    .usage('[options] [-- COMMAND ARGS…]')
    .summary("lint a server's catalog and run the quick probes")
    .description(
      'Start a server, lint its catalog and run the quick probes. Only tools that are marked read-only, or vouched for, are called.',
    )
    .addOption(allOption())
    .addOption(outOption())
    .option('--allow-remote-http', 'probe a URL that is not on this machine')
    .option('--vouch', 'ask again which unmarked tools only read')
    .action(async (options: CheckOptions) => {
      const request = {
        ...serverRequest(options),
        allowRemoteHttp: options.allowRemoteHttp,
        vouch: options.vouch,
      };
      const { check } = await import('../../jobs/check.ts');
      await exit(
        await runInTerminal(
          {
            name: 'check',
            work: async (context) => check({ ...request, ...(await patchChoice(options)) }, context),
            keepsTrace: true,
          },
          options,
        ),
      );
    });
}
