import type { NotMeasured } from '../formats/finding.ts';
import type { CheckRequest, JobContext } from '../formats/job.ts';
import type { Readiness } from '../formats/readiness.ts';
import { clearTools } from '../probe/safety.ts';
import type { Assessment } from './assess.ts';
import type { LiveServer } from './live-server.ts';
import { guardRemoteUrl } from './vouch.ts';

export interface BatteryResult {
  called: string[];
  not_measured: NotMeasured[];
  /** Only at full depth. */
  readiness?: Readiness;
}

/** The probes that need no set-up, from before the server starts to their last finding. */
export class Battery {
  private constructor(
    private readonly server: LiveServer,
    readonly depth: 'quick' | 'full',
  ) {}

  /** Call it before the server starts. Throws an `InputError` for a remote URL that the user has not allowed. */
  static async prepare(
    server: LiveServer,
    request: CheckRequest,
    context: JobContext,
    depth: 'quick' | 'full',
  ): Promise<Battery> {
    await guardRemoteUrl(server.target, request.allowRemoteHttp, context.host);
    return new Battery(server, depth);
  }

  /** Findings go to the assessment's reporter. Frames that come after this has ended are not audited. */
  async run({ listed, reporter }: Assessment): Promise<BatteryResult> {
    const settings = reporter.config.probes?.[this.server.target.name ?? listed.connection.summary.name];
    const tools = clearTools(listed.catalog.tools, settings);
    return { called: [], not_measured: tools.flatMap(({ refusal }) => refusal ?? []) };
  }
}
