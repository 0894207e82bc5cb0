import { advice } from '../formats/advice.ts';
import type { FindingsReport, NotMeasured } from '../formats/finding.ts';
import type { CheckRequest, JobContext, JobResult } from '../formats/job.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import type { Readiness } from '../formats/readiness.ts';
import { Auditor } from '../probe/audit/auditor.ts';
import { clearTools, isLoopback, settingsOf } from '../probe/safety.ts';
import type { Depth } from '../probe/tools/exercise.ts';
import { reportStartFailure, type Assessment } from './assess.ts';
import { confirmTarget, guardRemoteUrl, offerVouching } from './vouch.ts';
import type { LiveServer } from './live-server.ts';
import type { ApplyFlags } from './probe-settings.ts';

export interface BatteryResult {
  called: string[];
  not_measured: NotMeasured[];
  /** Only at full depth. */
  readiness?: Readiness;
}

const UNCONFIRMED = {
  reason: 'unconfirmed',
  message: `The server does not seem to be this workspace's own. ${advice({ terminal: 'Name it with --server', editor: 'Check it from the Servers view' })} to have its tools called.`,
};

function withArgumentsHint(gap: NotMeasured, key: string): NotMeasured {
  if (gap.reason !== 'no-arguments' && gap.reason !== 'guessed-arguments') return gap;
  const entry = `"probes": {${JSON.stringify(key)}: {"arguments": {"TOOL": {…}}}}`;
  return { ...gap, message: `${gap.message} Give valid ones in ${CONFIG_FILE}: ${entry}` };
}

/** The probes that need no set-up, from before the server starts to their last finding. */
export class Battery {
  private readonly auditor = new Auditor();

  private constructor(
    private readonly server: LiveServer,
    private readonly request: CheckRequest,
    private readonly context: JobContext,
    private readonly depth: Depth,
  ) {
    server.connector.observe((frame, session) => this.auditor.see(frame, session));
  }

  /** Call it before the server starts. Throws an `InputError` for a remote URL that the user has not allowed. */
  static async prepare(
    server: LiveServer,
    request: CheckRequest,
    context: JobContext,
    depth: Depth,
  ): Promise<Battery> {
    await guardRemoteUrl(server.target, request.allowRemoteHttp, context.host);
    return new Battery(server, request, context, depth);
  }

  /**
   * Findings go to the assessment's reporter. The battery uses the assessment's connection, and may have to
   * close it. Frames that come after it has ended are not audited.
   */
  async run({ listed, reporter }: Assessment, applyFlags?: ApplyFlags): Promise<BatteryResult> {
    const { context, depth, auditor, request } = this;
    const { target, connector } = this.server;
    const { launch } = target;
    const loading = import('../probe/battery/run.ts');
    const linted = depth === 'full' ? [...(await reporter.report()).findings] : [];

    const name = target.name ?? listed.connection.summary.name;
    const configured = settingsOf(reporter.config, target.name, listed.connection.summary.name);
    let { settings } = configured;
    const mayCall = await confirmTarget(target, name, context.host);
    // The answer is saved in the root's configuration, so it would not be found in another.
    if (mayCall && request.configFile === undefined && !request.confirmReadOnly) {
      const vouching = {
        root: request.root,
        name: configured.key,
        tools: listed.catalog.tools,
        settings,
        again: request.vouch,
      };
      settings = await offerVouching(vouching, context.host);
    }
    settings = applyFlags?.(listed.catalog.tools, settings) ?? settings;
    const tools = clearTools(listed.catalog.tools, settings);
    if (!mayCall) for (const each of tools) each.refusal ??= { tool: each.tool.name, ...UNCONFIRMED };

    const server = { ...listed, mayCall, onLoopback: launch.transport !== 'stdio' && isLoopback(launch.url) };
    const { runBattery } = await loading;
    const outcome = await runBattery(
      { server, connector, auditor, tools, settings, depth, report: (findings) => reporter.add(findings) },
      context,
    );
    const { trials, freshNotMeasured } = outcome;
    const gaps = [
      ...tools.map(({ refusal }) => refusal),
      ...trials.map(({ notMeasured }) => notMeasured && withArgumentsHint(notMeasured, configured.key)),
      freshNotMeasured,
    ];
    const result = {
      called: trials.filter(({ calls }) => calls.length > 0).map(({ tool }) => tool.name),
      not_measured: gaps.filter((gap) => gap !== undefined),
    };
    if (depth === 'quick') return result;
    const { scoreReadiness } = await import('../probe/readiness/score.ts');
    return {
      ...result,
      readiness: scoreReadiness({ tools, linted, outcome, isStdio: launch.transport === 'stdio' }),
    };
  }

  /** As `reportStartFailure`, with the faults in the frames so far, which often say why the start failed. */
  async reportStartFailure(error: unknown): Promise<JobResult<FindingsReport>> {
    const result = await reportStartFailure(error, this.server, this.context);
    const findings = this.auditor.messageFindings();
    if (findings.length > 0) this.context.emit({ type: 'findings', findings });
    result.report?.findings.push(...findings);
    return result;
  }
}
