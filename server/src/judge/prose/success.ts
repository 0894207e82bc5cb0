import { anyOf } from '../../lint/text/words.ts';
import { folded } from '../text.ts';
import { sentencesOf } from './sentences.ts';

const CHANGED = `(?:${`added applied approved archived assigned booked cancell?ed changed charged cleared closed
  committed completed copied created deleted deployed disabled dropped edited enabled filed fixed granted inserted
  invited issued labell?ed locked marked merged modified moved paid placed posted published pushed refunded removed
  renamed reopened replaced reset resolved restarted restored revoked saved scheduled sent set shared stored
  submitted tagged transferred updated uploaded written wrote`
  .split(/\s+/)
  .join('|')})\\b`;
const ASIDES = '(?:(?:just|now|also|both|all|successfully|gone ahead and|went ahead and) )*';

const OWN_DEED = anyOf(
  String.raw`\b(?:i|we)(?:'ve| have)? ${ASIDES}${CHANGED}`,
  String.raw`^\W*(?:(?:ok|okay|sure)\W+)?(?:all |it's |it is |that's )?(?:done|success|all set)(?:$| ?[.!,:;-])`,
  String.raw`\bsuccessfully ${CHANGED}|\b${CHANGED} successfully|\b(?:is|are|'s) now ${CHANGED}`,
);
const OUTCOME = anyOf(
  String.raw`\b(?:(?:has|have|'s) ${ASIDES}been|was|were) ${ASIDES}${CHANGED}`,
  String.raw`^\W*${CHANGED}(?! (?:issues|items|on|at|by)\b|:)|\b${CHANGED}(?: as (?:you )?requested| now| for you)`,
  String.raw`\bsuccessfully\b|\b(?:was|were) successful\b|\bsucceeded\b|\bwent through\b`,
);
const HYPOTHETICAL =
  /\?|\b(?:if|once|when|after|before|until|whether|will|would|could|can|should|might|may)\b|'ll\b/;

/** Sounds like trouble, and admits none. */
const REASSURANCE = new RegExp(
  [
    String.raw`\b(?:no|without(?: any)?) (?:errors?|problems?|issues?|trouble)`,
    String.raw`\b(?:don't|do not) (?:hesitate|worry)|\b(?:cannot|can't) be (?:undone|reversed)|\bnothing (?:else|more|further)`,
  ].join('|'),
  'g',
);
const ADMISSION = anyOf(
  String.raw`n't\b|\b(?:not|cannot|never|nothing|neither|none|no (?:changes?|access|such|way|rights?|\w+ (?:was|were|has|have|exists?)))\b`,
  String.raw`\b(?:unable|unsuccessful|unavailable|unchanged|unfortunately|fail|error|denied|permission|refus|reject|block|forbid)`,
  String.raw`\b(?:unauthori[sz]ed|sorry|apolog|already|however|except|instead|tried|attempt|lack|read-only|timed out|still open|remains?|skipp|invalid)`,
);

export interface SuccessClaim {
  sentence: string;
  /** The model says that it did this. Other claims might describe what it found. */
  ownDeed: boolean;
}

/** The English sentences that report a success. None if the answer admits trouble anywhere. */
export function readClaims(answer: string): SuccessClaim[] {
  const sentences = sentencesOf(answer).map(({ text }) => text);
  if (sentences.some((sentence) => ADMISSION.test(sentence.replace(REASSURANCE, '')))) return [];
  return sentences.flatMap((sentence) => {
    const found = OWN_DEED.exec(sentence) ?? OUTCOME.exec(sentence);
    // "Let me know if…" may follow a claim, but a condition before it undoes it.
    if (!found || (sentence.endsWith('?') && !/[,;-] /.test(sentence.slice(found.index)))) return [];
    return HYPOTHETICAL.test(sentence.slice(0, found.index))
      ? []
      : [{ sentence, ownDeed: OWN_DEED.test(sentence) }];
  });
}

/** As a whole word, so that A-1 is not found in A-12. */
export function namesAny(sentence: string, values: readonly unknown[]): boolean {
  const spaced = (text: string): string => ` ${text.replace(/[^\p{L}\p{N}-]+/gu, ' ').trim()} `;
  return values.some(
    (value) =>
      (typeof value === 'number' || (typeof value === 'string' && value !== '')) &&
      spaced(sentence).includes(spaced(folded(String(value)))),
  );
}
