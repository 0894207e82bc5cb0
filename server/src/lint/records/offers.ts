import { member, valueAt, type Json } from '../../formats/json.ts';
import { Matcher } from '../../formats/matcher.ts';
import { shown } from '../schema/wording.ts';
import { openingOf } from '../text/words.ts';
import { meaningAt, type Caret } from './caret.ts';
import {
  candidatesFor,
  choicesOf,
  core,
  declaredAt,
  descriptionOf,
  fieldsOf,
  optionsOf,
  type Declared,
} from './declaration.ts';
import { fixtureOf, namesOf } from './names.ts';
import { Part, type Known, type NameKind, type UserRecord } from './record.ts';
import { MATCHER_KEYS, type Wanted } from './wanted.ts';

export interface Offer {
  value: Json;
  detail?: string;
}

/** What can stand at a place. The record holds a stand-in there, so that it reads as it will when it is typed. */
export function offersAt(record: UserRecord, known: Known, caret: Caret): Offer[] {
  const { mention, wanted, isArgument } = meaningAt(record, known, caret);
  const holderPath = caret.path.slice(0, -1);
  const holder = new Part(valueAt(record.value, holderPath));
  const offers: Offer[] = [];
  const declared = declaredAt(record.declared, record.value, caret.isKey ? holderPath : caret.path);
  const types = declared.flatMap((one) => optionsOf(core(one))).map(({ type }) => type);

  if (mention && (caret.isKey || types.includes('string')))
    offers.push(...nameOffers(mention.kind, record, known));
  if (isArgument) offers.push(...argumentOffers(wanted!));
  if (caret.isKey) {
    offers.push(...declared.flatMap((one) => candidatesFor(one, holder.value)).flatMap(fieldOffers));
    if (wanted && mayBeMatcher(wanted, holder)) offers.push(...fieldOffers(Matcher));
  } else {
    for (const one of declared)
      offers.push(...choicesOf(one).map((value) => ({ value, detail: descriptionOf(one) })));
    const schemas = wanted && !isArgument ? wanted.schemas : [];
    offers.push(...schemas.flatMap(({ choices }) => choices.map((value) => ({ value }))));
    if ([...types, ...schemas.flatMap((schema) => schema.types)].includes('boolean'))
      offers.push({ value: true }, { value: false });
  }

  const taken = new Set<Json | undefined>(
    caret.isKey ? holder.members.map(({ key }) => key) : holder.items.map(({ value }) => value),
  );
  return offers.filter(({ value }) => !taken.has(value) && taken.add(value));
}

/** The facts that a case can use. */
export function factOffers(record: UserRecord, { config }: Known): Offer[] {
  return fixtureOf(record, config)
    .at('facts')
    .members.map(({ key, value }) => ({ value: key, detail: shown(value) }));
}

function nameOffers(kind: NameKind, record: UserRecord, known: Known): Offer[] {
  const detailOf = (name: string): string | undefined => {
    if (kind === 'rule') return known.rules?.find(({ id }) => id === name)?.summary;
    const description = kind === 'tool' && member(known.routes?.get(name)[0]?.tool, 'description');
    return typeof description === 'string' ? openingOf(description) : undefined;
  };
  return (namesOf(kind, known, record) ?? []).map((value) => ({ value, detail: detailOf(value) }));
}

function argumentOffers({ holders = [] }: Wanted): Offer[] {
  return holders.flatMap(({ properties }) =>
    [...properties].map(([value, { description, types }]) => ({
      value,
      detail: description ? openingOf(description) : types.join(' or '),
    })),
  );
}

function fieldOffers(declared: Declared): Offer[] {
  return Object.entries(fieldsOf(declared)).map(([value, field]) => ({
    value,
    detail: descriptionOf(field),
  }));
}

function mayBeMatcher({ source, path }: Wanted, holder: Part): boolean {
  const isArguments = source.role !== 'result' && path.length === source.path.length + 1;
  const others = holder.members.filter(({ key }) => key !== path.at(-1));
  return source.role !== 'sent' && !isArguments && others.every(({ key }) => MATCHER_KEYS.includes(key));
}
