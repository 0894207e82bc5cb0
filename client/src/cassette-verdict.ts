import { Cassettes } from '../../server/src/agent/cassettes.ts';
import { messageOf } from '../../server/src/formats/errors.ts';
import type { TrialReport } from '../../server/src/formats/run-report.ts';
import { judgeTrial } from '../../server/src/judge/trial.ts';
import { loadCases } from '../../server/src/workspace/cases.ts';
import { loadConfig } from '../../server/src/workspace/config.ts';

/** Judges a cassette by its case as the workspace has it now. It only reads. */
export async function judgeCassette(
  root: string,
  file: string,
): Promise<{ report?: TrialReport; message?: string }> {
  try {
    const { start, events } = await new Cassettes(root).read(file);
    if (start.imported)
      return { message: `Imported from ${start.imported.file}, line ${start.imported.line}.` };
    const [cases, config] = await Promise.all([loadCases(root, []), loadConfig(root)]);
    const found = cases.find((each) => each.case.case_id === start.case_id);
    if (!found) return { message: `Not judged: this folder has no case "${start.case_id}".` };
    return { report: judgeTrial(events, found.case, config.effects) };
  } catch (error) {
    return { message: `Not judged: ${messageOf(error)}` };
  }
}
