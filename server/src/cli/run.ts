import { EXIT } from '../formats/errors.ts';
import type { JobContext, JobResult } from '../formats/job.ts';
import { runJob } from '../jobs/run-job.ts';
import type { Report as AnyReport } from '../report/kinds/index.ts';
import { workspacePath } from '../workspace/files.ts';
import type { OutputOptions } from './options.ts';
import { colorsFor, printAside, printError, printJson } from './output.ts';
import { printReports } from './print.ts';
import { Progress } from './progress.ts';
import { terminalHost } from './terminal-host.ts';

export interface TerminalJob<Report> {
  name: string;
  work(context: JobContext): Promise<JobResult<Report>>;
  /** Prints the result for `--format text`. Without it, the result is a report, in any format. */
  print?(report: Report): Promise<void> | void;
  /** `print` is called for the other formats too. */
  printsEveryFormat?: boolean;
  keepsTrace?: boolean;
}

/** Runs a job in the terminal, prints its result and returns its exit status. */
export async function runInTerminal<Report>(
  job: TerminalJob<Report>,
  options: OutputOptions,
): Promise<number> {
  const cancellation = new AbortController();
  // The first signal lets the job end its processes in good order. On a second, they are killed as we exit.
  const cancel = (): void =>
    cancellation.signal.aborted ? process.exit(EXIT.cancelled) : cancellation.abort();
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, cancel);

  const progress = new Progress(options.verbose ?? false);
  const { exitCode, report, error, traceFile } = await runJob(job.name, job.work, {
    host: terminalHost(progress, cancellation),
    signal: cancellation.signal,
    onEvent: (event) => progress.show(event),
    traceRoot: job.keepsTrace ? process.cwd() : undefined,
  });
  for (const signal of signals) process.off(signal, cancel);

  if (report !== undefined) {
    if (!job.print) await printReports([report as AnyReport], options);
    else if (options.format === 'json' && !job.printsEveryFormat) printJson(report);
    else await job.print(report);
  }
  if (error !== undefined) printError(error);
  if (report !== undefined && traceFile && options.format === 'text') {
    printAside(`Every frame is in ${workspacePath(process.cwd(), traceFile)}`, colorsFor(process.stderr).dim);
  }
  return exitCode;
}
