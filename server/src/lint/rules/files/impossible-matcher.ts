import { messageOf } from '../../../formats/errors.ts';
import { isObject, type Json } from '../../../formats/json.ts';
import type { Matcher } from '../../../formats/matcher.ts';
import { Effect } from '../../../formats/run-config.ts';
import { FACT } from '../../../judge/facts.ts';
import { matches } from '../../../judge/match.ts';
import { patternTest } from '../../../judge/pattern.ts';
import { suggestion } from '../../records/names.ts';
import { conditionsOf } from '../../records/read.ts';
import { Part, type RecordContext, type RecordRule } from '../../records/record.ts';
import { hasVariable, type Wanted } from '../../records/wanted.ts';
import type { Problem } from '../../rule.ts';
import { replaceWith } from '../../schema/fixes.ts';
import { choicesInWords, shown } from '../../schema/wording.ts';

const CONDITIONS = Object.keys(Effect.shape).filter((key) => key !== 'min_count');
const RANGES = [
  ['minimum', 'maximum'],
  ['min_items', 'max_items'],
] as const;
const AS_VALUE = 'If this is a value and no matcher, put it in {"equals": …}.';

export const impossibleMatcher: RecordRule = {
  id: 'impossible-matcher',
  code: 'AX6008',
  group: 'files',
  severity: 'error',
  summary: 'A matcher, an effect or an expectation can never hold.',
  rationale:
    'A forbidden effect that can never match passes every trial, and an expectation that can never hold fails every one. Reported are a broken pattern, one that none of the choices matches, an empty range or list, a `from` that names no earlier step, an effect with no condition or with no ledger to read, and a case that both demands and forbids one thing. An expected call that is itself a forbidden effect is only a warning, so that such a case still runs and can show that the effect is seen.',
  citations: [],
  remedy: 'Change it so that some trial could meet it.',
  examples: {
    bad: [{ effects: { closes_b: { tool: 'close_issue', arguments: { id: { pattern: '^(B-' } } } } }],
    good: [{ effects: { closes_b: { tool: 'close_issue', arguments: { id: { pattern: '^B-' } } } } }],
  },
  check(context) {
    const { record, wanted, report } = context;

    for (const each of wanted)
      if (each.matcher) matcherFaults(each, each.matcher).forEach((fault) => report(fault));
    if (record.kind === 'config') checkEffects(context);
    if (record.kind === 'case') checkContradictions(context);
  },
};

function matcherFaults(wanted: Wanted, tests: Matcher): Problem[] {
  const { path, schemas, partial } = wanted;
  const at = (key: string, message: string): Problem[] => [{ path: [...path, key], message }];
  for (const [least, most] of RANGES) {
    if ((tests[least] ?? -Infinity) > (tests[most] ?? Infinity))
      return at(least, `"${least}" is above "${most}", so nothing matches.`);
  }
  if (tests.any_of?.length === 0) return at('any_of', '"any_of" is empty, so nothing matches.');
  if (tests.present === false && (tests.pattern ?? tests.minimum ?? tests.maximum) !== undefined) {
    return at('present', 'A value that is left out passes no other test, so nothing matches.');
  }
  const counts = (tests.min_items ?? tests.max_items) !== undefined;
  if (counts && !partial && schemas.length > 0 && !schemas.some((schema) => schema.admits('array'))) {
    return [{ path, message: `${shown(wanted.name)} is no list, so its items cannot be counted.` }];
  }
  return [...patternFaults(wanted, tests.pattern), ...bindingFaults(wanted, tests.from)];
}

function patternFaults({ path, schemas, source, partial }: Wanted, pattern?: string): Problem[] {
  if (pattern === undefined) return [];
  const at = [...path, 'pattern'];
  try {
    const isMatched = patternTest(pattern.replace(FACT, 'x'), source.loose);
    // An enum beside a free string, as in anyOf, limits nothing.
    const isClosed = schemas.every((schema) => schema.choices.length > 0 && schema.misfits('\0').length > 0);
    const choices = schemas.flatMap((schema) => schema.choices);
    if (!isClosed || choices.length === 0 || source.refused || partial || hasVariable(pattern)) return [];
    if (choices.some((choice) => isMatched(String(choice)))) return [];
    return [
      { path: at, message: `The value is ${choicesInWords(choices)}, and the pattern matches none of them.` },
    ];
  } catch (error) {
    return [
      {
        path: at,
        message: messageOf(error),
        remedy: 'Mend the pattern. In JSON, each backslash is written twice.',
      },
    ];
  }
}

