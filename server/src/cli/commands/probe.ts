import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  PROBE_KINDS,
  PROBE_MANIFEST_FILE,
  READINESS_AREAS,
  SCORED_FORMATS,
  type ProbeKind,
} from '../../formats/names.ts';
import type { ProbeReport } from '../../formats/probe-report.ts';
import type { ProbeRequest } from '../../jobs/probe.ts';
import {
  allOption,
  collect,
  outOption,
  serverRequest,
  someOf,
  withServerOptions,
  type ServerOptions,
} from '../options.ts';
import { exit } from '../output.ts';
import { printReports } from '../print.ts';
import { runInTerminal } from '../run.ts';

interface ProbeOptions
  extends
    ServerOptions,
    Pick<
      ProbeRequest,
      | 'gateOnly'
      | 'allowMutation'
      | 'allowRemoteHttp'
      | 'minReadiness'
      | 'excludeLatency'
      | 'confirmReadOnly'
      | 'vouch'
    > {
  manifest?: string;
  probe?: ProbeKind[];
  minArea?: ProbeRequest['minAreas'];
  skipTool?: string[];
  arguments?: string;
}

export function addProbe(program: Command): void {
  withServerOptions(program.command('probe'), SCORED_FORMATS)
    .usage('[options] [-- COMMAND ARGS…]')
    .summary('run the whole battery, readiness and the probe manifest')
    .description(
      "Run a probe manifest's cases, lint the catalog, run the whole battery and score readiness. Every format but text is safe to share; the text also shows what the server sent.",
    )
    .addOption(allOption())
    .addOption(outOption())
    .option('--allow-remote-http', 'probe a URL that is not on this machine')
    .optionsGroup('The manifest:')
    .option('--manifest <file>', `the cases (default: ${PROBE_MANIFEST_FILE}, if there is one)`)
    .option('--gate-only', 'run the cases and nothing else')
    .addOption(
      new Option('--probe <kind>', 'run only the cases of this kind (repeatable)').argParser(
        someOf('kinds', PROBE_KINDS),
      ),
    )
    .option('--allow-mutation', 'run the cases that change data')
    .optionsGroup('The battery:')
    .option('--skip-tool <name>', 'do not call this tool (repeatable)', collect)
    .option('--arguments <file>', 'valid arguments, as {"TOOL": {…}}')
    .option('--confirm-read-only', 'your word, for this run, that the unmarked tools only read')
    .option('--vouch', 'ask again which unmarked tools only read')
    .option('--min-readiness <score>', 'fail below this readiness', parseScore)
    .option('--min-area <area=score>', "fail below this area's score (repeatable)", parseArea)
    .option('--exclude-latency', 'compare the floors with the scores that leave latency out')
    .action(async (options: ProbeOptions) => exit(await runProbe(options)));
}

async function runProbe(options: ProbeOptions): Promise<number> {
  const request: ProbeRequest = {
    ...options,
    ...serverRequest(options),
    manifestFile: options.manifest,
    kinds: options.probe,
    minAreas: options.minArea,
    skipTools: options.skipTool,
    argumentsFile: options.arguments,
  };
  const [{ probe }, { shareable }] = await Promise.all([
    import('../../jobs/probe.ts'),
    import('../../probe/shareable.ts'),
  ]);
  return runInTerminal<ProbeReport>(
    {
      name: 'probe',
      work: (context) => probe(request, context),
      print: (report) => printReports([shareable(report)], options, [report]),
      printsEveryFormat: true,
      keepsTrace: true,
    },
    options,
  );
}

function parseScore(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 100) return Number(text);
  throw new InvalidArgumentError('Give a whole score from 0 to 100.');
}

function parseArea(text: string, earlier: ProbeRequest['minAreas']): ProbeRequest['minAreas'] {
  const area = READINESS_AREAS.find((each) => text.startsWith(`${each}=`));
  if (area) return { ...earlier, [area]: parseScore(text.slice(area.length + 1)) };
  throw new InvalidArgumentError(`Give AREA=SCORE. The areas are ${READINESS_AREAS.join(', ')}.`);
}
