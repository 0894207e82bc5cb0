import { Option, type Command } from 'commander';
import { formatOption } from '../options.ts';

export function addLsp(program: Command): void {
  program
    .command('lsp')
    .description('run the language server, for any editor')
    .option('--stdio', 'speak over stdin and stdout (the only way)')
    .addOption(new Option('--clientProcessId <pid>').hideHelp())
    .addOption(formatOption().hideHelp())
    .action(async () => void (await import('../../lsp/server.ts')).startLanguageServer());
}
