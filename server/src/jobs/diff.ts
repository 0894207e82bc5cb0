import { diffOf, type Compared, type DiffGates } from '../compare/diff.ts';
import type { DiffReport } from '../formats/diff.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { JobResult } from '../formats/job.ts';
import { Lines } from '../locate/lines.ts';
import { soundCatalog } from '../locate/json/catalog-text.ts';
import { contractOf } from '../probe/contract.ts';
import { readInput } from '../workspace/files.ts';

export interface DiffRequest extends DiffGates {
  root: string;
  /** Files. "-" is the standard input. */
  before: string;
  after: string;
}

/** Every report names its format among its first members. */
const REPORT_FORMAT = /"(?:format|schema)"\s*:\s*"(?:mcp-assay\.(?!catalog\/)(run\/)?|mcpeval\.)/;

export async function diff(request: DiffRequest): Promise<JobResult<DiffReport>> {
  if (request.before === '-' && request.after === '-') throw new InputError('Only one side can be "-".');
  const before = await read(request.root, request.before);
  const after = await read(request.root, request.after);
  if (!before.run !== !after.run) {
    const [run, other] = before.run ? [request.before, request.after] : [request.after, request.before];
    throw new InputError(`${run} is a run and ${other} is none, so they cannot be compared.`);
  }
  if (!before.run && !(before.probe && after.probe) && !(before.contract && after.contract))
    throw new InputError(
      `${before.probe ? request.before : request.after} holds no catalog to compare with the other file.`,
    );
  refuseOtherServer(before, after);
  const report = diffOf(before, after, request);
  const isCutShort = after.run ? after.run.status !== 'complete' : after.probe?.incomplete !== undefined;
  const unjudged = report.gates.length > 0 && (isCutShort || report.summary?.errored);
  if (!unjudged) return { exitCode: report.passed ? EXIT.passed : EXIT.failed, report };
  return {
    exitCode: EXIT.unreachable,
    report: { ...report, passed: false, incomplete: true },
    error: `${request.after} is incomplete, so no gate can pass on it.`,
  };
}

/** mcpeval's name is the user's label and ours is the server's own, so only like is held against like. */
function refuseOtherServer({ probe: before }: Compared, { probe: after }: Compared): void {
  const [was, is] = [before?.server?.name, after?.server?.name];
  if (was && is && was !== is && !before?.converted_from === !after?.converted_from)
    throw new InputError(`The reports are not comparable: they are of the servers "${was}" and "${is}".`);
}

async function read(root: string, name: string): Promise<Compared> {
  const text = await readInput(root, name);
  if (REPORT_FORMAT.exec(text)?.[1] === 'run/')
    return { run: (await import('../report/run-read.ts')).readRunReport(name, text) };
  if (REPORT_FORMAT.test(text)) {
    const probe = (await import('../report/probe-read.ts')).readProbeReport(name, text);
    return { probe, contract: probe.catalog };
  }
  const { catalog } = soundCatalog(new Lines(name, text));
  return { contract: { ...catalog, tools: contractOf(catalog.tools) } };
}
