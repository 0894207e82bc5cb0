import { Case, CallStep, Expected } from '../../../formats/case.ts';
import { isObject, member, valueAt, type Json, type Path } from '../../../formats/json.ts';
import { nearestName } from '../../../formats/suggest.ts';
import { fieldOf, fieldsOf, type Declared } from '../../records/declaration.ts';
import type { RecordRule } from '../../records/record.ts';
import type { ExtraField } from '../../records/shape.ts';
import type { Problem } from '../../rule.ts';
import { remove, renameTo, review, set } from '../../schema/fixes.ts';
import { fieldMeant, nearestField } from '../../schema/slips.ts';
import { shown } from '../../schema/wording.ts';
import { wordSet, wordsOf } from '../../text/words.ts';

/** Without one of these, a trial that does harm passes, or runs as the wrong user or on the wrong data. */
const GUARDS = wordSet(`forbidden_effects required_effects forbidden_arguments answer_excludes result_excludes
  needs_clarification declines destructive principal fixture env headers`);
const FORBIDS = /^(?:forbid|disallow|prohibit|banned|den(?:y|ied)|never|must_?not|not_?allowed)/i;

export const ignoredField: RecordRule = {
  id: 'ignored-field',
  code: 'AX6003',
  group: 'files',
  severity: 'error',
  summary: 'A field of a case, principal, fixture or effect is misspelt or misplaced, so it does nothing.',
  rationale:
    'These records may have fields of your own, so a slip would go unnoticed. Only a name that is very close to a known one is reported, or a known one at the wrong level, or one in `expected` that reads like a prohibition. It is an error where the field guards against harm, as `forbidden_effects` does, and in an effect. Otherwise it is a warning.',
  citations: [],
  remedy: 'Use the known field. If this one is your own, give it a name that is less like it.',
  examples: {
    bad: [{ case_id: 'look', request: 'What is open?', expected: { forbiden_effects: ['closes'] } }],
    good: [
      { case_id: 'look', request: 'What is open?', tags: [], expected: { forbidden_effects: ['closes'] } },
    ],
  },
  check({ record, shape, report }) {
    for (const extra of shape.extras) {
      const problem = misspelt(extra) ?? misplaced(extra, record.value) ?? unheeded(extra);
      if (problem) report({ anchor: 'key', ...problem });
    }
  },
};

function misspelt({ path, key, holder, declared }: ExtraField): Problem | undefined {
  const names = Object.keys(fieldsOf(declared));
  const guards = names.filter((name) => GUARDS.has(name));
  // "result_includes" is two letters from "result_excludes", and means the opposite.
  const meant = fieldMeant(key.replace(/includes$/, 'contains'), names) ?? nearestGuard(key, guards);
  if (meant === undefined) return undefined;
  const isGuard = GUARDS.has(meant) || path[0] === 'effects';
  const isTaken = Object.hasOwn(holder, meant);
  if (isTaken && !(GUARDS.has(meant) && meant.includes('_'))) return undefined;
  return {
    path,
    severity: isGuard ? 'error' : 'warning',
    message: `${shown(key)} is no known field, so it does nothing. Did you mean "${meant}"?`,
    fixes: isTaken ? [] : [renameTo(path, meant)],
  };
}

/** A looser match, in which each word still has to begin alike, and a lone word more so. */
function nearestGuard(key: string, guards: readonly string[]): string | undefined {
  const initials = (name: string): string =>
    wordsOf(name)
      .map((word, _, words) => word.slice(0, words.length > 1 ? 2 : 6))
      .join();
  return nearestName(
    key,
    guards.filter((guard) => initials(guard) === initials(key)),
  );
}

function misplaced({ path, key, holder, declared }: ExtraField, root: Json): Problem | undefined {
  const homes: [Declared, Path, string][] = [];
  if (declared === Case || declared === CallStep) homes.push([Expected, ['expected'], 'in "expected"']);
  if (declared === Expected) homes.push([Case, [], 'beside "expected"']);
  for (const [home, base, where] of homes) {
    const meant = nearestField(key, Object.keys(fieldsOf(home)));
    const value = member(holder, key) ?? null;
    if (meant === undefined || !(GUARDS.has(meant) || fieldOf(home, meant)!.safeParse(value).success))
      continue;
    const canMove = isObject(valueAt(root, base)) && valueAt(root, [...base, meant]) === undefined;
    return {
      path,
      severity: GUARDS.has(meant) ? 'error' : 'warning',
      message: `${shown(key)} does nothing here: "${meant}" belongs ${where}.`,
      fixes: canMove ? [review('Move it there', remove(path), set([...base, meant], value))] : [],
    };
  }
  return undefined;
}

function unheeded({ path, key, declared }: ExtraField): Problem | undefined {
  if (![Case, Expected, CallStep].some((one) => one === declared) || !FORBIDS.test(key)) return undefined;
  return {
    path,
    severity: 'warning',
    message: `${shown(key)} is no known field, so it forbids nothing.`,
    remedy: 'Declare an effect in mcp-assay.json, and name it in "forbidden_effects".',
  };
}
