import { InvalidArgumentError, Option, type Command } from 'commander';
import { PARTITIONS, RUN_MODES, type Partition } from '../../formats/names.ts';
import type { RunReport } from '../../formats/run-report.ts';
import type { RunRequest } from '../../jobs/run/request.ts';
import {
  allOption,
  collect,
  numberUpTo,
  outOption,
  REPORT_FORMATS,
  serverRequest,
  someOf,
  wholeNumber,
  withServerOptions,
  type ServerOptions,
} from '../options.ts';
import { exit } from '../output.ts';
import { runInTerminal } from '../run.ts';

const MOST_REPEATS = 10_000;
const LONGEST_WAIT_S = 3600;

export interface RunOptions extends ServerOptions, Omit<RunRequest, keyof ServerOptions | 'models'> {
  case?: string[];
  category?: string[];
  partition?: Partition[];
  model?: string[];
  models?: string;
  maxAge?: number;
  pause?: number;
  retryWait?: number;
}

export function addRun(program: Command): void {
  const command = withServerOptions(program.command('run'), REPORT_FORMATS)
    .usage('[options] [FILE…] [-- COMMAND ARGS…]')
    .argument('[files...]', "case files, folders or globs (default: this folder's)")
    .summary('see whether a model can use the server, and which text is at fault if not')
    .description(
      'Run cases. "replay" judges the cassettes again; "dry" holds the cases against the catalog; "schema" asks a model and stubs its calls; "live" executes them and records cassettes.',
    )
    .addOption(new Option('--mode <mode>', '(default: replay)').choices(RUN_MODES))
    .option('--tools-file <file>', 'a saved catalog, in place of a server')
    .option('--execute', "replay: send the recorded calls to today's server")
    .option('--max-age <days>', 'replay: fail on an older cassette', numberUpTo(Infinity))
    .option('--no-record', 'live: write no cassette')
    .option('--recorded-results', "schema: answer a call as the server did in the case's cassettes")
    .option('--fixtures', 'dry: set each fixture up and tear it down')
    .option('--allow-mutation', 'let calls write outside a disposable fixture')
    .option('--allow-remote-http', 'call a URL that is not on this machine')
    .option('--shard <i/n>', 'only part I of N, with 1/N of the cap; "merge" joins the reports', parseShard)
    .addOption(outOption())
    .addOption(allOption());
  withTrialOptions(command).action(async (files: string[], options: RunOptions) => {
    const request = requestOf(files, options);
    const { runCases } = await import('../../jobs/run.ts');
    await exit(
      await runInTerminal<RunReport>(
        {
          name: 'run',
          work: (context) => runCases(request, context),
          keepsTrace: true,
        },
        // The job keeps that file itself, from its start.
        { ...options, out: undefined },
      ),
    );
  });
}

/** Which cases, and which models. */
export function withTrialOptions(command: Command): Command {
  return command
    .optionsGroup('Selection:')
    .option('--case <id>', 'only this case (repeatable)', collect)
    .option('--category <name>', 'only this category (repeatable)', collect)
    .option(
      '--partition <name>',
      `only ${PARTITIONS.join(', ')} (repeatable)`,
      someOf('partitions', PARTITIONS),
    )
    .option('--preset <name>', 'defaults from "presets" in mcp-assay.json')
    .option('--surface <name>', 'one of "surfaces" in mcp-assay.json')
    .option('--repeat <n>', 'trials for each case and model (default: 1)', wholeNumber(1, MOST_REPEATS))
    .option('--skip-unavailable', 'skip a case that needs what the server does not offer')
    .optionsGroup('Models:')
    .option('--model <provider:name>', 'a model (repeatable; default: EVAL_MODELS, or Claude Haiku)', collect)
    .option('--models <list>', 'several, with commas; --model wins')
    .option('--max-cost <dollars>', 'the most that the run may spend (default: 0.20)', numberUpTo(Infinity))
    .option('--concurrency <n>', 'trials at a time for each model', wholeNumber(1, 1000))
    .option('--pause <seconds>', "between a model's requests", numberUpTo(LONGEST_WAIT_S))
    .option('--retries <n>', 'after a rate limit or an outage', wholeNumber(0, 100))
    .option('--retry-wait <seconds>', 'before a retry', numberUpTo(LONGEST_WAIT_S));
}

export function requestOf(files: string[], options: RunOptions): RunRequest {
  const listed = (options.model?.join() ?? options.models)?.split(',').flatMap((spec) => spec.trim() || []);
  return {
    ...options,
    ...serverRequest(options),
    files,
    cases: options.case,
    categories: options.category,
    partitions: options.partition,
    models: listed?.length ? listed : undefined,
    maxAgeDays: options.maxAge,
    pauseMs: options.pause && options.pause * 1000,
    retryWaitMs: options.retryWait && options.retryWait * 1000,
  };
}

function parseShard(text: string): RunRequest['shard'] {
  const [, index = 0, count = 0] = (/^(\d{1,4})\/(\d{1,4})$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError('Give I/N, such as 2/4, with I from 1 to N.');
}
