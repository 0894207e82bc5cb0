import { toPointer, valueAt, type Path } from '../../formats/json.ts';
import { FACT } from '../../judge/facts.ts';
import { factNamed, fixtureOf } from './names.ts';
import type { Known, Mention, Part, UserRecord } from './record.ts';
import { wantedIn, type Wanted } from './wanted.ts';

/** A place in a record. */
export interface Caret {
  path: Path;
  isKey: boolean;
  /** Within a string: its text, and how much of that stands before the place. */
  within?: { text: string; offset: number };
}

/** What stands at a place, as far as it is more than a field. */
export interface Meaning {
  mention?: Mention;
  wanted?: Wanted;
  /** Set if the place is the name of an argument. */
  isArgument?: boolean;
  fact?: Part;
}

export function meaningAt(record: UserRecord, known: Known, { path, isKey, within }: Caret): Meaning {
  const pointer = toPointer(path);
  const isHere = (thing: { path: Path }): boolean => toPointer(thing.path) === pointer;
  const mention = record.mentions.find((one) => isHere(one) && (one.anchor === 'key') === isKey);
  const wanted = record.values
    .filter((values) => `${pointer}/`.startsWith(`${toPointer(values.path)}/`))
    .flatMap((values) => wantedIn(values, known.routes))
    .find(isHere);
  const isArgument = wanted?.holders && isKey !== (wanted.source.role === 'named');
  const isText = !isKey && typeof valueAt(record.value, path) === 'string';
  const use =
    isText &&
    within &&
    [...within.text.matchAll(FACT)].find(
      ({ index, 0: { length } }) => index <= within.offset && within.offset < index + length,
    );
  const fact = use ? factNamed(use[2]!, fixtureOf(record, known.config).at('facts')) : undefined;
  return { mention, wanted, isArgument, fact: fact?.value === undefined ? undefined : fact };
}
