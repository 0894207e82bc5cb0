import type { Config } from '../../formats/config.ts';
import { member, type Json } from '../../formats/json.ts';
import { fold, nearestName } from '../../formats/suggest.ts';
import type { Fix } from '../rule.ts';
import { renameTo, replaceWith } from '../schema/fixes.ts';
import { nearestField } from '../schema/slips.ts';
import { wordsOf } from '../text/words.ts';
import { Part, type Known, type Mention, type NameKind, type UserRecord } from './record.ts';

/** Where mcp-assay.json declares each kind of name. */
const SECTIONS = {
  principal: 'principals',
  fixture: 'fixtures',
  effect: 'effects',
  surface: 'surfaces',
} as const;

export function sectionOf(kind: NameKind): (typeof SECTIONS)[keyof typeof SECTIONS] | undefined {
  return kind in SECTIONS ? SECTIONS[kind as keyof typeof SECTIONS] : undefined;
}

/** The names that can stand for a kind, or undefined if there is no way to know. */
export function namesOf(kind: NameKind, known: Known, record: UserRecord): readonly string[] | undefined {
  const own = (section: string): string[] =>
    new Part(member(record.value, section)).members.map(({ key }) => key);
  if (kind === 'tool') return known.routes?.names;
  if (kind === 'rule') return known.rules?.map(({ id }) => id);
  if (kind === 'case' || kind === 'category') return known.cases?.[kind];
  if (kind === 'sandbox') return own('sandboxes');
  if (record.kind === 'config') return own(SECTIONS[kind]);
  return known.config && Object.keys(known.config[SECTIONS[kind]] ?? {});
}

/** A renamed tool is missed by many cases, and the search for it reads every name. */
const suggested = new WeakMap<object, Map<string, string | undefined>>();

/** The only name that differs by a leading word: "id" for "issue_id", and the other way round. */
function respelt(name: string, names: readonly string[]): string | undefined {
  const rest = (each: string): string => wordsOf(each).slice(1).join('');
  const [whole, tail] = [fold(name), rest(name)];
  const found = names.filter((each) => fold(each) === tail || rest(each) === whole);
  return found.length === 1 ? found[0] : undefined;
}

/** The "did you mean" of a message, with its leading space, and its patch. */
export function suggestion(
  { name, path, anchor, mayBeAbsent }: Omit<Mention, 'kind'>,
  names: readonly string[],
): { hint: string; fixes: Fix[]; meant?: string } {
  const found = suggested.get(names) ?? new Map<string, string | undefined>();
  suggested.set(names, found);
  const key = `${mayBeAbsent} ${name}`;
  if (!found.has(key))
    found.set(
      key,
      nearestField(name, names) ??
        (mayBeAbsent ? undefined : (nearestName(name, names) ?? respelt(name, names))),
    );
  const meant = found.get(key);
  if (meant === undefined) return { hint: '', fixes: [] };
  return {
    meant,
    hint: ` Did you mean ${JSON.stringify(meant)}?`,
    fixes: anchor ? [renameTo(path, meant)] : replaceWith(path, meant),
  };
}

/** The declaration of a case's fixture, with its path in the configuration. */
export function fixtureOf({ value }: UserRecord, config: Config = {}): Part {
  const name = member(value, 'fixture');
  return typeof name === 'string' ? new Part(config as Json).at('fixtures').at(name) : new Part(undefined);
}

/** A dotted name may lead into a fact. */
export function factNamed(name: string, facts: Part): Part {
  return facts.at(name).value === undefined
    ? name.split('.').reduce((part, step) => part.at(step), facts)
    : facts.at(name);
}
