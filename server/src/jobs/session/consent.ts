import type { JobContext, ServerRequest } from '../../formats/job.ts';
import { member, type JsonObject } from '../../formats/json.ts';
import type { Target } from '../../formats/target.ts';
import { clip, visible } from '../../formats/words.ts';
import { signsOfWriting } from '../../lint/write-signs.ts';
import { clearTools, type ClearedTool, settingsOf } from '../../probe/safety.ts';
import { loadConfig } from '../../workspace/config.ts';
import type { ListedServer } from '../live-server.ts';
import { confirmTarget } from '../vouch.ts';

const SHOWN_LENGTH = 2000;
const SHOWN_STRING = 300;

/** Gets the user's word for each call that may write. */
export class Consent {
  private isTargetConfirmed = false;

  constructor(
    private readonly target: Target,
    private readonly request: ServerRequest,
    private readonly context: JobContext,
  ) {}

  /** The tools that the user vouches for. Read each time, so that an edit counts at once. */
  private async vouched({ connection }: ListedServer): Promise<string[]> {
    const config = await loadConfig(this.request.root, this.request.configFile);
    return settingsOf(config, this.target.name, connection.summary.name).settings.read_only ?? [];
  }

  async allows(listed: ListedServer, tool: string, args: JsonObject): Promise<boolean> {
    const { host, redact } = this.context;
    const name = this.nameOf(listed.connection);
    this.isTargetConfirmed ||= await confirmTarget(this.target, visible(name), host, 'the tools');
    if (!this.isTargetConfirmed) return false;

    const entries = listed.catalog.tools.filter((entry) => member(entry, 'name') === tool);
    const [cleared] = clearTools(entries, { read_only: await this.vouched(listed) });
    if (cleared && !cleared.refusal) return true;
    // Long strings are cut one by one, so that none can push another argument out of sight.
    const brief = (_: string, value: unknown): unknown =>
      typeof value === 'string' ? clip(value, SHOWN_STRING) : value;
    const shown = clip(JSON.stringify(redact(args), brief, 2), SHOWN_LENGTH);
    const agreed = await host.confirm({
      message: visible(`Call ${tool}?`),
      detail: visible(`${doubtAbout(cleared)}\n\n${shown}`),
      action: 'Call it',
    });
    return agreed === true;
  }

  private nameOf(connection: ListedServer['connection']): string {
    return this.target.name ?? connection.summary.name;
  }
}

function doubtAbout(cleared: ClearedTool | undefined): string {
  if (!cleared) return 'The server does not list it, so it may write.';
  if (cleared.refusal?.reason === 'writer') return 'It is marked as writing.';
  if (cleared.refusal?.reason === 'unannotated') return 'It is not marked read-only, so it may write.';
  return `It is marked read-only, but ${signsOfWriting(cleared.tool)}.`;
}
