import { member } from '../../formats/json.ts';
import { nearestName } from '../../formats/suggest.ts';
import type { Fix } from '../rule.ts';
import { renameTo, replaceWith } from '../schema/fixes.ts';
import { nearestField } from '../schema/slips.ts';
import { Part, type Known, type Mention, type NameKind, type UserRecord } from './record.ts';

/** Where mcp-assay.json declares each kind of name. */
export const SECTIONS = {
  principal: 'principals',
  fixture: 'fixtures',
  effect: 'effects',
  surface: 'surfaces',
} as const;

export function sectionOf(kind: NameKind): (typeof SECTIONS)[keyof typeof SECTIONS] | undefined {
  return kind in SECTIONS ? SECTIONS[kind as keyof typeof SECTIONS] : undefined;
}

/** The names that can stand for a kind, or undefined if there is no way to know. */
export function namesOf(kind: NameKind, known: Known, record: UserRecord): string[] | undefined {
  const own = (section: string): string[] =>
    new Part(member(record.value, section)).members.map(({ key }) => key);
  if (kind === 'tool') return known.routes && [...known.routes.byName.keys()];
  if (kind === 'rule') return known.rules?.map(({ id }) => id);
  if (kind === 'case' || kind === 'category') return known.cases && [...known.cases[kind]];
  if (kind === 'sandbox') return own('sandboxes');
  if (record.kind === 'config') return own(SECTIONS[kind]);
  return known.config && Object.keys(known.config[SECTIONS[kind]] ?? {});
}

/** The "did you mean" of a message, with its leading space, and its patch. */
export function suggestion(
  { name, path, anchor, mayBeAbsent }: Omit<Mention, 'kind'>,
  names: Iterable<string>,
): { hint: string; fixes: Fix[]; meant?: string } {
  const all = [...names];
  const meant = nearestField(name, all) ?? (mayBeAbsent ? undefined : nearestName(name, all));
  if (meant === undefined) return { hint: '', fixes: [] };
  return {
    meant,
    hint: ` Did you mean ${JSON.stringify(meant)}?`,
    fixes: anchor ? [renameTo(path, meant)] : replaceWith(path, meant),
  };
}
