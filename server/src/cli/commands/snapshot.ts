import type { Command } from 'commander';
import { serverRequest, withServerOptions, type ServerOptions } from '../options.ts';
import { exit, printJson } from '../output.ts';
import { runInTerminal } from '../run.ts';

export function addSnapshot(program: Command): void {
  withServerOptions(program.command('snapshot'))
    .usage('[options] [-- COMMAND ARGS…]')
    .summary("save a server's catalog")
    .description("Print or save a server's catalog exactly as it lists it. No tool is called.")
    .option('--out <file>', 'save it here, such as tools.json')
    .action(async (options: ServerOptions & { out?: string }) => {
      const request = { ...serverRequest(options), out: options.out };
      const { snapshot } = await import('../../jobs/snapshot.ts');
      const print = options.out === undefined ? printJson : (): void => {};
      await exit(
        await runInTerminal(
          { name: 'snapshot', work: (context) => snapshot(request, context), print },
          options,
        ),
      );
    });
}
