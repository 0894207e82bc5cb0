import { InvalidArgumentError, Option, type Command } from 'commander';
import type { BaselineReport } from '../../formats/baseline.ts';
import { InputError } from '../../formats/errors.ts';
import type { Acknowledgement, BaselineRequest, JobContext, JobResult } from '../../formats/job.ts';
import { PROBE_MANIFEST_FILE } from '../../formats/names.ts';
import {
  allOption,
  collect,
  formatOption,
  outOption,
  REPORT_FORMATS,
  serverRequest,
  withServerOptions,
  type OutputOptions,
  type ServerOptions,
} from '../options.ts';
import { colorsFor, exit, printText } from '../output.ts';
import { runInTerminal } from '../run.ts';

interface BaselineOptions extends ServerOptions, Pick<BaselineRequest, 'allowMutation' | 'allowRemoteHttp'> {}

interface InitOptions extends BaselineOptions {
  cases?: string[] | false;
  manifest?: string | false;
  surface?: string;
  execute?: boolean;
}

interface UpdateOptions extends BaselineOptions {
  reason?: string;
  ack?: Acknowledgement[];
}

export function addBaseline(program: Command): void {
  const baseline = program
    .command('baseline')
    .summary('accept how the server behaves, and fail when that changes')
    .description(
      'A baseline holds the catalog\'s contract, findings, probe verdicts, claims and metrics that you accepted. "baseline diff" is the gate for CI. No model is asked.',
    );

  measuring(baseline.command('init'))
    .description('accept the server as it is today, in a new file under mcp-assay/')
    .optionsGroup('What to measure, now and each time after:')
    .option(
      '--cases <path>',
      "case files, folders or globs (repeatable; default: this folder's)",
      (path, earlier?: string[] | false) => collect(path, earlier || []),
    )
    .option('--no-cases', 'replay no case')
    .option('--manifest <file>', `the probes (default: ${PROBE_MANIFEST_FILE}, if there is one)`)
    .option('--no-manifest', 'run only the battery')
    .option('--execute', "send the cassettes' calls to the server, and judge its answers")
    .option('--surface <name>', 'one of "surfaces" in mcp-assay.json')
    .action((options: InitOptions) => {
      const { cases, manifest, surface, execute } = options;
      const request = { ...requestOf(options), scope: { cases, manifest, surface, execute } };
      return run(options, async (context) =>
        (await import('../../jobs/baseline.ts')).initBaseline(request, context),
      );
    });

  baseline
    .command('status')
    .description('show what the baselines hold, and the reasons given; starts no server')
    .addOption(formatOption(['text', 'json', 'markdown']))
    .addOption(new Option('--all', 'in text, show every reason'))
    .action(showStatus);

  measuring(baseline.command('diff'))
    .description('the gate: fail on any change that has not been acknowledged')
    .action((options: BaselineOptions) => {
      const request = requestOf(options);
      return run(options, async (context) =>
        (await import('../../jobs/baseline.ts')).diffBaseline(request, context),
      );
    });

  measuring(baseline.command('update'))
    .usage('[options] [ID… --reason TEXT] [-- COMMAND ARGS…]')
    .description('accept the changes, each by its id and with a reason, and prune mended findings')
    .argument('[ID...]', 'changes, as "baseline diff" lists them')
    .option('--reason <text>', 'why these changes are right')
    .option('--ack <id=reason>', 'a change with a reason of its own (repeatable)', parseAck)
    .action((ids: string[], options: UpdateOptions) => {
      const { reason, ack = [] } = options;
      if (ids.length === 0 && reason !== undefined)
        throw new InputError(
          'Name the changes that the reason is for. "mcp-assay baseline diff" lists their ids.',
        );
      const acknowledged = [...ids.map((id) => ({ id, reason: reason ?? '' })), ...ack];
      const request = { ...requestOf(options), acknowledged };
      return run(options, async (context) =>
        (await import('../../jobs/baseline.ts')).updateBaseline(request, context),
      );
    });
}

function measuring(command: Command): Command {
  return withServerOptions(command, REPORT_FORMATS)
    .usage('[options] [-- COMMAND ARGS…]')
    .addOption(allOption())
    .addOption(outOption())
    .option('--allow-mutation', "run the manifest's cases that change data")
    .option('--allow-remote-http', 'probe a URL that is not on this machine');
}

function requestOf(options: BaselineOptions): BaselineRequest {
  const { allowMutation, allowRemoteHttp } = options;
  return { ...serverRequest(options), allowMutation, allowRemoteHttp };
}

function parseAck(text: string, earlier: Acknowledgement[] = []): Acknowledgement[] {
  const [, id, reason] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(text) ?? [];
  if (id === undefined) throw new InvalidArgumentError('Give ID=REASON.');
  return [...earlier, { id, reason: reason! }];
}

async function run(
  options: BaselineOptions,
  work: (context: JobContext) => Promise<JobResult<BaselineReport>>,
): Promise<void> {
  await exit(await runInTerminal({ name: 'baseline', work, keepsTrace: true }, options));
}

async function showStatus(options: OutputOptions): Promise<void> {
  const [{ baselineStatus }, { statusMarkdown, statusText }] = await Promise.all([
    import('../../jobs/baseline/status.ts'),
    import('../../report/baseline.ts'),
  ]);
  const style = { colors: colorsFor(process.stdout), all: options.all };
  await exit(
    await runInTerminal(
      {
        name: 'baseline',
        work: () => baselineStatus(process.cwd()),
        print: (report) =>
          printText(options.format === 'text' ? statusText(report, style) : statusMarkdown(report)),
      },
      options,
    ),
  );
}
