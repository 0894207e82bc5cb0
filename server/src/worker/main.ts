// The child process in which the editor runs one job.
import { adviseForEditor } from '../formats/advice.ts';
import { messageOf } from '../formats/errors.ts';
import type { JobEvent } from '../formats/events.ts';
import type { Host } from '../formats/host.ts';
import type { Commands, FromWorker, JobContext, JobResult, ToWorker } from '../formats/job.ts';
import { runJob } from '../jobs/run-job.ts';
import { JOBS } from './jobs.ts';

const BATCH_MS = 25;

// The editor set it to run us. An Electron program that a server starts must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE;

adviseForEditor();

const cancellation = new AbortController();
const answers = new Map<number, (value: unknown) => void>();
let batch: JobEvent[] = [];
let lastQuestion = 0;
let running = false;
let startServing: (handler: (command: never) => Promise<unknown>) => void;
const serving = new Promise<Parameters<typeof startServing>[0]>((resolve) => (startServing = resolve));
let redact: JobContext['redact'];

/** Resolves once the message is out, or the editor has gone. */
function send(message: FromWorker): Promise<void> {
  return new Promise((resolve) => process.send?.(message, () => resolve()));
}

function flush(): Promise<void> {
  const events = batch;
  batch = [];
  return events.length > 0 ? send({ type: 'events', events }) : Promise.resolve();
}

function ask<Method extends keyof Host>(method: Method): Host[Method] {
  return (async (argument: unknown) => {
    if (cancellation.signal.aborted) return undefined;
    const id = ++lastQuestion;
    void flush();
    void send({ type: 'ask', id, method, argument });
    return new Promise((resolve) => answers.set(id, resolve));
  }) as Host[Method];
}

const host: Host = {
  confirm: ask('confirm'),
  pick: ask('pick'),
  checklist: ask('checklist'),
  input: ask('input'),
  openBrowser: ask('openBrowser'),
  readSecret: ask('readSecret'),
  storeSecret: ask('storeSecret'),
  askEditorModel: ask('askEditorModel'),
};

async function run({ job, request }: ToWorker & { type: 'run' }): Promise<void> {
  running = true;
  const timer = setInterval(flush, BATCH_MS);
  const onEvent = (event: JobEvent): void => {
    // Held back until the trace is closed: the editor may end us as soon as it has seen this one.
    if (event.type === 'finished') clearInterval(timer);
    batch.push(event);
  };
  const commands: Commands = { serve: startServing };
  const work = (context: JobContext): Promise<JobResult<unknown>> => {
    redact = context.redact;
    return JOBS[job](request as never, context, commands);
  };
  await runJob(job, work, {
    host,
    signal: cancellation.signal,
    onEvent,
    traceRoot: request.root,
  });
  await flush();
  process.exit(0);
}

async function obey({ id, command }: ToWorker & { type: 'command' }): Promise<void> {
  const handler = await serving;
  const outcome = await handler(command as never).then(
    (value) => ({ value: redact(value) }),
    (error: unknown) => ({ error: redact(messageOf(error)) }),
  );
  void flush();
  await send({ type: 'reply', id, ...outcome });
}

function cancel(): void {
  if (!running) process.exit(0);
  cancellation.abort();
  for (const answer of answers.values()) answer(undefined);
}

process.on('message', (message: ToWorker) => {
  if (message.type === 'run') void run(message);
  else if (message.type === 'command') void obey(message);
  else if (message.type === 'answer') answers.get(message.id)?.(message.value ?? undefined);
  else cancel();
});
for (const event of ['disconnect', 'SIGINT', 'SIGTERM', 'SIGHUP']) process.on(event, cancel);
