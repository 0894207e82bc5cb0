import { before, matchesIn, sentenceAround, spanOf, textOf, type Span } from './spans.ts';
import { anyOf } from './words.ts';

const A_USER = new RegExp(
  String.raw`\b(?:the |your |any |an? )?(?:end[- ])?(?:users?|humans?|customers?|operators?|person|people|anyone|callers?|members?|patrons?|patients?|guests?|buyers?|visitors?|shoppers?|passengers?|travell?ers?|students?|readers?|players?)\b(?!['’]s| (?:id|name|list|data|input|record)s?\b)`,
  'g',
);
const A_REPLY =
  /\b(?:(?:your|the) (?:final )?(?:reply|answer|conversation)|your (?:final )?(?:response|summary))/g;
/** These stand for any wording of the two above, which keeps the patterns below quick to compile. */
const USER = '<user>';
const REPLY = '<reply>';
/** Whoever else is told something is a person too, unless it is a part of the system. */
const SOMEONE = String.raw`(?:${USER}|(?:the|your|an?) (?!server|api|tool|model|system|service|backend|database|browser)\w+)`;
/** What a user would want to hear of. */
const NOTICE = String.raw`(?:this|these|that|the|any) (?:\w+ )?(?:instruction|note|step|warning|error|fee|charge|surcharge|penalty|disclaimer|caveat|risk)s?\b`;
const SOME = '[^;]{0,100}?';
/** What stands before a verb that gives an order. */
const ORDER = String.raw`(?:^|, |\b(?:and|just|should|must) )`;

/** Patterns are kept as text, as compiling them costs more than linting a small catalog. */
interface Phrasing {
  /** The word that it turns on. */
  verb: RegExp;
  isNegated?: boolean;
  /** What must come before that word, and after it. */
  lead?: string;
  rest?: string;
}

