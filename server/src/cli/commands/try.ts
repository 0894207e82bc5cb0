import { Option, type Command } from 'commander';
import type { ImproveRequest, JobContext, JobResult } from '../../formats/job.ts';
import type { ApplyReport, ImproveReport, TryReport } from '../../formats/try-report.ts';
import { textOptions } from '../../jobs/render.ts';
import {
  allOption,
  outOption,
  REPORT_FORMATS,
  serverRequest,
  wholeNumber,
  withServerOptions,
  type ServerOptions,
} from '../options.ts';
import { exit, printText } from '../output.ts';
import { terminalStyle } from '../print.ts';
import { runInTerminal } from '../run.ts';
import { requestOf, withTrialOptions, type RunOptions } from './run.ts';

const MOST_CANDIDATES = 10;

type Options = RunOptions &
  Pick<ImproveRequest, 'siblings' | 'tool' | 'candidates' | 'draftModel' | 'writeOverlay' | 'apply'>;

export function addTry(program: Command): void {
  const command = withServerOptions(program.command('try'), REPORT_FORMATS)
    .usage('[options] OVERLAY [FILE…] [-- COMMAND ARGS…]')
    .argument('<overlay>', 'such as {"tools": {"find_issues": {"description": "…"}}}')
    .summary('measure whether changed descriptions help, before you edit the server')
    .description(
      'Run the same cases without and with an overlay, asking the model afresh. No cassette is written. Exits 1 if it hurts.',
    );
  withExperimentOptions(command).action(async (name: string, files: string[], options: Options) => {
    const request = requestOf(files, options);
    await conduct('try', [name, ...files], options, async (context) => {
      const [{ readOverlay }, { tryOverlay }] = await Promise.all([
        import('../../workspace/overlay-file.ts'),
        import('../../jobs/try.ts'),
      ]);
      return tryOverlay({ ...request, overlay: await readOverlay(request.root, name) }, context);
    });
  });
}

export function addImprove(program: Command): void {
  const command = withServerOptions(program.command('improve'), REPORT_FORMATS)
    .usage('[options] [FILE…] [-- COMMAND ARGS…]')
    .summary('have a model draft a better description, and measure it')
    .description(
      'Find the description that most failures are blamed on, try a few drafts of it, and confirm the best on cases that the drafting model never saw.',
    )
    .option('--tool <name>', "improve this tool's text (default: the one most blamed)")
    .option('--candidates <n>', 'how many to draft (default: 3)', wholeNumber(1, MOST_CANDIDATES))
    .option('--draft-model <provider:name>', 'the model that writes them (default: the first --model)')
    .option('--write-overlay <file>', 'save the winner as an overlay')
    .option('--apply', 'put the winner into the source, unless the held-out cases refute it');
  withExperimentOptions(command).action((files: string[], options: Options) =>
    conduct('improve', files, options, async (context) =>
      (await import('../../jobs/improve.ts')).improve(requestOf(files, options), context),
    ),
  );
}

export function addApply(program: Command): void {
  withServerOptions(program.command('apply'))
    .usage('[options] OVERLAY [-- COMMAND ARGS…]')
    .argument('<overlay>', 'one that you tried, or the winner of "improve"')
    .summary("make an overlay's changes in the source")
    .description(
      'Edit the source so that the server says what the overlay does: every change, or none. No model is asked, and no tool is called.',
    )
    .option('--tools-file <file>', 'edit this catalog, in place of a server')
    .action(async (name: string, options: ServerOptions & { toolsFile?: string }) => {
      const request = { ...serverRequest(options), toolsFile: options.toolsFile };
      const [{ readOverlay }, { applyOverlay }, { applyText }] = await Promise.all([
        import('../../workspace/overlay-file.ts'),
        import('../../jobs/apply.ts'),
        import('../../report/try-text.ts'),
      ]);
      const exitCode = await runInTerminal<ApplyReport>(
        {
          name: 'apply',
          work: async (context) =>
            applyOverlay({ ...request, overlay: await readOverlay(request.root, name) }, context),
          async print(report) {
            const style = await textOptions([], { root: request.root, all: true, ...terminalStyle() });
            printText(applyText(report, style));
          },
        },
        options,
      );
      await exit(exitCode);
    });
}

function withExperimentOptions(command: Command): Command {
  command
    .argument('[files...]', "case files, folders or globs (default: this folder's)")
    .option('--mode <mode>', 'live, or schema to stub the calls (default: live; with --tools-file, schema)')
    .option('--tools-file <file>', 'a saved catalog, in place of a server')
    .option('--recorded-results', "schema: answer a call as the server did in the case's cassettes")
    .option('--allow-mutation', 'let calls write outside a disposable fixture')
    .option('--allow-remote-http', 'call a URL that is not on this machine')
    .addOption(outOption())
    .addOption(new Option('--no-record').hideHelp())
    .addOption(allOption());
  return withTrialOptions(command)
    .optionsGroup('Selection:')
    .option('--no-siblings', 'add no case that the text could steal to those that you select');
}

async function conduct(
  name: string,
  inputs: string[],
  options: Options,
  work: (context: JobContext) => Promise<JobResult<TryReport | ImproveReport>>,
): Promise<void> {
  const { withOutFile } = await import('../../jobs/try/out-file.ts');
  const job = {
    name,
    work: (context: JobContext) => withOutFile(requestOf(inputs, options), context, work),
    keepsTrace: true,
  };
  await exit(await runInTerminal(job, { ...options, out: undefined }));
}
