import { settled } from '../../../../server/src/formats/form/values.ts';
import { LASTING, type ShownCatalog } from '../../../../server/src/formats/inspector/shell.ts';
import {
  keyOf,
  type FromTools,
  type PastCall,
  type ToolsCommand,
  type ToTools,
} from '../../../../server/src/formats/inspector/tools.ts';
import type { Json, JsonObject } from '../../../../server/src/formats/json.ts';
import type { CallOutcome } from '../../../../server/src/formats/session.ts';
import { channel } from '../../editor.ts';
import { foldOf, type EventOf, type JobView } from '../../job-view.ts';
import { assessment, redraw, state } from '../../state.ts';
import type { Item } from './items.ts';

export interface Call {
  id: string;
  key: string;
  /** Where its arguments miss the input schema. There once it has been sent. */
  faults?: string[];
  progress?: EventOf<'progress'>;
  outcome?: CallOutcome;
}

export interface Session {
  link?: EventOf<'link'>;
  listed?: ShownCatalog;
  calls: Map<string, Call>;
  questions: Map<number, EventOf<'question'>>;
}

/** Secrets that were typed stay here, in the page's memory. The editor stores the rest. */
export const memory = {
  folder: '',
  drafts: new Map<string, JsonObject>(),
  history: [] as PastCall[],
  /** By item: a call that the job may not have told of yet, as while the server starts. */
  asked: new Map<string, string>(),
  /** Why the last command could not be carried out. */
  error: undefined as string | undefined,
};

const awaited = new Map<number, (reply: ToTools & { type: 'reply' }) => void>();
// A reply may outlive the page that asked for it.
let lastTicket = Date.now();

const tell = channel<ToTools, FromTools>('tools', (message) => {
  if (message.type === 'reply') return awaited.get(message.ticket)?.(message);
  memory.history = message.history;
  if (message.type === 'history' || message.folder === memory.folder) return;
  memory.folder = message.folder;
  memory.drafts = new Map(Object.entries(message.drafts));
});

export async function command<Reply>(order: ToolsCommand): Promise<Reply | undefined> {
  const ticket = ++lastTicket;
  tell({ type: 'command', ticket, command: order });
  const { value, error } = await new Promise<ToTools & { type: 'reply' }>((resolve) =>
    awaited.set(ticket, resolve),
  );
  awaited.delete(ticket);
  if (order.type !== 'complete') memory.error = error;
  return value as Reply | undefined;
}

export async function call({ kind, name, key }: Item, args: JsonObject): Promise<void> {
  const id = crypto.randomUUID();
  memory.asked.set(key, id);
  redraw();
  await command({ type: 'call', id, kind, name, arguments: settled(args) });
  memory.asked.delete(key);
}

export function keepDraft(key: string, draft: JsonObject, schema: Json): void {
  memory.drafts.set(key, draft);
  tell({ type: 'draft', key, arguments: settled(draft), schema });
  redraw();
}

export function forget(key: string): void {
  memory.drafts.delete(key);
  tell({ type: 'forget', key });
}

const newSession = (): Session => ({ calls: new Map(), questions: new Map() });

const fold = foldOf(newSession, (session, event) => {
  const known = 'id' in event ? session.calls.get(event.id) : undefined;
  if (event.type === 'link') session.link = event;
  if (event.type === 'listed') session.listed = event;
  if (event.type === 'calling') session.calls.set(event.id, { id: event.id, key: keyOf(event) });
  if (event.type === 'sending' && known) known.faults = event.faults;
  if (event.type === 'progress' && known) known.progress = event;
  if (event.type === 'called' && known) known.outcome = event.outcome;
  if (event.type === 'question') session.questions.set(event.question, event);
  if (event.type === 'answered') session.questions.delete(event.question);
  if (event.type !== 'finished') return;
  session.questions.clear();
  for (const each of session.calls.values())
    each.outcome ??= { status: 'cancelled', message: 'The connection was closed first.', blocks: [] };
});

export function sessionJob(): JobView | undefined {
  return state.jobs.findLast(({ kind }) => kind === LASTING);
}

export function currentSession(): Session {
  const job = sessionJob();
  return job ? fold(job) : newSession();
}

export function isConnected(): boolean {
  return !sessionJob()?.finished && currentSession().link?.state === 'connected';
}

/** The live connection's catalog comes first: a server may list more to a client that can answer its questions. */
export function shownCatalog(): ShownCatalog | undefined {
  const { listed } = currentSession();
  const isCheckNewer = state.jobs.indexOf(assessment()!) > state.jobs.indexOf(sessionJob()!);
  return isCheckNewer && !isConnected() ? (state.catalog ?? listed) : (listed ?? state.catalog);
}
