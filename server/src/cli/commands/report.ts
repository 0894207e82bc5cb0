import type { Command } from 'commander';
import { readText } from '../../workspace/files.ts';
import { allOption, formatOption, REPORT_FORMATS, type OutputOptions } from '../options.ts';
import { exit } from '../output.ts';

export function addReport(program: Command): void {
  program
    .command('report')
    .argument('<file>', "a saved probe report: ours, or mcpeval's")
    .summary('show a saved probe report')
    .description('Show a saved probe report, and exit with the status of its run. No server is started.')
    .addOption(formatOption(REPORT_FORMATS))
    .addOption(allOption())
    .action(async (file: string, options: OutputOptions) => {
      const [{ readProbeReport }, { probeExitCode }, { printProbeReport }] = await Promise.all([
        import('../../report/probe-read.ts'),
        import('../../report/probe-verdict.ts'),
        import('../print-probe.ts'),
      ]);
      const report = readProbeReport(file, await readText(file));
      await printProbeReport(report, options);
      await exit(probeExitCode(report));
    });
}