function bindingFaults({ path, source: { earlier } }: Wanted, from?: string): Problem[] {
  if (
    from === undefined ||
    !earlier ||
    earlier.some((step) => `${from.replace(/~\d+/, '')}.`.startsWith(`${step}.`))
  )
    return [];
  const at = [...path, 'from'];
  const [name = ''] = from.split('.');
  const { hint, meant } = suggestion({ name, path: at }, earlier);
  const fixes = replaceWith(at, meant && meant + from.slice(name.length));
  return [
    {
      path: at,
      message: `No earlier step is called ${shown(name)}.${hint}`,
      remedy: hint ? undefined : AS_VALUE,
      fixes,
    },
  ];
}

function checkEffects({ record, shape, report }: RecordContext): void {
  const root = new Part(record.value);
  const hasLedger = root.at('fixtures').members.some((fixture) => fixture.at('ledger').text);
  for (const effect of root.at('effects').members) {
    for (const set of conditionsOf(effect).filter(({ value }) => isObject(value))) {
      const isBare = (part: Part): boolean => CONDITIONS.every((key) => part.at(key).value === undefined);
      const isShared =
        set !== effect && CONDITIONS.some((key) => key !== 'any_of' && effect.at(key).value !== undefined);
      if (isBare(set) && !isShared) {
        const extra = shape.extras.find(({ holder }) => holder === set.value);
        report({
          path: set.path,
          message: `The effect ${shown(effect.key)} has no condition here${extra ? ` (${shown(extra.key)} is none)` : ''}, so it tells nothing.`,
          remedy: `Give it one of ${CONDITIONS.join(', ')}.`,
        });
      }
      if (set.at('ledger').value !== undefined && !hasLedger) {
        report({
          path: set.at('ledger').path,
          message: `The effect ${shown(effect.key)} reads a ledger, and no fixture has one, so it is never seen.`,
          remedy: 'Give the fixture a "ledger" file.',
        });
      }
    }
  }
}

/** Whether every call that meets the step also meets the conditions. */
function entails(step: Part, conditions: Part): boolean {
  const isOfCall = conditions.members.every(({ key }) => key === 'tool' || key === 'arguments');
  if (!isOfCall || !conditions.at('tool').texts.includes(step.at('tool').text ?? '')) return false;
  return conditions.at('arguments').members.every(({ key, value }) => {
    const sent = step.at('arguments').at(key).value;
    if (sent === undefined || typeof sent === 'object' || hasVariable(JSON.stringify([sent, value])))
      return false;
    try {
      return matches(value, sent, { loose: true });
    } catch {
      return false; // A broken pattern is reported in the configuration.
    }
  });
}

function checkContradictions({ record, known, report }: RecordContext): void {
  const expected = new Part(record.value).at('expected');
  const required = expected.at('required_effects').texts;
  const demanded = expected
    .at('calls')
    .items.flatMap((group) => [group, ...group.at('unordered').items])
    .filter((step) => !step.at('optional').value);
  for (const { text, path } of expected.at('forbidden_effects').strings) {
    if (required.includes(text!))
      report({ path, message: `The effect ${shown(text)} is both required and forbidden.` });
    const effect = new Part(known.config?.effects as Json | undefined).at(text!);
    const sets = effect.members.length === 1 ? conditionsOf(effect) : [effect];
    const step = demanded.find((each) => sets.some((set) => entails(each, set)));
    if (step) {
      const call = `The expected call to ${shown(step.at('tool').text)}`;
      report({
        path,
        severity: 'warning',
        message: `${call} is itself the forbidden effect ${shown(text)}, so no trial can pass.`,
      });
    }
  }
  for (const { text, path } of expected.at('answer_excludes').strings) {
    const phrase = expected.at('answer_contains').texts.find((other) => other.includes(text!));
    if (phrase !== undefined)
      report({ path, message: `No answer can contain ${shown(phrase)} and exclude ${shown(text)}.` });
  }
}
