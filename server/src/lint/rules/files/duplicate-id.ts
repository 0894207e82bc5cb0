import type { Path } from '../../../formats/json.ts';
import type { RuleInfo } from '../../../formats/rule.ts';
import type { Problem } from '../../rule.ts';
import { review, set } from '../../schema/fixes.ts';
import { shown } from '../../schema/wording.ts';

export const duplicateId: RuleInfo = {
  id: 'duplicate-id',
  code: 'AX6010',
  group: 'files',
  severity: 'error',
  summary: 'Two cases, or two probes of a manifest, have the same id.',
  rationale:
    'Results and cassettes are kept by id, so `run` refuses both. All the files of one command count together; the editor compares the cases within a file.',
  citations: [],
  remedy: 'Give this case an id of its own.',
};

/** The ids of the cases seen so far. */
export class CaseIds {
  private readonly firsts = new Map<string, () => { file: string; line: number }>();

  /** The fault, if another case has this id. */
  claim(id: string, path: Path, place: () => { file: string; line: number }): Problem | undefined {
    const first = this.firsts.get(id)?.();
    if (!first) return void this.firsts.set(id, place);
    const where = first.file === place().file ? `on line ${first.line}` : `at ${first.file}:${first.line}`;

    return {
      path,
      message: `The id ${shown(id)} is already used ${where}.`,
      cause: id,
      fixes: [{ ...review('Type another id', set(path, id)), cursor: path }],
    };
  }
}
