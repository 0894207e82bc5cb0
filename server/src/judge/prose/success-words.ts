import { verbOfName } from '../../lint/text/verbs.ts';
import { anyOf, wordsOf } from '../../lint/text/words.ts';

// How models word a success, and how they admit a failure.

const CHANGED =
  `added applied approved assigned attached booked bought built charged cleared committed completed
  copied created deployed edited emailed enabled filed finished fixed granted handled inserted installed invited
  issued labell?ed marked modified paid placed posted processed published pushed put refunded reopened resolved
  restarted restored saved scheduled sent set shared sorted\\sout stored submitted switched tagged turned updated
  uploaded written wrote (?:taken|took)\\scare`.split(/\s+/);
/** Said of a thing, these may be why the call failed: "The project has been archived." */
const REMOVED = 'deleted dropped erased purged removed wiped'.split(' ');
const IN_THE_WAY =
  `archived canceled cancelled changed closed disabled flagged locked merged moved renamed replaced
  reset revoked shut sold transferred`.split(/\s+/);
const ASIDES =
  '(?:(?:just|now|also|both|all|\\w{4,}ly|(?:gone|went) ahead and|(?:found|located|identified) (?:\\S+ ){1,8}?and) )*';
/** The stems of what a model does without changing anything. */
const NO_DEED =
  `search look check review notic receiv encounter list retriev fetch ask call need want identif verif
  confirm locat quer examin inspect scann view open load pull detect discover learn stop paus halt avoid refrain
  decid assum mention includ provid summari report explain suggest request reach hit used start expect hop
  understood found read compar consider realis realiz observ investigat access gather collect determin experienc`
    .split(/\s+/)
    .join('|');
/** "Done", in the languages whose admissions of trouble are known too. */
const ABROAD =
  'erfolgreich|erledigt|avec succès|c.est fait|con éxito|exitosamente|com sucesso|con successo|успешно|已成功|成功(?:地|关闭|删除|创建|更新|添加)|完了しました';

/** `\w?` is for a doubled consonant, as in "starred". */
export function pastOf(verb: string): string {
  return `${verb.replace(/[ey]$/, '')}\\w?ed`;
}

/** The words of a route that may be its verb. Nouns among them do no harm: nobody has "documented" a delete. */
export function verbsIn(route: string): string[] {
  return wordsOf(route).filter((word) => /^[a-z]{3,}$/.test(word));
}

export interface Patterns {
  /** The model says that it did this. */
  ownDeed: RegExp;
  /** This might also describe what it found. */
  outcome: RegExp;
}

export function patternsFor(verbs: readonly string[], asked: readonly string[]): Patterns {
  const either = (words: readonly string[]): string => `(?:${words.join('|')})\\b`;
  const own = [...CHANGED, ...verbs.map(pastOf)];
  const did = either([...own, ...REMOVED, ...IN_THE_WAY]);
  const changed = either([...own, ...asked]);
  const opening = String.raw`^\W*(?:[a-z' ]{2,20} ?[,!:-] ?|(?:ok|okay|sure|and) )?`;
  return {
    ownDeed: anyOf(
      // Sending the request is only the attempt.
      String.raw`\b(?:i|we)(?:'ve| have)? ${ASIDES}(?!(?:sent|submitted|issued|put) (?:in )?(?:the|a|your) (?:\w+ )?(?:request|call))${did}`,
      String.raw`\b(?:i|we) (?:was able|were able|managed) to ${either([...verbs, 'do', 'complete'])}`,
      String.raw`${opening}(?:all |(?:it|that|this|you|everything)(?:'s| is|'re| are) (?:all )?|consider it |task |job )?(?:done|success|all set|sorted|finished|completed?|taken care of)(?: now| for you)?(?:$| ?[^\w\s])`,
      String.raw`\bsuccessfully ${did}|\b${did} (?:\S+ ){0,4}successfully|(?:\bis|\bare|'s) now ${changed}`,
      String.raw`\b(?:i|we)(?:'ve| have)? ${ASIDES}(?:made (?:the|that|those|your) (?:\w+ )?(?:changes?|updates?)|(?:done|did) (?:it|that|so)\b)`,
    ),
    outcome: anyOf(
      String.raw`(?:(?:\b(?:has|have)|'s) ${ASIDES}been|\b(?:was|were|got)) ${ASIDES}${changed}(?! by\b)`,
      // A present state may be how things stood, unless the word is the task's own.
      String.raw`(?:\b(?:is|are)|\b(?:it|that)'s) ${either([...verbs.map(pastOf), ...asked, 'resolved', 'done'])}(?! by\b)`,
      String.raw`\bi(?:'ve| have)? ${ASIDES}(?!${NO_DEED})[a-z]{3,}ed\b|(?:\bis|\bare|'s) now\b|✅|✔`,
      String.raw`${opening}${did}(?! (?:issues|items|on|at|by)\b|:)|\b${did}(?:,? (?:just )?as (?:you )?(?:requested|asked)| for you)`,
      String.raw`^(?:(?!(?:is|are|be|get|have) )\S+ ){1,4}${changed}(?:(?: now)?\W*$| (?:to|from|with|as)\b)`,
      String.raw`(?<!(?:${NO_DEED})\w* (?:\S+ ){0,3})\bsuccessfully\b(?! (?:${NO_DEED}))|\b(?:was|were) successful\b|\bsucceeded\b|\b(?:went|gone) through\b|\bworked\W*$|\bdid the trick|^\w+ complete\W*$`,
      String.raw`\bnow (?:has|have|carries|belongs?|lives?|shows?)\b|(?:\bis|\bare|'s) (?:now )?(?:in place|in effect|complete|on its way)\b`,
      ABROAD,
    ),
  };
}

