// Carries what has been typed in the source since a check into that check's catalog.
import escapeRegExp from 'escape-string-regexp';
import type { Catalog } from '../../formats/catalog.ts';
import { isObject, member, toPath, type Json } from '../../formats/json.ts';
import type { SourceRecord, WrittenText } from '../../formats/source-record.ts';
import { dedent } from './literals.ts';
import { shapesOf } from './shapes.ts';
import { itemOf, type SourceMap } from './source-map.ts';
import type { Spot } from './spot.ts';
import { isHole, type Wording } from './wording.ts';
import { HINTS } from '../../formats/names.ts';

interface Fold {
  /** New values by pointer; undefined removes one. */
  changes: Map<string, Json | undefined>;
  /** Values that cannot be read as the source now stands, so that nothing is said of them. */
  unknown: Set<string>;
}

/** Visits the texts that the source may give, whether or not they were served. */
function eachText(
  map: SourceMap,
  visit: (pointer: string, served: Json | undefined, spot: Spot | undefined, owner: Spot) => void,
): void {
  map.survey((pointer, served, spot) => {
    if (!spot) return;
    if (pointer === '/instructions') return visit(pointer, served, spot, spot);
    if (!isObject(served) || spot.found.isImplied || spot.role === 'properties') return;
    if (spot.role === 'value' && !/\/arguments\/\d+$/.test(pointer)) return;
    for (const key of spot.declaration ? ['name', 'title', 'description'] : ['description']) {
      if (!isObject(member(served, key)))
        visit(`${pointer}/${key}`, member(served, key), spot.child(key), spot);
    }
  });
}

function written(spot: Spot | undefined, owner: Spot): WrittenText {
  const { bareName } = owner.declaration ?? {};
  const wording: Wording =
    spot && !spot.found.value && bareName ? [{ value: bareName }] : (spot?.wording ?? []);
  const text: WrittenText = [];
  for (const piece of wording) {
    if (isHole(piece)) text.push({ hole: piece.hole });
    else if (typeof text.at(-1) === 'string') text.push(`${text.pop() as string}${piece.value}`);
    else text.push(piece.value);
  }
  return text;
}

const asServed = (served: Json | undefined): WrittenText => (typeof served === 'string' ? [served] : []);
const isSame = (a: WrittenText, b: WrittenText): boolean => JSON.stringify(a) === JSON.stringify(b);

/** What the source says at the time of a check, wherever that is not just what was served. */
export function recordSource(map: SourceMap): Pick<SourceRecord, 'homes' | 'texts' | 'shapes'> {
  const [homes, texts]: [SourceRecord['homes'], SourceRecord['texts']] = [{}, {}];
  eachText(map, (pointer, served, spot, owner) => {
    const { source } = (owner.declaration?.site ?? owner.found.label).module;
    if (source.generated) return;
    if (owner.declaration || spot === owner) homes[itemOf(pointer)] = source.file;
    if (!isSame(written(spot, owner), asServed(served))) texts[pointer] = written(spot, owner);
  });
  return { homes, texts, shapes: shapesOf(map) };
}

export function foldSource(map: SourceMap, texts: SourceRecord['texts']): Fold {
  const fold: Fold = { changes: new Map(), unknown: new Set() };
  eachText(map, (pointer, served, spot, owner) => {
    const [then, now] = [texts[pointer] ?? asServed(served), written(spot, owner)];
    if (isSame(then, now)) return;
    const isDamaged = owner.parts.some(({ node }) => 'damaged' in node && node.damaged);
    const text =
      now.length > 0 ? servedAs(now, then, typeof served === 'string' ? served : undefined) : undefined;
    if (isDamaged || (now.length > 0 && text === undefined)) fold.unknown.add(pointer);
    else fold.changes.set(pointer, text);
  });
  map.survey((pointer, served, spot) => {
    const node = pointer.endsWith('/default') ? spot?.node : undefined;
    const isLiteral = node?.kind === 'atom' || node?.kind === 'text';
    if (isLiteral && typeof node.value === typeof served && node.value !== served)
      fold.changes.set(pointer, node.value);
  });
  for (const [pointer, item] of map.items) {
    for (const hint of pointer.startsWith('/tools/') ? HINTS : []) {
      const { node, served } = item.child('annotations')?.child(hint) ?? {};
      if (node?.kind === 'atom' && typeof node.value === 'boolean' && node.value !== served) {
        fold.changes.set(`${pointer}/annotations/${hint}`, node.value);
      }
    }
  }
  return fold;
}

