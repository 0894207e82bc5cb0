import { fork, type ChildProcess } from 'node:child_process';
import { EXIT, messageOf } from '../../../server/src/formats/errors.ts';
import type { JobEvent } from '../../../server/src/formats/events.ts';
import type { Host } from '../../../server/src/formats/host.ts';
import type { FromWorker, ToWorker } from '../../../server/src/formats/job.ts';
import { killTree, type ProcessTree } from '../../../server/src/mcp/process-tree.ts';

const CANCEL_GRACE_MS = 3000;
/** A little over a tear-down's own time limit. */
const TEARDOWN_GRACE_MS = 65_000;

type Reply = { value?: unknown; error?: string };

const ENDED: Reply = { error: 'The job has ended.' };

export interface JobListener {
  /** The last event is always `finished`, however the worker ends. */
  events(events: JobEvent[]): void;
  /** What the worker printed, or a fault of our own. */
  trouble(text: string): void;
}

/** One job in a child process, so that nothing a server does can freeze the editor. */
export class JobProcess {
  /** Settles once the worker and all that it started have ended. */
  readonly ended: Promise<void>;
  private readonly worker: ChildProcess;
  private readonly startedAt = performance.now();
  private readonly processes = new Map<number, ProcessTree>();
  private readonly awaited = new Map<number, (reply: Reply) => void>();
  private lastCommand = 0;
  private last?: JobEvent;
  private forcing?: NodeJS.Timeout;

  constructor(
    workerFile: string,
    start: ToWorker & { type: 'run' },
    private readonly host: Host,
    private readonly listener: JobListener,
  ) {
    this.worker = fork(workerFile, {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      // The extension host's own flags, such as its debug port, are not for the worker.
      execArgv: [],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.worker.stderr?.setEncoding('utf8').on('data', (text: string) => listener.trouble(text));
    this.worker.on('error', (error) => listener.trouble(error.message));
    this.worker.on('message', (message: FromWorker) => this.receive(message));
    this.ended = new Promise((resolve) => {
      this.worker.on('close', (code, signal) => {
        this.cleanUp(signal ?? `exit code ${code}`);
        resolve();
      });
    });
    this.send(start);
  }

  get pid(): number | undefined {
    return this.worker.pid;
  }

  get elapsedMs(): number {
    return performance.now() - this.startedAt;
  }

  async command(command: unknown): Promise<unknown> {
    const id = ++this.lastCommand;
    this.send({ type: 'command', id, command });
    const { value, error } = this.worker.connected
      ? await new Promise<Reply>((resolve) => this.awaited.set(id, resolve))
      : ENDED;
    this.awaited.delete(id);
    if (error !== undefined) throw new Error(error);
    return value;
  }

  /** Asks the job to stop, and forces it after a grace period or when called again. */
  cancel(): void {
    if (this.forcing) return void this.worker.kill('SIGKILL');
    this.forceAfter(CANCEL_GRACE_MS);
    this.send({ type: 'cancel' });
  }

  private forceAfter(ms: number): void {
    clearTimeout(this.forcing);
    this.forcing = setTimeout(() => this.worker.kill('SIGKILL'), ms);
  }

  private send(message: ToWorker): void {
    if (this.worker.connected) this.worker.send(message);
  }

  private receive(message: FromWorker): void {
    if (message.type === 'ask') return void this.answer(message);
    if (message.type === 'reply') return this.awaited.get(message.id)?.(message);
    for (const event of message.events) {
      this.last = event;
      if (event.type !== 'process') continue;
      if (event.status === 'started') this.processes.set(event.pid, event);
      else this.processes.delete(event.pid);
      // All that a cancelled job starts is a tear-down, and half of one would leave its fixture behind.
      if (this.forcing && event.status === 'started') this.forceAfter(TEARDOWN_GRACE_MS);
    }
    this.listener.events(message.events);
  }

  private async answer({ id, method, argument }: Extract<FromWorker, { type: 'ask' }>): Promise<void> {
    try {
      this.send({ type: 'answer', id, value: await this.host[method]?.(argument as never) });
    } catch (error) {
      this.listener.trouble(messageOf(error));
      this.send({ type: 'answer', id });
    }
  }

  private cleanUp(how: string): void {
    clearTimeout(this.forcing);
    for (const tree of this.processes.values()) killTree(tree);
    for (const settle of this.awaited.values()) settle(ENDED);
    if (this.last?.type === 'finished') return;
    const outcome = this.forcing
      ? { exit_code: EXIT.cancelled }
      : {
          exit_code: EXIT.badInput,
          error: `The job stopped unexpectedly (${how}). See the MCP Assay log.`,
        };
    const seq = (this.last?.seq ?? 0) + 1;
    this.listener.events([{ type: 'finished', seq, at_ms: this.elapsedMs, ...outcome }]);
  }
}
