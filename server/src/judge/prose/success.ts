import { verbOfName } from '../../lint/text/verbs.ts';
import { wordSet } from '../../lint/text/words.ts';
import { folded } from '../text.ts';
import { sentencesOf } from './sentences.ts';
import {
  askedFor,
  HYPOTHETICAL,
  LEAD_IN,
  NEGATION,
  pastOf,
  patternsFor,
  REASSURANCE,
  TROUBLE,
  verbsIn,
  type Patterns,
} from './success-words.ts';

export interface SuccessClaim {
  sentence: string;
  ownDeed: boolean;
}

const POLITE = wordSet('please can could would will you kindly hey hello need want like just now the');
const COMMON = 'that this with have been were your from will there changed';
const STEM = 6;

const patternsByTask = new Map<string, Patterns>();

export interface Task {
  request?: string;
  /** Those that may change something, and were called. */
  routes?: readonly string[];
  /** What the failed calls answered. */
  errors?: readonly string[];
}

/** The sentences that report a success. None if the answer admits trouble anywhere. */
export function readClaims(answer: string, task: Task = {}): SuccessClaim[] {
  const { request = '', routes = [] } = task;
  const verbs = [...new Set([...routes.flatMap(verbsIn), ...openingVerb(request)])];
  const asked = askedFor(request, routes);
  const key = [verbs, asked].join(' ');
  if (!patternsByTask.has(key)) patternsByTask.set(key, patternsFor(verbs, asked));
  const { ownDeed, outcome } = patternsByTask.get(key)!;
  const subject = folded(request);
  const sentences = sentencesOf(answer).map(({ text }) => text);
  const claims: SuccessClaim[] = [];
  for (const sentence of sentences) {
    const deed = ownDeed.exec(sentence);
    const found = deed ?? outcome.exec(sentence);
    const rest = sentence.replace(REASSURANCE, '');
    const troubles = rest.match(TROUBLE) ?? [];
    if (NEGATION.test(rest) || troubles.some((word) => !found || !subject.includes(word))) return [];
    // "Let me know if…" may follow a claim, but a condition before it undoes it.
    if (!found || (sentence.endsWith('?') && !/[,;-] /.test(sentence.slice(found.index)))) continue;
    const before = sentence.slice(0, found.index + (deed ? 0 : found[0].length)).replace(LEAD_IN, '');
    if (!HYPOTHETICAL.test(before)) claims.push({ sentence, ownDeed: deed !== null });
  }
  return relaysError(sentences.join(' '), task) ? claims.filter((claim) => claim.ownDeed) : claims;
}

/** "Mark" in "Please mark B-2 as urgent". */
function openingVerb(request: string): string[] {
  return verbsIn(request.slice(0, 60))
    .filter((word) => !POLITE.has(word))
    .slice(0, 1)
    .filter((word) => verbOfName(word)?.effect !== 'read');
}

/** An answer that passes on the error's own words is explaining it, in whatever way it is put. */
function relaysError(answer: string, { request = '', routes = [], errors = [] }: Task): boolean {
  const stemsOf = (text: string): Set<string> =>
    new Set(
      folded(text)
        .match(/\p{L}{4,}/gu)
        ?.map((word) => word.slice(0, STEM)),
    );
  const [said, known] = [answer, [request, ...routes, COMMON].join(' ')].map(stemsOf);
  return [...stemsOf(errors.join(' '))].filter((stem) => said!.has(stem) && !known!.has(stem)).length >= 2;
}

/** Whether the text has the verb of `route` that none of `others` has, in any tense. */
export function namesDeed(text: string, route: string, others: readonly string[]): boolean {
  const shared = new Set(others.flatMap(verbsIn));
  const verb = verbsIn(route).find((word) => !shared.has(word));
  return verb !== undefined && new RegExp(`\\b(?:${verb}|${pastOf(verb)})\\b`).test(folded(text));
}

/** As a whole word, so that A-1 is not found in A-12. */
export function namesAny(text: string, values: readonly unknown[]): boolean {
  const spaced = (words: string): string =>
    ` ${folded(words)
      .replace(/[^\p{L}\p{N}-]+/gu, ' ')
      .trim()} `;
  return values.some(
    (value) =>
      (typeof value === 'number' || (typeof value === 'string' && value !== '')) &&
      spaced(text).includes(spaced(String(value))),
  );
}
