import { EXIT, InputError, messageOf } from '../formats/errors.ts';
import type { EventBody, JobEvent } from '../formats/events.ts';
import type { Host } from '../formats/host.ts';
import type { JobContext, JobResult } from '../formats/job.ts';
import { FORMATS } from '../formats/names.ts';
import { openTrace } from '../workspace/trace-file.ts';
import { Redactor } from './redactor.ts';

export interface JobEnvironment {
  host: Host;
  signal: AbortSignal;
  onEvent(event: JobEvent): void;
  /** The workspace whose local folder keeps the job's trace. Without it none is kept. */
  traceRoot?: string;
}

/** Runs a job between its `started` and `finished` events. It never rejects, and nothing leaves it with a secret. */
export async function runJob<Report>(
  name: string,
  work: (context: JobContext) => Promise<JobResult<Report>>,
  { host, signal, onEvent, traceRoot }: JobEnvironment,
): Promise<JobResult<Report> & { traceFile?: string }> {
  const redactor = new Redactor();
  const trace = traceRoot === undefined ? undefined : openTrace(traceRoot, name);
  // `performance` would load a dozen of Node's modules before the server is started.
  const startedAt = process.uptime();
  let seq = 0;
  let finished = false;
  const emit = (body: EventBody): number => {
    if (finished) return seq;
    const event: JobEvent = {
      seq: ++seq,
      at_ms: Math.round((process.uptime() - startedAt) * 1000),
      ...redactBody(body, redactor),
    };
    trace?.write(event);
    onEvent(event);
    return event.seq;
  };

  emit({ type: 'started', format: FORMATS.trace, job: name });
  let result: JobResult<Report>;
  try {
    result = await work({
      host,
      signal,
      emit,
      keepSecret: (value) => redactor.add(value),
      redact: (value) => redactor.redact(value),
    });
    // A job that was cancelled and says so has something to show for it.
    if (result.exitCode !== EXIT.cancelled) signal.throwIfAborted();
  } catch (error) {
    result = signal.aborted ? { exitCode: EXIT.cancelled, error: 'Cancelled.' } : failure(error);
  }
  result = redactor.redact(result);
  const { called, not_measured, readiness } = (result.report ?? {}) as EventBody & { type: 'finished' };
  emit({
    type: 'finished',
    exit_code: result.exitCode,
    error: result.error,
    called,
    not_measured,
    readiness,
  });
  finished = true;
  return { ...result, traceFile: await trace?.close() };
}

/** The `type` is ours, and must survive even a secret that spells it. */
function redactBody({ type, ...rest }: EventBody, redactor: Redactor): EventBody {
  return { type, ...redactor.redact(rest) } as EventBody;
}

export function failure(error: unknown): JobResult<never> {
  // A refusal by the system names its path and cause, and is no fault of ours.
  const isOurs = !(error instanceof InputError || (error instanceof Error && 'syscall' in error));
  const detail = isOurs && error instanceof Error ? error.stack : undefined;
  return {
    exitCode: EXIT.badInput,
    error: isOurs ? `A fault in MCP Assay: ${detail ?? messageOf(error)}` : messageOf(error),
  };
}