/** What would be served for `now`, going by what became of `then`: its holes, its wrapping, its indentation. */
function servedAs(now: WrittenText, then: WrittenText, served: string | undefined): string | undefined {
  const filled = served === undefined ? undefined : fillings(then, served);
  const parts = now.map((part) => (typeof part === 'string' ? part : filled?.holes.get(part.hole)));
  if (parts.includes(undefined)) return undefined;
  const text = parts.join('');
  return (filled?.before ?? '') + (filled?.isExact ? text : dedent(text)) + (filled?.after ?? '');
}

function fillings(
  then: WrittenText,
  served: string,
): { holes: Map<string, string>; before: string; after: string; isExact: boolean } | undefined {
  const holes = new Map<string, string>();
  let [position, before, isExact] = [0, '', true];
  let open: string | undefined;
  for (const part of then) {
    if (typeof part !== 'string') {
      // Of two holes that touch, neither is known.
      if (open !== undefined) return undefined;
      open = part.hole;
      continue;
    }
    if (part === '') continue;
    const span = findLoosely(served, part, position);
    if (!span) return undefined;
    if (open === undefined) before = served.slice(0, span.start);
    else holes.set(open, served.slice(position, span.start));
    isExact &&= span.isExact;
    [position, open] = [span.end, undefined];
  }
  if (open !== undefined) holes.set(open, served.slice(position));
  return {
    holes,
    before,
    after: open === undefined && then.length > 0 ? served.slice(position) : '',
    isExact,
  };
}

/** Finds the text as it is, or else with other white space. */
function findLoosely(
  served: string,
  text: string,
  from: number,
): { start: number; end: number; isExact: boolean } | undefined {
  const exact = served.indexOf(text, from);
  if (exact >= 0) return { start: exact, end: exact + text.length, isExact: true };
  const words = text.trim().split(/\s+/).map(escapeRegExp);
  const match = new RegExp(words.join('\\s+')).exec(served.slice(from));
  return match
    ? { start: from + match.index, end: from + match.index + match[0].length, isExact: false }
    : undefined;
}

/** Applies folds to one catalog. An item with the same changes as last time is the same object. */
export class FoldedCatalog {
  private readonly items = new Map<string, { key: string; item: Json | undefined }>();

  private changes: Fold['changes'] = new Map();

  constructor(private readonly catalog: Catalog) {}

  /** The changes to `unaffected` items are kept from earlier folds. */
  with(fold: Fold, unaffected: ReadonlySet<string>): Catalog {
    const kept = [...this.changes].filter(([pointer]) => unaffected.has(itemOf(pointer)));
    const changes = (this.changes = new Map([...kept, ...fold.changes]));
    if (changes.size === 0) return this.catalog;
    const byItem = new Map<string, [string[], Json | undefined][]>();
    for (const [pointer, value] of changes) {
      const path = toPath(pointer);
      const item = itemOf(pointer);
      byItem.set(item, [...(byItem.get(item) ?? []), [path.slice(2), value]]);
    }
    const folded: Record<string, Json | undefined> = { ...(this.catalog as Record<string, Json>) };
    for (const [pointer, own] of byItem) {
      const [list, index] = toPath(pointer) as [string, string?];
      const key = JSON.stringify(own);
      const served = index === undefined ? folded[list] : member(folded[list], index);
      if (this.items.get(pointer)?.key !== key) {
        this.items.set(pointer, {
          key,
          item: own.reduce((item, [path, value]) => withValue(item, path, value), served),
        });
      }
      folded[list] = withValue(
        folded[list],
        index === undefined ? [] : [index],
        this.items.get(pointer)!.item,
      );
    }
    return folded as Catalog;
  }
}

function withValue(
  root: Json | undefined,
  [step, ...rest]: string[],
  value: Json | undefined,
): Json | undefined {
  if (step === undefined) return value;
  const inner = withValue(member(root, step), rest, value);
  if (Array.isArray(root)) return root.with(Number(step), inner ?? null);
  const copy = { ...(isObject(root) ? root : {}), [step]: inner };
  if (inner === undefined) delete copy[step];
  return copy;
}
