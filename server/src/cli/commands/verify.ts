import { Option, type Command } from 'commander';
import { PROBE_MANIFEST_FILE } from '../../formats/names.ts';
import type { VerifyRequest } from '../../jobs/verify.ts';
import {
  numberUpTo,
  outOption,
  REPORT_FORMATS,
  serverRequest,
  withServerOptions,
  type ServerOptions,
} from '../options.ts';
import { exit } from '../output.ts';
import { runInTerminal } from '../run.ts';

interface VerifyOptions
  extends
    ServerOptions,
    Pick<VerifyRequest, 'finding' | 'case' | 'model' | 'maxCost' | 'allowMutation' | 'allowRemoteHttp'> {
  manifest?: string;
  list?: boolean;
}

export function addVerify(program: Command): void {
  withServerOptions(program.command('verify'), REPORT_FORMATS)
    .usage('[options] [-- COMMAND ARGS…]')
    .summary('see whether a fix holds: three greens in a row close a finding')
    .description(
      'Run the check of a finding once, and keep the result in mcp-assay/verifications.json. Three greens in a row close it, any red reopens it, and a run that errors changes nothing. With no finding named, all in that file are run.',
    )
    .option('--finding <name>', 'RULE, RULE:TOOL or, with --case, any label')
    .option(
      '--case <id>',
      'the probe or case that shows it (default: the one last used, or else the rule itself)',
    )
    .option('--manifest <file>', `the probes (default: ${PROBE_MANIFEST_FILE})`)
    .option('--model <provider:name>', 'the model that a case is run live with')
    .option(
      '--max-cost <dollars>',
      'the most that each such run may spend (default: 0.20)',
      numberUpTo(Infinity),
    )
    .option('--allow-mutation', 'run a case that changes data')
    .option('--allow-remote-http', 'probe a URL that is not on this machine')
    .addOption(outOption())
    .addOption(new Option('--list', 'show the states, and run nothing').conflicts(['finding', 'case']))
    .action(async (options: VerifyOptions) => {
      const { finding, model, maxCost, allowMutation, allowRemoteHttp, manifest, list } = options;
      const request = {
        ...serverRequest(options),
        finding,
        case: options.case,
        model,
        maxCost,
        allowMutation,
        allowRemoteHttp,
        manifestFile: manifest,
      };
      const { listVerifications, verify } = await import('../../jobs/verify.ts');
      await exit(
        await runInTerminal(
          {
            name: 'verify',
            work: (context) => (list ? listVerifications(request.root) : verify(request, context)),
            keepsTrace: !list,
          },
          options,
        ),
      );
    });
}
