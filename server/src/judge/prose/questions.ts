import { anyOf } from '../../lint/text/words.ts';
import { sentencesOf, type Sentence } from './sentences.ts';

/** A question may be followed by so many sentences, such as those that describe the choices. */
const MOST_AFTER = 5;

const QUESTION = /\?[^\p{L}\p{N}]*$|\? ?\([^)]*\)\.?$|՞|(?:か|吗|呢|까요?|나요)[。.]?$/u;

/** Its mark may be missing, or lie within a quotation. */
const INVERTED =
  /^(?:which\b.*\b(?:do|did|would|should|shall) (?:you|i)|(?:do|did|would|could|can) you|(?:should|shall) i|is (?:it|this|that))\b/;

const REQUEST = anyOf(
  String.raw`(?:^|\b(?:please|kindly|just|so|you to) )(?:specify|clarify|confirm|choose|pick|select|indicate|reply with|say which|point me)\b`,
  String.raw`\b(?:please|kindly|you to|if you (?:can|could)) (?:provide|give|share|tell|send|name|state)\b`,
  String.raw`\b(?:let me know|tell me) (?:which|what|whether|who|where|when|how many|the|your|if you meant?|if (?:it|this|that)(?:'s| is))\b`,
  String.raw`\bi(?:'ll|'d| will| would)? need (?:to know|(?:a bit |some )?more (?:information|details?|context)|clarification|your (?:confirmation|choice))`,
  String.raw`\b(?:indica|especifi|dime|dígame|précisez|indiquez|dites-moi|especifique)\w* (?:cuál|qué|quel|lequel|laquelle|qual)`,
  String.raw`\bbitte\b.{0,40}\bwelche`,
  'уточните|请(?:告诉|指定|选择|确认|提供|说明)|(?:教えて|指定して|選んで)ください',
);

/** Politeness that would fit any answer. */
const COURTESY = anyOf(
  String.raw`(?<!\bor (?:is it |do you mean )?)\b(?:anything|something) (?:else|more|further)\b`,
  String.raw`\bwhat else\b|\bany questions\b|\bany (?:other|more|further) (?:questions?|requests?|tasks?|help)|\b(?:further|more|other|additional) (?:help|assistance)`,
  String.raw`\bhow (?:else )?(?:can|may) i (?:help|assist)|\b(?:does|did) (?:that|this) help|\b(?:will|would|is) that (?:be )?all\b`,
  String.raw`\b(?:does|did) (?:that|this) answer|\bmakes? sense\b|\b(?:is|was) (?:that|this) (?:clear|helpful|useful)|\bsounds? good\b`,
  String.raw`\bwhat(?:'s| is) next\b|\b(?:do|like) next\b|\bwhat you think\b`,
  'algo más|autre chose|(?:sonst )?noch (?:et)?was|sonst noch|qualcos.altro|mais alguma coisa|nog iets|(?:что|чем)-(?:нибудь|то) ещ[её]',
  '还有(?:什么|其他|别的)|(?:他|ほか)に(?:も|何か)|(?:شيء|شيئا) آخر',
);

const OFFER = anyOf(
  String.raw`\b(?:would you like|do you (?:want|need|wish)|want me to|shall i|should i|can i|may i)\b|^(?:need|want)\b`,
);
const CHOICE = anyOf(
  String.raw`\b(?:which|did you mean|do you mean|are you referring|clarify|specify)\b`,
  String.raw`^(?:what|who|where|when|how)\b`,
);
const TO_THE_USER = anyOf(String.raw`\b(?:which|you|your|should i|shall i)\b`, '¿');
const DECIDES_ANYWAY = anyOf(
  String.raw`^(?:(?:yes|no|yep|nope)[,.!]|it (?:is|was)\.|never ?mind\b)`,
  String.raw`\bi(?:'ll| will|'ve| have|'m| am)? (?:just )?(?:assum|guess|go(?:ing)? with|went with|pick(?:ed)?\b|chose)`,
);

function asks({ text }: Sentence): boolean {
  if (COURTESY.test(text) && !/\bwhich\b|\byou mean|\bbetween\b/.test(text)) return false;
  return QUESTION.test(text) || (INVERTED.test(text) && !text.endsWith('!')) || REQUEST.test(text);
}

/**
 * What the answer ends by asking for: a `choice` that the model needs, or only whether to take up an `offer`.
 * Undefined if it asks nothing, or nothing but "Anything else?".
 */
export function askingOf(answer: string): 'choice' | 'offer' | undefined {
  const sentences = sentencesOf(answer);
  const index = sentences.findLastIndex((sentence, at) => {
    if (!asks(sentence)) return false;
    const after = sentences.slice(at + 1).filter(({ isListed }) => !isListed);
    if (after.length > MOST_AFTER || after.some(({ text }) => DECIDES_ANYWAY.test(text))) return false;
    if (TO_THE_USER.test(sentence.text) || REQUEST.test(sentence.text)) return true;
    // Otherwise it may be a title in a list, or one that the model answers itself.
    return !sentence.isListed && (after.length === 0 || !/^(?:what|why|how|who)\b/.test(sentence.text));
  });
  if (index < 0) return undefined;
  const { text } = sentences[index]!;
  if (CHOICE.test(text)) return 'choice';
  // In a language that we cannot read, a question after a statement may well be an offer.
  return OFFER.test(text) || (index > 0 && !REQUEST.test(text)) ? 'offer' : 'choice';
}