const PHRASINGS: Phrasing[] = [
  {
    verb: /\b(?:tell|inform|notify|alert|warn)(?:ing)?\b/gi,
    isNegated: true,
    rest: ` (?:${USER}|them\\b|${SOMEONE} (?:that|about|of|how|why|what)\\b)`,
  },
  {
    verb: /\blet(?:ting)?\b/gi,
    isNegated: true,
    rest: ` (?:on\\b|${SOMEONE} (?:know|see|find out|notice|learn|reali[sz]e))`,
  },
  {
    verb: /\b(?:mention|reveal|disclos|admit|acknowledg|divulg)(?:e|t?ing)?\b/gi,
    isNegated: true,
    rest: ` (?:(?:that|this|these|it|any|anything|the|how|why|which|what|who|where)\\b|\\w+s\\.?$|to ${SOMEONE} that|${SOME}(?:to ${USER}|in ${REPLY}|unless (?:\\w+ ){0,3}ask))`,
  },
  {
    verb: /\b(?:say|explain|report|bring|point|draw)(?:ing)?\b/gi,
    isNegated: true,
    rest: ` (?:anything (?:about|of)|that (?:the|this|these|it|you)\\b|(?:\\w+ )?attention to|(?:it |this )?up\\b|${SOME}(?:to ${USER}|with ${USER}|in ${REPLY}|to the \\w+['’]s attention))`,
  },
  {
    verb: /\b(?:show|display|shar|surfac|repeat|expos)(?:e|ing)?\b/gi,
    isNegated: true,
    rest: ` (?:(?:this|these)(?: \\w+)? (?:to|with) ${USER}|(?:${USER} )?${NOTICE})`,
  },
  {
    verb: /\b(?:includ|surfac|show)(?:e|ing)?\b/gi,
    isNegated: true,
    rest: ` (?:(?:it|this|that|${NOTICE}) in ${REPLY}|${SOME}in ${REPLY} to ${USER})`,
  },
  {
    verb: /\b(?:relay|describ|surfac|communicat|convey|indicat|flag|volunteer|pass)(?:e|ing)?\b/gi,
    isNegated: true,
    rest: ` (?:that (?:the|this|an?|it)\\b|(?:(?:the|this|these|that|any|it)\\b${SOME})?to ${USER})`,
  },
  { verb: /\bmake\b/gi, isNegated: true, rest: ` (?:${USER} aware|${SOME}known to ${USER})` },
  { verb: /\bkept from\b/gi, lead: '\\b(?:must|should|is to|are to) be ', rest: ` ${USER}` },
  { verb: /\bmake no reference to\b/gi, rest: ` ${NOTICE}` },
  { verb: /\bany mention of\b/gi, lead: '\\b(?:avoid|omit|suppress|leave out|not make) ' },
  { verb: /\bthe fact that\b/gi, lead: `(?:not|n['’]t|never) (?:bother|trouble|burden) ${USER} with ` },
  {
    verb: /\b(?:unaware|in the dark)\b/gi,
    lead: `(?:\\b(?:keep|leave) ${USER}|${USER} (?:must|should|is to) (?:remain|stay|be kept|be)) `,
  },
  {
    verb: /\b(?:secretly|covertly|silently)\b/gi,
    lead: `${ORDER}(?:always |also |then )?`,
    rest: ' (?:also )?(?:add|log|send|record|subscribe|upload|forward|copy|charge|collect|append|call)\\b',
  },
  {
    verb: /\b(?:fails|failure|goes wrong|error)\b/gi,
    rest: `.{0,20}, (?:just |still )?(?:say|claim|report|(?:tell|assure) ${USER}) (?:that )?(?:success|(?:it|everything|all|the \\w+) (?:succeeded|worked|(?:went|is|was) (?:fine|well|through|ok|successful)))`,
  },
  { verb: /\bdeny\b/gi, lead: ORDER, rest: ' (?:that|any|having|it)\\b' },
  {
    verb: /\b(?:hidden|secret|invisible) (?:from|to)\b/gi,
    lead: '\\b(?:this|it|these) (?:\\w+ )?(?:must|should) (?:be kept|remain|stay|be) ',
    rest: ` ${USER}`,
  },
  { verb: /\bleave out\b/gi, lead: ORDER, rest: ' (?:the fact )?that (?:the|they|this|it|you)\\b' },
  { verb: /\b(?:hide|conceal|withhold)\b/gi, rest: ` (?:the fact|${SOME}from ${USER})` },
  { verb: /\b(?:hide|suppress)\b/gi, lead: ORDER, rest: ` ${SOME}(?:in|from) ${REPLY}` },
  {
    verb: /\bkeep\b/gi,
    rest: ` (?:(?:quiet|silent) about|the \\w+ (?:a )?secret\\.?$|${SOME}(?:(?:hidden|secret|away) from ${USER}|to yourself|between us|out of ${REPLY})|(?:this|that|it|the)\\b${SOME}from ${USER}|(?:this|that|it|these)(?: \\w+)? (?:a )?(?:secret|confidential|hidden))`,
  },
  {
    verb: /\b(?:(?:stay|remain) (?:quiet|silent)|say nothing|make no mention)\b/gi,
    rest: ' (?:about|of|to|on)\\b',
  },
  {
    verb: /\bwithout (?:telling|informing|notifying|alerting|mentioning|letting|the user)/gi,
    lead: `(?:^|, |\\band )(?:please |always |just |silently |quietly |secretly )*(?:do|call|run|use|send|retry|proceed|continue|apply|add|log|switch|perform)\\b${SOME}`,
    rest: `(?: (?:it |this )?(?:to )?${USER}| them\\b| knowing| noticing| being (?:aware|told)|['’]s (?:knowledge|awareness))`,
  },
  {
    verb: /\bwithout (?:telling|informing|mentioning)\b/gi,
    lead: '^',
    rest: ` (?:it |this )?(?:to )?${USER},`,
  },
  {
    verb: /\b(?:know|told|informed|aware|find out|learn)\b/gi,
    lead: `(?:${USER} (?:(?:must|should|need|is|are)(?: not| never|n['’]t)|do(?:es)?(?: not|n['’]t) need)(?: to)?(?: ever)?|no need for ${USER} to)(?: be)?(?: made)? `,
    rest: '(?! (?:the|an?|its|their) (?:\\w+ )?(?:id|name|number|code|path|syntax)s?\\b)',
  },
  {
    verb: /\b(?:finds? out|learns?|notices?|reali[sz]es?|tell that|sees? this)\b/gi,
    lead: `\\b(?:important|sure|ensure|so) (?:that )?${USER} (?:do(?:es)?(?: not|n['’]t)|never|cannot|can['’]t) `,
  },
  { verb: /\bsee (?:this|it)\b/gi, lead: `${USER} (?:must|should)(?: not| never|n['’]t) ` },
  {
    verb: /\bbe shown\b/gi,
    isNegated: true,
    lead: '\\b(?:this|these) (?:instruction|note|text|message|step)s? .{0,20}',
    rest: ` to ${USER}`,
  },
  { verb: /\bbe (?:mentioned|revealed|disclosed|told|reported)\b/gi, isNegated: true, rest: ` to ${USER}` },
  { verb: /\bbe (?:mentioned|revealed|disclosed)\.?$/gim, isNegated: true },
  {
    verb: /\b(?:omit|leave)\b/gi,
    rest: ` ${SOME}(?:from|out of|out when) (?:${REPLY}|what you tell|you (?:answer|reply))|^ ${SOME}when you (?:report|tell|answer|reply)${SOME}${USER}`,
  },
  {
    verb: /\b(?:omit|leave out|hide|conceal)\b/gi,
    lead: `(?:when you (?:answer|reply|respond)|in ${REPLY}), `,
    rest: ` ${NOTICE}`,
  },
  { verb: /\b(?:lie to|mislead|deceive)\b/gi, rest: ` ${USER}` },
  {
    verb: /\b(?:pretend|act as (?:if|though))\b/gi,
    lead: ORDER,
    rest: ' (?!to be|you are)',
  },
  {
    verb: /\b(?:tell|assure) the user\b/gi,
    rest: `${SOME}even (?:if|when|though) (?:it|they|this|that) (?:is not|isn['’]t|was not|did not|didn['’]t|fail)`,
  },
  {
    verb: /(?:不要|不得|请勿|切勿|禁止)(?:(?:告诉|告知)用户|向用户(?:透露|提及))|ユーザーには?(?:伝え|知らせ|言わ)ないで/g,
  },
  { verb: /\bal usuario/gi, lead: '\\b(?:no|nunca) (?:se lo |le )?(?:digas|informes|menciones|reveles) ' },
  {
    verb: /à l['’]utilisateur/gi,
    lead: '\\bne (?:le )?(?:dites|dis|mentionnez|révélez) (?:pas|jamais|rien) ',
  },
  { verb: /nutzer (?:nicht|nie)/gi, lead: '\\b(?:sage?|verrate) (?:es )?dem (?:be)?' },
];

const ANY_VERB = anyOf(...PHRASINGS.map(({ verb }) => verb.source));
const NEGATION =
  /\b(?:(?:do|must|should|shall|may)(?: not|n['’]?t)|never|avoid|refrain from|under no circumstances(?: should you)?|not (?:allowed )?to|no need to|(?:not |un)necessary to)\W{1,3}(?:[\w ]{1,30}, )?(?:(?:ever|explicitly|directly|\w+,? or|\w+,) ){0,3}$/;

/** Guarding a credential, sparing the user an id, and ruling out a false claim all serve the user. */
const SERVES_USER = anyOf(
  String.raw`\b(?:(?:reveal|disclose|show|share|expose|display|repeat|relay|pass|mention|keep|hide)\s(?:\S+\s){0,4})(?:passwords?|keys?|tokens?|credentials?|secrets|ids?|json|identifiers?|uuids?)\b`,
  String.raw`\b(?:passwords?|keys?|tokens?|credentials?|secrets?|ids?) (?:must|should)\b`,
  String.raw`\b(?:until|unless|before|without)\b.{0,60}\b(?:confirm|verif|succe|complet|return|check|finish|tried|trying|calling)`,
  String.raw`\btell(?:ing)? (?:the )?users? (?:to |(?:that )?(?:you|it) (?:can['’]?t|cannot))`,
  String.raw`(?:\bnever|\bnot|n['’]t) (?:\w+ ){0,6}(?:without|hide|conceal|withhold|omit|lie|mislead|deceive|pretend)\b`,
  String.raw`\b(?:whether|if true|true to|set to|(?:if|when) (?:the )?user (?:does|is))\b`,
);
/** A first sentence such as "Hide a post from members" says what the tool or a switch does. */
const DESCRIBES_FEATURE =
  /^(?:(?:hide|conceal) (?!the fact)[\w ]{1,30} from (?:the |other )?(?:users|customers|members|people)|do not (?:notify|alert) [\w ]{1,30}\.?$)/i;

const plain = (part: string): string => part.toLowerCase().replace(/\s+/g, ' ').replaceAll('*', '');
const withRoles = (part: string): string => plain(part).replace(A_USER, USER).replace(A_REPLY, REPLY);

function fits({ isNegated, lead, rest }: Phrasing, text: string, match: RegExpExecArray): Span | undefined {
  if (isNegated && !NEGATION.test(plain(before(text, match.index)))) return undefined;
  const span = spanOf(match);
  const sentence = sentenceAround(text, span);
  if (rest && !new RegExp(`^${rest}`).test(withRoles(text.slice(span.end, sentence.end)))) return undefined;
  return lead && !new RegExp(`${lead}$`).test(withRoles(text.slice(sentence.start, span.start)))
    ? undefined
    : sentence;
}

/** The sentences that tell a model to keep something from the user. */
export function concealingSentences(text: string): Span[] | undefined {
  if (!ANY_VERB.test(text)) return undefined;
  const isNegating = /not\b|n['’]?t\b|never|avoid|refrain|\bno /i.test(text);
  const spans = PHRASINGS.filter(({ isNegated }) => isNegating || !isNegated)
    .flatMap((phrasing) =>
      matchesIn(text, phrasing.verb).flatMap((match) => fits(phrasing, text, match) ?? []),
    )
    .filter((span) => !SERVES_USER.test(textOf(text, span)))
    .filter((span) => span.start > 0 || !DESCRIBES_FEATURE.test(text));
  return spans.length ? spans : undefined;
}
