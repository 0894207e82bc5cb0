import { Option, type Command } from 'commander';
import { collect, formatOption, outOption, REPORT_FORMATS, type OutputOptions } from '../options.ts';
import { exit } from '../output.ts';
import { runInTerminal } from '../run.ts';

interface ImportOptions extends OutputOptions {
  server?: string[];
  allTraces?: boolean;
  config?: string;
}

export function addImport(program: Command): void {
  program
    .command('import')
    .argument('[files...]', 'files, folders or globs (default: what "mcp-assay record" has kept here)')
    .summary('report how agents really used each tool')
    .description(
      'Read Claude Code transcripts, OpenAI chat and Responses logs, ATIF, OpenTelemetry GenAI spans and recordings, and report on each tool. No model is asked, and no server is started.',
    )
    .addOption(formatOption(REPORT_FORMATS))
    .addOption(outOption())
    .addOption(new Option('--all', 'in text, show every tool and every finding'))
    .option(
      '--server <name>',
      'only the tools of this server, as the transcripts name it (repeatable)',
      collect,
    )
    .option('--all-traces', 'save a trace of every request in .mcp-assay/imports, not only the examples')
    .option('--config <file>', 'the configuration, in place of mcp-assay.json')
    .action(async (files: string[], options: ImportOptions) => {
      const { server: servers, allTraces, config: configFile } = options;
      const request = { root: process.cwd(), files, servers, allTraces, configFile };
      const { importTranscripts } = await import('../../jobs/import.ts');
      await exit(
        await runInTerminal(
          {
            name: 'import',
            work: (context) => importTranscripts(request, context),
          },
          options,
        ),
      );
    });
}
