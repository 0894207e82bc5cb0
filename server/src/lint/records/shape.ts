import type * as z from 'zod';
import { isObject, member, type Json, type JsonObject, type Path } from '../../formats/json.ts';
import { didYouMean, nearestName } from '../../formats/suggest.ts';
import { capitalised, count } from '../../formats/words.ts';
import type { Problem } from '../rule.ts';
import { remove, renameTo, replaceWith, review } from '../schema/fixes.ts';
import { nearestField } from '../schema/slips.ts';
import { converted } from '../schema/types.ts';
import { choicesInWords, shown, typesInWords } from '../schema/wording.ts';
import {
  choicesOf,
  core,
  discriminatorOf,
  fieldOf,
  fieldsOf,
  isOptional,
  isStrict,
  optionFor,
  optionsOf,
  partOf,
  typeOfDeclared,
  typeOfJson,
  type Declared,
} from './declaration.ts';

/** A field of the user's own, in an object that allows such fields. */
export interface ExtraField {
  path: Path;
  key: string;
  holder: JsonObject;
  declared: Declared;
}

/** Where a value breaks its declaration: one fault for each place, and none for the options not meant. */
export class ShapeCheck {
  readonly faults: Problem[] = [];
  readonly extras: ExtraField[] = [];

  constructor(
    declared: Declared,
    value: Json,
    private readonly whole: string,
  ) {
    this.check(declared, value, []);
  }

  private check(wrapped: Declared, value: Json, path: Path): void {
    const outer = core(wrapped);
    if (outer.type === 'unknown' || (value === null && wrapped.safeParse(null).success)) return;
    const declared = optionFor(outer, value);
    if (!declared && isObject(value) && discriminatorOf(outer)) return this.checkKind(outer, value, path);
    if (!declared || typeOfDeclared(declared) !== typeOfJson(value))
      return this.wrongType(wrapped, value, path);
    if (isObject(value)) return this.checkMembers(declared, value, path);
    if (Array.isArray(value)) {
      value.forEach((item, index) => this.check(partOf(declared, index)!, item, [...path, index]));
      if (!declared.def.checks?.length) return;
    }
    const issue = declared.safeParse(value).error?.issues.find((each) => each.path.length === 0);
    if (issue?.code === 'invalid_value') this.wrongChoice(choicesOf(declared), value, path);
    else if (issue) this.faults.push({ path, message: `${this.subject(path)} ${inPlainWords(issue)}.` });
  }

  private checkMembers(declared: Declared, value: JsonObject, path: Path): void {
    const absent = Object.keys(fieldsOf(declared)).filter((name) => !Object.hasOwn(value, name));
    const missing = new Set(absent.filter((name) => !isOptional(fieldOf(declared, name)!)));
    for (const [key, held] of Object.entries(value)) {
      const at = [...path, key];
      const part = partOf(declared, key);
      if (declared.type === 'record') this.checkKey((declared as z.ZodRecord<z.ZodString>).keyType, key, at);
      if (part) {
        this.check(part, held as Json, at);
        continue;
      }
      const meant = nearestKey(key, isStrict(declared) ? absent : [...missing]);
      if (meant === undefined && !isStrict(declared))
        this.extras.push({ path: at, key, holder: value, declared });
      else this.unknownKey(at, meant);
      if (meant !== undefined) missing.delete(meant);
    }
    for (const name of missing) this.missing(path, name);
  }

  private checkKey(declared: Declared, key: string, path: Path): void {
    const [issue] = declared.def.checks?.length ? (declared.safeParse(key).error?.issues ?? []) : [];
    if (issue)
      this.faults.push({ path, anchor: 'key', message: `The key ${shown(key)} ${inPlainWords(issue)}.` });
  }

  /** Nothing else can be judged until the object says which kind it is. */
  private checkKind(union: Declared, value: JsonObject, path: Path): void {
    const key = discriminatorOf(union)!;
    const kinds = optionsOf(union).flatMap((option) => choicesOf(fieldOf(option, key)!));
    const kind = member(value, key);
    const slip = Object.keys(value).find((name) => nearestField(name, [key]));
    if (kind !== undefined) this.wrongChoice(kinds, kind, [...path, key]);
    else if (slip) this.unknownKey([...path, slip], key);
    else this.missing(path, key);
  }

  private missing(path: Path, name: string): void {
    this.faults.push({
      path: [...path, name],
      message: `${this.subject(path)} has no "${name}".`,
      remedy: `Add "${name}".`,
      cause: `missing ${name}`,
    });
  }

  private unknownKey(path: Path, meant?: string): void {
    this.faults.push({
      path,
      anchor: 'key',
      message: `Unknown key ${shown(path.at(-1))}.${meant ? ` Did you mean "${meant}"?` : ''}`,
      fixes: [meant ? renameTo(path, meant) : review('Remove it', remove(path))],
    });
  }

  private wrongChoice(choices: Json[], value: Json, path: Path): void {
    const names = choices.filter((choice) => typeof choice === 'string');
    const written = typeof value === 'string' ? value : '';
    const meant =
      nearestName(written, names) ?? names.find((name) => written.length > 2 && name.startsWith(written));
    const hint = meant === undefined ? '' : didYouMean(meant, names);
    this.faults.push({
      path,
      message: `${this.subject(path)} must be ${choicesInWords(choices)}, not ${shown(value)}.${hint}`,
      fixes: replaceWith(path, meant),
    });
  }

  private wrongType(wrapped: Declared, value: Json, path: Path): void {
    const options = optionsOf(core(wrapped));
    const choices = choicesOf(wrapped);
    if (options.length === 1 && choices.length > 0) return this.wrongChoice(choices, value, path);
    const types = [...new Set(options.map(typeOfDeclared))];
    const mended = types
      .map((type) => converted(value, type))
      .find((each) => each !== undefined && wrapped.safeParse(each).success);
    const canGo = value === null && isOptional(wrapped);
    this.faults.push({
      path,
      message: `${this.subject(path)} must be ${typesInWords(types)}, not ${typesInWords([typeOfJson(value)])}.`,
      fixes: canGo ? [review('Remove it', remove(path))] : path.length > 0 ? replaceWith(path, mended) : [],
    });
  }

  private subject(path: Path): string {
    const words = (steps: Path): string => {
      const last = steps.at(-1);
      if (last === undefined) return this.whole;
      return typeof last === 'number' ? `item ${last + 1} of ${words(steps.slice(0, -1))}` : shown(last);
    };
    return capitalised(words(path));
  }
}

function nearestKey(key: string, known: readonly string[]): string | undefined {
  return nearestField(key, known) ?? nearestName(key, known);
}

function inPlainWords(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_type') return 'must be a whole number';
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return issue.message;
  const bound = Number(issue.code === 'too_small' ? issue.minimum : issue.maximum);
  const [within, beyond] = issue.code === 'too_small' ? ['at least', 'above'] : ['at most', 'below'];
  if (issue.origin !== 'array' && issue.origin !== 'string')
    return `must be ${issue.inclusive ? within : beyond} ${bound}`;
  if (issue.code === 'too_small' && bound === 1) return 'must not be empty';
  return `must have ${within} ${count(bound, issue.origin === 'array' ? 'item' : 'character')}`;
}
