import * as vscode from 'vscode';
import type { ProbeChoice } from '../../../server/src/formats/job.ts';
import { member } from '../../../server/src/formats/json.ts';
import { count, listOf, visible } from '../../../server/src/formats/words.ts';
import { idsOf, type Leaf } from './tree.ts';

/** Such a probe takes `--allow-mutation` on the command line. */
export function isSandboxed(leaf: Leaf): boolean {
  return leaf.kind === 'probe' && Boolean(member(leaf.entry.value, 'sandbox'));
}

/** Whether those of these probes that may change data are to run. Undefined if the user backs out of all. */
export async function askAboutMutation(leaves: readonly Leaf[]): Promise<boolean | undefined> {
  const ids = idsOf(leaves.filter(isSandboxed));
  if (ids.length === 0) return false;
  const answer = await vscode.window.showWarningMessage(
    `Run ${count(ids.length, 'probe')} that may change data?`,
    {
      modal: true,
      detail: `${visible(listOf(ids, 5))}. Agree only if the server's data can be thrown away.`,
    },
    'Run',
    ...(ids.length < leaves.length ? ['Run Only the Others'] : []),
  );
  return answer === undefined ? undefined : answer === 'Run';
}

/** For a whole probe of a server, which the command line would refuse over one such probe. */
export async function chooseProbes(
  leaves: readonly Leaf[],
): Promise<Pick<ProbeChoice, 'caseIds' | 'allowMutation'> | undefined> {
  if (!leaves.some(isSandboxed)) return {};
  const allowMutation = await askAboutMutation(leaves);
  if (allowMutation === undefined) return undefined;
  return allowMutation ? { allowMutation } : { caseIds: idsOf(leaves.filter((leaf) => !isSandboxed(leaf))) };
}
