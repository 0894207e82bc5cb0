import type { Command } from 'commander';
import { PROBE_MANIFEST_FILE } from '../../formats/names.ts';
import { collect, serverRequest, withServerOptions, type ServerOptions } from '../options.ts';
import { exit, printJson } from '../output.ts';
import { runInTerminal } from '../run.ts';

interface InitOptions extends ServerOptions {
  out?: string;
  tool?: string[];
  dryRun?: boolean;
  allowRemoteHttp?: boolean;
}

export function addInit(program: Command): void {
  withServerOptions(program.command('init'))
    .usage('[options] [-- COMMAND ARGS…]')
    .summary('draft a probe manifest from a live server')
    .description(
      'Draft a probe manifest whose cases pass on the server as it is now. Only tools that are marked read-only, or vouched for, are called. No file is overwritten.',
    )
    .option('--out <file>', `where to write it (default: ${PROBE_MANIFEST_FILE})`)
    .option('--tool <name>', 'draft cases for this tool only (repeatable)', collect)
    .option('--dry-run', 'print the draft and write nothing')
    .option('--allow-remote-http', 'call a URL that is not on this machine')
    .action(async (options: InitOptions) => {
      const { out, tool: tools, dryRun, allowRemoteHttp } = options;
      const request = { ...serverRequest(options), out, tools, dryRun, allowRemoteHttp };
      const { init } = await import('../../jobs/init.ts');
      const print = dryRun ? printJson : (): void => {};
      await exit(
        await runInTerminal({ name: 'init', work: (context) => init(request, context), print }, options),
      );
    });
}
