import type { Json, Path } from '../../formats/json.ts';
import { Matcher } from '../../formats/matcher.ts';
import { isMatcher } from '../../judge/match.ts';
import { Parameter } from './parameter.ts';
import { Part, type Values } from './record.ts';
import type { Routes } from './routes.ts';

export const MATCHER_KEYS: readonly string[] = Object.keys(Matcher.shape);

const ANYTHING = new Parameter(undefined);

/** One value or matcher within a record's values. */
export interface Wanted {
  source: Values;
  path: Path;
  value: Json;
  /** The innermost argument that it is, or is part of. */
  name?: string;
  /** What it is held against: one for each tool that has such an argument. None if that is unknown. */
  schemas: Parameter[];
  /** If it is a member: the schemas of the object that holds it. */
  holders?: Parameter[];
  matcher?: Matcher;
  /** It is only a part of the real value, or what that must not be. */
  partial?: boolean;
}

/** What it stands for is known only in a trial. */
export function hasVariable(value: Json | undefined): boolean {
  return typeof value === 'string' && value.includes('${');
}

function inputsOf({ role, tools, loose }: Values, routes?: Routes): Parameter[] {
  if (!routes || role === 'result') return [];
  if (tools.some((tool) => routes.get(tool).length === 0)) return [];
  const found =
    tools.length > 0 ? tools.flatMap((tool) => routes.get(tool)) : [...routes.byName.values()].flat();
  return found.flatMap((route) => (loose ? routes.inputsAround(route) : route.input));
}

/** The values and all their parts, parents first. */
export function wantedIn(source: Values, routes?: Routes): Wanted[] {
  const all: Wanted[] = [];
  const visitMember = (
    holder: Wanted,
    name: string,
    { value = null, path }: Part,
    isPlain: boolean,
  ): void => {
    const holders = holder.schemas.filter((schema) => schema.admits('object'));
    const schemas = holders.flatMap((one) => one.properties.get(name) ?? (one.isOpen ? ANYTHING : []));
    visit({ source, path, value, name, schemas, holders, partial: holder.partial }, isPlain);
  };
  const visit = (wanted: Wanted, isPlain: boolean, isArguments = false): void => {
    const { value, schemas } = wanted;
    const part = new Part(value, wanted.path);
    const within = (inner: Part, more: Partial<Wanted> = {}, plain = isPlain): void => {
      if (inner.value === undefined) return;
      const { name, partial } = wanted;
      visit({ source, name, partial, schemas, path: inner.path, value: inner.value, ...more }, plain);
    };
    const items = (): Parameter[] =>
      schemas.map((schema) => (source.loose && !schema.admits('array') ? schema : schema.items));
    all.push(wanted);
    if (isPlain || isArguments || !isMatcher(value)) {
      for (const held of part.members) visitMember(wanted, held.key, held, isPlain);
      for (const item of part.items) within(item, { schemas: items() });
      return;
    }
    wanted.matcher = value;
    within(part.at('equals'), {}, true);
    within(part.at('not'), { partial: true });
    within(part.at('contains'), { schemas: items(), partial: schemas.some((one) => one.admits('string')) });
    for (const option of part.at('any_of').items) within(option);
  };
  const { path, value, role } = source;
  const root: Wanted = { source, path, value, schemas: inputsOf(source, routes) };
  if (role !== 'named') visit(root, role === 'sent', role !== 'result');
  else
    for (const name of new Part(value, path).strings)
      visitMember(root, name.text!, new Part(null, name.path), true);
  return all;
}
