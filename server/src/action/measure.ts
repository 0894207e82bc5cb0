import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { text as textOfStream } from 'node:stream/consumers';
import { info, setOutput } from '@actions/core';
import { EXIT, InputError, type ExitCode } from '../formats/errors.ts';
import { FORMATS, START_FAILED } from '../formats/names.ts';
import { exitCodeOf } from '../jobs/render.ts';
import { worstOf } from '../report/kind.ts';
import { findingsIn, type Report } from '../report/kinds/index.ts';
import { withVerdict } from '../report/probe-verdict.ts';
import { readReport } from '../report/read.ts';
import { writeText } from '../workspace/write.ts';
import { serverEnvironment } from './environment.ts';
import { text } from './inputs.ts';
import { planOf, type Task } from './plan.ts';
import { present, type Outcome } from './present.ts';

const NEED_THE_CATALOG: Task['name'][] = ['probe', 'lint', 'diff'];

/** Runs the commands and leaves their verdict in the outputs, so that the steps that publish still run. */
export async function measure(): Promise<void> {
  const folder = await mkdtemp(join(process.env.RUNNER_TEMP!, 'mcp-assay-'));
  const reportOf = (name: string): string => join(folder, `${name}.json`);
  const root = resolve(text('working-directory'));
  if (!(await stat(root).catch(() => undefined))?.isDirectory())
    throw new InputError(`The working-directory ${text('working-directory')} is not a folder.`);
  const plan = await planOf(root, reportOf);

  const outcomes = new Map<Task['name'], Outcome>();
  let isDown = false;
  for (const { name, args, reads } of plan.tasks) {
    // The outcome before it has failed the step already.
    if ((isDown && NEED_THE_CATALOG.includes(name)) || (reads && !outcomes.get(reads)?.report)) continue;
    info(`mcp-assay ${args[0]}`);
    const { status, stdout } = await runCli(args, root);
    let report = stdout === '' ? undefined : readReport(`The report of ${args[0]}`, stdout);
    const didNotStart = report ? failedToStart(report) : false;
    // Unlike the others, this report would quote what the server said.
    if (didNotStart && name === 'lint') report = undefined;
    isDown ||= didNotStart || (!report && (name === 'baseline' || name === 'probe'));
    if (report) await writeText(reportOf(name), stdout);
    outcomes.set(name, { command: args[0]!, exitCode: status, report });
  }

  const probed = outcomes.get('probe');
  if (probed?.report?.format === FORMATS.probe) {
    setOutput('readiness', probed.report.readiness?.score ?? '');
    if (outcomes.has('baseline')) {
      // The baseline knows which failures were accepted. That leaves the floors to the probe.
      probed.report = withVerdict({ ...probed.report, cases: [], findings: [] });
      probed.exitCode = await exitCodeOf([probed.report]);
    }
  }
  const exitCode = worstOf([...outcomes.values()].map((outcome) => outcome.exitCode));
  const files = await present([...outcomes.values()], { root, folder, label: plan.label, key: plan.key });
  const outputs = {
    ...files,
    reports: folder,
    key: plan.key,
    artifact: plan.artifact ?? '',
    'diff-exit-code': outcomes.get('diff')?.exitCode ?? '',
    passed: exitCode === EXIT.passed,
    'exit-code': exitCode,
  };
  for (const [name, value] of Object.entries(outputs)) setOutput(name, value);
}

function failedToStart(report: Report): boolean {
  return report.format === FORMATS.baselineDiff
    ? report.unmeasured.some(({ reason }) => reason === START_FAILED)
    : findingsIn(report).some(({ rule }) => rule === START_FAILED);
}

async function runCli(args: string[], cwd: string): Promise<{ status: ExitCode; stdout: string }> {
  const divider = args.includes('--') ? args.indexOf('--') : args.length;
  const cli = join(process.argv[1]!, '../cli.js');
  const child = spawn(process.execPath, [cli, ...args.toSpliced(divider, 0, '--format=json')], {
    cwd,
    env: serverEnvironment(),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  // A runner signals only the step's own process, and the command must end its server.
  let isCancelled = false;
  const cancel = (): void => {
    isCancelled = true;
    child.kill('SIGTERM');
  };
  const signals = ['SIGINT', 'SIGTERM'] as const;
  for (const signal of signals) process.on(signal, cancel);
  const [stdout, [code]] = await Promise.all([textOfStream(child.stdout), once(child, 'close')]);
  for (const signal of signals) process.off(signal, cancel);
  if (isCancelled) process.exit(EXIT.cancelled);
  return { stdout, status: Object.values(EXIT).find((known) => known === code) ?? EXIT.unreachable };
}
