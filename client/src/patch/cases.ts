import type { Case } from '../../../server/src/formats/case.ts';
import { flattenSteps } from '../../../server/src/judge/steps.ts';
import { loadCases } from '../../../server/src/workspace/cases.ts';

/** Those in which a model is expected to call the tool. */
export async function casesOf(root: string, tool: string): Promise<Case[]> {
  return (await loadCases(root, []))
    .map((loaded) => loaded.case)
    .filter(
      ({ fixed_calls, expected }) =>
        !fixed_calls && flattenSteps(expected.calls).some((step) => step.tool === tool),
    );
}
