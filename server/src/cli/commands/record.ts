import { resolve } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../formats/errors.ts';
import { formatOption, serverCommand } from '../options.ts';
import { drained, exit, printError } from '../output.ts';

export function addRecord(program: Command): void {
  program
    .command('record')
    .usage('[options] -- COMMAND ARGS…')
    .summary("record a host's real use of a server")
    .description(
      'Stand between a host and a stdio server, and keep what passes in .mcp-assay/recordings for "mcp-assay import". Put it before the server\'s command in the host\'s configuration. Every byte and the exit status pass unchanged.',
    )
    .option(
      '--root <folder>',
      "the project that keeps the recordings (default: the checked project that the server's file is in, or else the host's working folder)",
    )
    .option('--name <name>', "the server's name in reports (default: the one that it gives itself)")
    // Taken as by every command, but stdout is the server's alone.
    .addOption(formatOption().hideHelp())
    .action(async ({ root, name }: { root?: string; name?: string }) => {
      if (!serverCommand?.[0]) throw new InputError('Give the server\'s command after "--".');
      const { record } = await import('../../jobs/record.ts');
      const { code, signal } = await record({
        command: serverCommand,
        root: root && resolve(root),
        name,
        warn: printError,
      });
      await drained();
      // Node takes SIGUSR1 as the order to open its debugger.
      if (signal && signal !== 'SIGUSR1') process.removeAllListeners(signal).kill(process.pid, signal);
      await exit(code);
    });
}
