import { gateRun, type RunGates } from '../compare/runs/gates.ts';
import { InputError } from '../formats/errors.ts';
import type { GateReport } from '../formats/gate.ts';
import type { JobResult } from '../formats/job.ts';
import { LOCAL_FOLDER } from '../formats/names.ts';
import { kind } from '../report/kinds/gate.ts';
import { pastRunNames, readRunFile } from '../workspace/past-runs.ts';

export interface GateRequest extends RunGates {
  root: string;
  /** By default, the last run in this folder. */
  file?: string;
}

export async function gate(request: GateRequest): Promise<JobResult<GateReport>> {
  const file = request.file ?? lastRun(request.root);
  const report = gateRun({ file, report: await readRunFile(request.root, file) }, request, Date.now());
  return { exitCode: kind.exitCode(report), report };
}

function lastRun(root: string): string {
  const [name] = pastRunNames(root);
  if (name !== undefined) return `${LOCAL_FOLDER}/runs/${name}`;
  throw new InputError(
    'No run is kept in this folder. Make one with "mcp-assay run", or name a saved report.',
  );
}
