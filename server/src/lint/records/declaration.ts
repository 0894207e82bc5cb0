// Reads the zod declarations of formats/, so that checks, completion and hover need no second list of fields.
import type * as z from 'zod';
import { isObject, member, type Json, type Path } from '../../formats/json.ts';
import { nearestField } from '../schema/slips.ts';
import { typeOfValue } from '../schema/types.ts';

export type Declared = z.ZodType;

/** The declaration without its "may be left out" and "may be null". */
export function core(declared: Declared): Declared {
  const isWrapped = declared.type === 'optional' || declared.type === 'nullable';
  return isWrapped ? core((declared as z.ZodOptional<Declared>).unwrap()) : declared;
}

export function isOptional(declared: Declared): boolean {
  return declared.type === 'optional';
}

export function descriptionOf(declared: Declared): string | undefined {
  if (declared.description !== undefined || core(declared) === declared) return declared.description;
  return descriptionOf((declared as z.ZodOptional<Declared>).unwrap());
}

/** Empty for anything but an object. */
export function fieldsOf(declared: Declared): Record<string, Declared> {
  return declared.type === 'object' ? (declared as z.ZodObject<Record<string, Declared>>).shape : {};
}

export function fieldOf(declared: Declared, key: string): Declared | undefined {
  const fields = fieldsOf(declared);
  return Object.hasOwn(fields, key) ? fields[key] : undefined;
}

export function isStrict(declared: Declared): boolean {
  return ((declared as z.ZodObject).def.catchall as Declared | undefined)?.type === 'never';
}

export function optionsOf(declared: Declared): readonly Declared[] {
  return declared.type === 'union' ? (declared as z.ZodUnion<Declared[]>).options : [declared];
}

/** The key whose value tells the options of a union apart. */
export function discriminatorOf(declared: Declared): string | undefined {
  return (declared.def as { discriminator?: string }).discriminator;
}

/** The fixed values that a declaration offers. */
export function choicesOf(declared: Declared): Json[] {
  return optionsOf(core(declared)).flatMap((option) => {
    if (option.type === 'enum') return (option as z.ZodEnum).options;
    return option.type === 'literal' ? ([...(option as z.ZodLiteral).values] as Json[]) : [];
  });
}

/** As JSON Schema names it, with no "integer". */
export function typeOfDeclared(declared: Declared): string {
  const [choice] = choicesOf(declared);
  if (choice !== undefined) return typeof choice;
  return declared.type === 'record' ? 'object' : declared.type;
}

export function typeOfJson(value: Json): string {
  return typeOfValue(value).replace('integer', 'number');
}

/** The one option of a union that a value is meant as: by its type, then by the keys that it has. */
export function optionFor(declared: Declared, value: Json | undefined): Declared | undefined {
  if (declared.type !== 'union') return declared;
  const options = optionsOf(declared).filter(
    (option) => typeOfDeclared(option) === typeOfJson(value ?? null),
  );
  if (!isObject(value)) return options[0];
  const key = discriminatorOf(declared);
  if (key) return options.find((option) => choicesOf(fieldOf(option, key)!).includes(member(value, key)!));
  const needs = (option: Declared): string[] =>
    Object.keys(fieldsOf(option)).filter((name) => !isOptional(fieldOf(option, name)!));
  return (
    options.find((option) => needs(option).every((name) => Object.hasOwn(value, name))) ??
    options.find((option) => Object.keys(value).some((name) => nearestField(name, needs(option)))) ??
    options[0]
  );
}

/** What is declared for a member or an item. */
export function partOf(declared: Declared, step: string | number): Declared | undefined {
  if (declared.type === 'array') return (declared as z.ZodArray<Declared>).element;
  if (declared.type === 'record') return (declared as z.ZodRecord<z.ZodString, Declared>).valueType;
  return fieldOf(declared, String(step));
}

/** What is declared at a path. Several, where the value does not yet show which option it is. */
export function declaredAt(declared: Declared, value: Json | undefined, [step, ...rest]: Path): Declared[] {
  if (step === undefined) return [declared];
  return candidatesFor(declared, value).flatMap((option) => {
    const part = partOf(option, step);
    return part ? declaredAt(part, member(value, step), rest) : [];
  });
}

export function candidatesFor(declared: Declared, value: Json | undefined): readonly Declared[] {
  const chosen = optionFor(core(declared), value);
  const isSettled = chosen && (discriminatorOf(core(declared)) || chosen.safeParse(value).success);
  return isSettled ? [chosen] : optionsOf(core(declared));
}
