import type * as vscode from 'vscode';
import type { JobEvent } from '../../../server/src/formats/events.ts';
import { keyOf, type PastCall, type ToolsMemory } from '../../../server/src/formats/inspector/tools.ts';
import type { JsonObject } from '../../../server/src/formats/json.ts';

const CALLS_PER_ITEM = 20;
const MOST_KEPT = 200;
/** The editor reads all of a workspace's state as it starts. */
const LONGEST_ARGUMENTS = 20_000;

const isSmall = (args: JsonObject): boolean => JSON.stringify(args).length <= LONGEST_ARGUMENTS;

/** One folder's arguments and history. It is given no secrets. */
export class CallMemory {
  private readonly open = new Map<string, Extract<JobEvent, { type: 'calling' }>>();
  private readonly key: string;

  constructor(
    private readonly store: Pick<vscode.Memento, 'get' | 'update'>,
    folder: string,
  ) {
    this.key = `tools/1 ${folder}`;
  }

  get kept(): ToolsMemory {
    return this.store.get<ToolsMemory>(this.key) ?? { drafts: {}, history: [] };
  }

  keepDraft(key: string, args: JsonObject | undefined): void {
    const drafts = Object.entries(this.kept.drafts).filter(([other]) => other !== key);
    if (args && isSmall(args)) drafts.push([key, args]);
    this.change({ drafts: Object.fromEntries(drafts.slice(-MOST_KEPT)) });
  }

  forget(key: string): void {
    this.keepDraft(key, undefined);
    this.change({ history: this.kept.history.filter((call) => keyOf(call) !== key) });
  }

  /** True if the history has changed. */
  take(event: JobEvent): boolean {
    if (event.type === 'calling') this.open.set(event.id, event);
    const call = event.type === 'called' && this.open.get(event.id);
    if (!call) return false;
    const { id, kind, name, arguments: args } = call;
    const { status, duration_ms } = event.outcome;
    this.open.delete(id);
    if (status === 'not-sent' || !isSmall(args)) return false;
    // Only the job knows the server's own secrets, so its copy replaces one that quotes them.
    if (JSON.stringify(args).includes('[secret]')) this.keepDraft(keyOf(call), args);
    const past: PastCall = { id, kind, name, arguments: args, status, duration_ms, at: Date.now() };
    const history = [...this.kept.history, past];
    const oldest = history.filter((each) => keyOf(each) === keyOf(call)).slice(0, -CALLS_PER_ITEM);
    this.change({ history: history.filter((each) => !oldest.includes(each)).slice(-MOST_KEPT) });
    return true;
  }

  private change(part: Partial<ToolsMemory>): void {
    void this.store.update(this.key, { ...this.kept, ...part });
  }
}
