import type { Command } from 'commander';
import type { PublishReport } from '../../formats/gate.ts';
import { count } from '../../formats/words.ts';
import type { PublishRequest } from '../../jobs/publish.ts';
import { printable } from '../../report/printable.ts';
import { formatOption, type OutputOptions } from '../options.ts';
import { exit, printJson, printText } from '../output.ts';

type PublishOptions = OutputOptions & Omit<PublishRequest, 'root' | 'files'> & { config?: string };

export function addPublish(program: Command): void {
  program
    .command('publish')
    .argument('<reports...>', 'saved runs that you have read')
    .summary("write runs' results into marked blocks of a Markdown file")
    .description(
      "Write runs' results between <!-- mcp-assay:begin NAME --> and <!-- mcp-assay:end NAME -->. A report whose figures would mislead is refused; a bad result never is.",
    )
    .requiredOption('--label <text>', 'the heading, such as "v1.2, live"')
    .option('--to <file>', 'the Markdown file', 'README.md')
    .option('--block <name>', 'one block for all (default: that of each run\'s surface, or "default")')
    .option('--append', 'keep what the block holds under other labels')
    .option('--check', 'write nothing, and exit 1 if the file differs')
    .option('--config <file>', 'the configuration, in place of mcp-assay.json')
    .addOption(formatOption())
    .action(async (files: string[], options: PublishOptions) => {
      const { publish } = await import('../../jobs/publish.ts');
      const { exitCode, report } = await publish({
        ...options,
        root: process.cwd(),
        files,
        configFile: options.config,
      });
      if (options.format === 'json') printJson(report);
      else printText(publishText(report!));
      await exit(exitCode);
    });
}

function publishText({ file, written, blocks }: PublishReport): string {
  const lines = blocks.map(({ name, rows, differs }) => {
    const drift = written
      ? `now holds ${count(rows, 'row')} from these reports`
      : 'differs from these reports. Publish without --check';
    return `${printable(`${file}: the block "${name}" ${differs ? drift : 'is up to date'}.`)}\n`;
  });
  return lines.join('');
}
