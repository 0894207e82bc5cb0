import type { Command } from 'commander';
import { InputError } from '../formats/errors.ts';
import type { PatchChoice } from '../formats/patch-choice.ts';
import { collect } from './options.ts';

export function withPatchOptions(command: Command): Command {
  return command
    .option('--fix', 'apply the safe patches')
    .option('--apply <rule>', "apply this rule's patches, also those for review (repeatable)", collect);
}

/** Refuses a name that is no rule's, as it would patch nothing. */
export async function patchChoice({ fix, apply }: PatchChoice): Promise<PatchChoice> {
  if (!apply) return { fix };
  const [{ ALL_RULES }, { didYouMean }] = await Promise.all([
    import('../jobs/rules.ts'),
    import('../formats/suggest.ts'),
  ]);
  const ids = ALL_RULES.map(({ id }) => id);
  const unknown = apply.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw new InputError(`--apply: There is no rule "${unknown}".${didYouMean(unknown, ids)}`);
  return { fix, apply };
}
