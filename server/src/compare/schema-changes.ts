import type { ContractChange, Impact } from '../formats/diff.ts';
import { isObject, type Json } from '../formats/json.ts';
import { listOf } from '../formats/words.ts';
import { choicesInWords, shown, typesInWords } from '../lint/schema/wording.ts';
import type { Gap, Place } from './schema/gap.ts';
import { gapsBetween } from './schema/inclusion.ts';
import { Likeness } from './schema/likeness.ts';

type Side = 'input' | 'output';
type Direction = 'narrowed' | 'widened';

const SHOWN_VALUES = 6;

/** A caller is broken by an input that is narrowed, and by an output that is widened. */
export function schemaChanges(side: Side, before: Json, after: Json): ContractChange[] {
  if (JSON.stringify(before) === JSON.stringify(after)) return [];
  const likeness = new Likeness([before, after]);
  const gaps = {
    narrowed: gapsBetween(before, after, likeness),
    widened: gapsBetween(after, before, likeness),
  };
  const directions: Direction[] = side === 'input' ? ['narrowed', 'widened'] : ['widened', 'narrowed'];
  const told = new Set<string>();
  return directions.flatMap((direction, index) => {
    const isHarmful = index === 0;
    const changes: ContractChange[] = [];
    const toldBefore = new Set(told);
    for (const group of grouped(gaps[direction])) {
      const [gap] = group;
      const path = pathOf(gap.place);
      const subject = JSON.stringify([path, gap.kind === 'keyword' ? gap.keyword : isAboutMember(gap)]);
      const isTold = toldBefore.has(subject) && (gap.kind === 'keyword' || isAboutMember(gap));
      if (isTold || (!isHarmful && gap.kind === 'unknown' && toldBefore.has(subject))) continue;
      told.add(subject);
      changes.push({
        ...classify(gap, side, direction, isHarmful),
        side,
        path: path || undefined,
        message: inWords(group, side, direction),
      });
    }
    return changes;
  });
}

function isAboutMember({ kind }: Gap): boolean {
  return kind === 'required' || kind === 'inner-member' || kind === 'outer-member';
}

/** The values or types lost at one place make one change, as do a member's coming and its being required. */
function grouped(gaps: Gap[]): [Gap, ...Gap[]][] {
  const groups = new Map<string, [Gap, ...Gap[]]>();
  for (const gap of gaps) {
    const what = isAboutMember(gap)
      ? 'member'
      : gap.kind === 'value' || gap.kind === 'type'
        ? [gap.kind, gap.refuses]
        : gap;
    const key = JSON.stringify([gap.place, what]);
    const group = groups.get(key);
    if (!group) groups.set(key, [gap]);
    else if (gap.kind === 'required' && gap.refuses === 'yes') group.unshift(gap);
    else group.push(gap);
  }
  return [...groups.values()];
}

function classify(
  gap: Gap,
  side: Side,
  direction: Direction,
  isHarmful: boolean,
): Pick<ContractChange, 'change' | 'severity'> {
  const noun = side === 'input' ? 'parameter' : 'field';
  const harm: Impact = !isHarmful ? 'compatible' : gap.refuses === 'maybe' ? 'review' : 'breaking';
  if (gap.kind === 'keyword' && gap.keyword === 'default')
    return { change: 'default-changed', severity: 'review' };
  if (gap.kind === 'required')
    return { change: `${noun}-${direction === 'narrowed' ? 'required' : 'optional'}`, severity: harm };
  if (gap.kind === 'unknown') return { change: `${side}-changed`, severity: harm };
  if (!isAboutMember(gap)) return { change: `${side}-${direction}`, severity: harm };
  if (isAdded(gap, direction))
    return {
      change: `${noun}-added`,
      severity: isHarmful && gap.refuses !== 'no' ? 'additive' : 'compatible',
    };
  // An optional field that can no longer come breaks no caller's parsing, but perhaps its purpose.
  return {
    change: `${noun}-removed`,
    severity: isHarmful ? harm : side === 'output' ? 'review' : 'breaking',
  };
}

function isAdded({ kind }: Gap, direction: Direction): boolean {
  return kind === (direction === 'narrowed' ? 'outer-member' : 'inner-member');
}

function inWords(group: [Gap, ...Gap[]], side: Side, direction: Direction): string {
  const [gap] = group;
  const isNarrowed = direction === 'narrowed';
  const verb =
    side === 'input'
      ? isNarrowed
        ? 'No longer accepts'
        : 'Now accepts'
      : isNarrowed
        ? 'Is no longer'
        : 'May now be';
  const maybe = gap.refuses === 'maybe' ? ', unless another keyword covers that' : '';
  const comesOrGoes = group.find(({ kind }) => kind.endsWith('-member'));
  switch (gap.kind) {
    case 'type': {
      const types = new Set(group.flatMap((each) => (each.kind === 'type' ? each.type : [])));
      return `${verb} ${typesInWords([...types])}${maybe}.`;
    }
    case 'value': {
      const values = new Set(group.flatMap((each) => (each.kind === 'value' ? shown(each.value) : [])));
      return `${verb} ${listOf([...values], SHOWN_VALUES)}${maybe}.`;
    }
    case 'listed':
      return `Is ${isNarrowed ? 'now' : 'no longer'} limited to ${choicesInWords(gap.values)}.`;
    case 'alternative':
      return isNarrowed ? 'One of its alternatives is gone.' : 'Has a new alternative.';
    case 'closed':
      return `${typeof gap.place.at(-1) === 'object' ? 'Undeclared entries are' : 'Is'} ${isNarrowed ? 'no longer' : 'now'} allowed.`;
    case 'required':
      if (comesOrGoes) return isAdded(comesOrGoes, direction) ? 'Is new, and required.' : 'Is removed.';
      return `Is ${isNarrowed ? 'now' : 'no longer'} required${gap.refuses === 'maybe' ? ', in some alternatives' : ''}.`;
    case 'inner-member':
    case 'outer-member':
      return isAdded(gap, direction) ? 'Is new.' : 'Is removed.';
    case 'keyword': {
      const [from, to] = isNarrowed ? [gap.inner, gap.outer] : [gap.outer, gap.inner];
      return `${gap.keyword}: ${limitInWords(from)} → ${limitInWords(to)}.`;
    }
    case 'unknown':
      return gap.keyword
        ? `"${gap.keyword}" differs, with an effect that was not worked out.`
        : 'Differs, and is too intricate to compare.';
  }
}

function limitInWords(value: Json | undefined): string {
  if (isObject(value) && typeof value.exclusive === 'number') return `${value.exclusive}, exclusive`;
  return value === undefined ? 'none' : shown(value);
}

function pathOf(place: Place): string {
  const steps = place.map((step) => {
    if (typeof step === 'object') return { item: '[]', member: '.*', name: '.(name)' }[step.any];
    return typeof step === 'number' ? `[${step}]` : `.${step}`;
  });
  return steps.join('').replace(/^\./, '');
}