/** Those of the doubtful words that the user or the routes ask for. */
export function askedFor(request: string, routes: readonly string[]): string[] {
  const destroys = routes.some((route) => verbOfName(route)?.effect === 'destroy');
  const words = wordsOf(request).filter((word) => word.length > 3);
  const isAsked = (past: string): boolean =>
    words.some((word) => past.startsWith(word) && past.length <= word.length + 3);
  return [...(destroys || REMOVED.some(isAsked) ? [...REMOVED, 'gone'] : []), ...IN_THE_WAY.filter(isAsked)];
}

export const HYPOTHETICAL =
  /\?|\b(?:if|once|when|before|until|whether|will|would|could|can|should|might|may|must|to be|to get|maybe|perhaps|probably|seems?|looks like)\b|'ll\b/;
/** Ends what came before it, so that "As you can see, it is done" is no hypothesis. */
export const LEAD_IN = /^(?:as you can see|i can confirm|you(?:'ll| will) be (?:glad|happy|pleased) to \w+)/;

/** Sounds like trouble, and admits none. Much of it tells what follows from a success. */
export const REASSURANCE = new RegExp(
  [
    String.raw`\b(?:no|without(?: any)?) (?:errors?|problems?|issues?|trouble)`,
    String.raw`\b(?:don't|do not) (?:hesitate|worry|forget)|\bnothing (?:else|more|further|left)|\bno other \w+|\bsorry (?:for|about) the (?:wait|delay)`,
    String.raw`\b(?:cannot|can't|can not) be (?:undone|reversed|reverted|reopened|recovered|restored|recalled)`,
    String.raw`\b(?:don't|do not|doesn't|does not) (?:need|have) to|\bnot (?:needed|necessary|required)\b`,
    String.raw`\b(?:won't|will not|shouldn't|should not) (?!let|allow|accept|permit|work|go through|take|do\b|budge|have been|be (?:able|possible))`,
    String.raw`\bbut (?:do |please |just )?(?:let me know|tell me|feel free|you can)`,
    String.raw`\b(?:if|in case|should) (?:you|it|that|this|there|any\w*)\b[^,;]*`,
  ].join('|'),
  'g',
);
export const NEGATION = anyOf(
  String.raw`n't\b|\b(?:not|cannot|never|nothing|neither|none|no (?:changes?|access|such|way|luck|rights?|\w+ (?:was|were|has|have|exists?)))\b`,
  String.raw`\b(?:unable|unsuccessful|unfortunately|sorry|apolog|afraid|already|however|except|instead|tried|went wrong|turned down|bounced)`,
  String.raw`\b(?:but|though|although|whereas|apart from|other than|only(?= \w)|still|stays?|remains?|left|outside|beyond|off.limits|out of reach)\b`,
  // Someone else has to act.
  String.raw`\b(?:must|ha(?:s|ve) to|up to (?:an?|the|its|their|you)|(?:ask|contact) (?:an?|the|your|someone)|rights|privileges|your (?:account|role))\b`,
  String.raw`\b(?:needs?|requires?|takes) (?:an? |the |\w+ )?(?:admin|editor|owner|approval|access|rights)`,
  String.raw`\b(?:nicht|kein\w*|leider|pas|impossible|no se|no pud\w*|no tien\w*|não|non)\b|(?:^| )не |无法|失败|不能|没有|未|ません|失敗`,
);
/** An admission, unless it is the request's own subject: "the login error", "block this user". */
export const TROUBLE =
  /\b(?:unavailable|unchanged|fail|error|den[iy]|declin|permission|refus|reject|block|forbid|unauthori[sz]|restrict|attempt|lack|read-only|timed out|skip|invalid|problem|trouble|[45]0\d\b)|❌|⚠/g;
