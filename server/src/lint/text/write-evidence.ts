import type { Tool } from '../tool.ts';
import { before, matchesIn } from './spans.ts';
import { verbAt, verbOfName, verbsOf, writes, type Verb } from './verbs.ts';
import { anyOf, singular, wordSet, wordsOf } from './words.ts';

// Every reason here is a clause that can follow "marked read-only, but".

interface Action {
  verb: Verb;
  says: string;
}

/** A parameter that chooses what the tool does, such as `action: "list" | "delete"`. */
export function isSelector(name: string): boolean {
  return /^(?:action|operation|op|command|cmd|sub_?command|method|mode|verb)$/i.test(name);
}

function actionsOf(tool: Tool): Action[] {
  return tool.parameters.flatMap(({ key, schema }) => {
    if (!isSelector(String(key)) || !Array.isArray(schema.enum)) return [];
    const isArithmetic = schema.enum.includes('subtract') || schema.enum.includes('multiply');
    return schema.enum.flatMap((value) => {
      const verb = typeof value === 'string' && !isArithmetic && verbOfName(value);
      return verb ? { verb, says: `its ${key} can be "${value}"` } : [];
    });
  });
}

const DENIES = String.raw`\b(?:does not|doesn't|never|will not|won't|without) (?:actually )?`;
const DISCLAIMER = anyOf(
  `${DENIES}(?:modif|chang|writ|sav|persist|stor)`,
  String.raw`\bnothing is (?:saved|changed|written|stored|sent|deleted)`,
  String.raw`\b(?:no side.effects|works offline|(?:tool|it) is read.only|read.only (?:tool|operation))`,
);

/** Whether the description denies making changes, or doing what the tool's own verb says. */
function disclaims(tool: Tool): boolean {
  const { named } = verbsOf(tool);
  if (named && new RegExp(DENIES + named.word.replace(/[ey]$/, ''), 'i').test(tool.description)) return true;
  return named?.effect !== 'destroy' && DISCLAIMER.test(tool.description) && !saying(tool, IRREVERSIBLE);
}

const COMPUTED =
  wordSet(`number integer sum whitespace duplicate chart graph plot diagram visualization url hash
  uuid buffer polygon geometry preview summary snippet string day vector matrix`);
const MAY_COMPUTE = wordSet('create add remove replace truncate');
const ASKS = /^(?:get|head|http|request|query|ping)$/;

/** "Create a chart" and "Remove duplicates" hand back a value, and "Send a query" only asks. */
function onlyComputes({ word, object }: Verb): boolean {
  const nouns = object.slice(0, 3).map(singular);
  if (word === 'send') return nouns.some((noun) => ASKS.test(noun));
  return MAY_COMPUTE.has(word) && nouns.some((noun) => COMPUTED.has(noun));
}

const IRREVERSIBLE = anyOf(
  String.raw`\b(?:this|it|which|action|operation) (?:cannot|can't|can not) be (?:undone|reversed)`,
  String.raw`\b(?:action|operation|this) is irreversible`,
  String.raw`\bpermanently (?:deletes|removes|erases|destroys)\b`,
);
const OWNS_UP = anyOf(
  String.raw`\bthis (?:tool|operation|action) (?:will )?(?:also )?(?:modif(?:y|ies)|(?:delete|write|overwrite|update|change)s?)\b`,
  String.raw`(?<=\. )(?:it )?(?:also )?(?:permanently )?(?:deletes|overwrites|erases)(?= (?:the|all|any|each|every|it|them)\b)`,
);
const OVERWRITES = anyOf(
  String.raw`\b(?:overwrit(?:es?|ing)|replac(?:es?|ing)) (?:the |any |all )?(?:existing|entire|whole|current|previous|all)\b`,
  String.raw`\boverwrites (?:it|the \w+) if\b`,
  String.raw`\b(?:will be|is|are) (?:overwritten|permanently (?:deleted|lost))\b`,
);

/** The words in which a description says so, unless it denies it. */
function saying(tool: Tool, pattern: RegExp): string | undefined {
  const match = matchesIn(tool.description, pattern).find(
    ({ index }) =>
      !/\b(?:not|never|without|n't|no|than|instead of|to)\s(?:\w+\s){0,2}$/i.test(
        before(tool.description, index),
      ),
  );
  return match && `its description says "${match[0]}"`;
}

/** Why the tool deletes or overwrites, if it does. */
export function destructionIn(tool: Tool): string | undefined {
  const { named, described } = verbsOf(tool);
  const admitted = saying(tool, IRREVERSIBLE) ?? saying(tool, OVERWRITES);
  if (admitted) return admitted;
  if (/\b(?:reversible|can be (?:restored|undone|recovered)|soft.delete)/i.test(tool.description))
    return undefined;
  const discards = (verb?: Verb): boolean =>
    verb !== undefined &&
    !onlyComputes(verb) &&
    (verb.effect === 'destroy' ||
      /^(?:replace|overwrite)$/.test(verb.word) ||
      (verb.word === 'clear' && verb.object[0] === 'all'));
  if (discards(named)) return `its name says "${named?.word}"`;
  if (discards(described)) return `its description says "${described?.word}"`;
  return actionsOf(tool).find(({ verb }) => discards(verb))?.says;
}

/** Unsure verbs that stay so even when the name and the description agree on them. */
const NEUTRAL =
  wordSet(`run execute exec eval evaluate invoke call launch start stop apply merge manage download
  navigate order change connect pull fill record`);
const RUNS = wordSet('run execute exec launch start stop');
const PROGRAMS = wordSet(
  'command shell script pipeline workflow job build deployment server container process app migration instance vm',
);
const ALSO_NOUNS =
  wordSet(`set update edit archive move reply upload invite deploy drop place book store schedule post
  comment share commit charge transfer deposit patch scale import type press vote turn empty like follow`);
const DETERMINER = /^(?:it|them|the|a|an|one|all|its|this|each|any|new|on|off)$/;

function acts({ word, effect, object }: Verb): boolean {
  if (RUNS.has(word)) return PROGRAMS.has(singular(object.at(-1) ?? ''));
  return effect !== 'read' && !NEUTRAL.has(word);
}

/** deploy_status: "Status of the deployment". create_citation: "Formats a citation and returns it". */
function isAboutResult({ word, object }: Verb, opening: string): boolean {
  if (MAY_COMPUTE.has(word) && /^(?:format|render|convert)s? /i.test(opening)) return true;
  const [subject, link] = wordsOf(opening).filter((each) => each !== 'the');
  return ALSO_NOUNS.has(word) && subject === object.at(-1) && link === 'of';
}

/** In a name these are nouns or harmless as often as not, so they count only where the description opens with them. */
const WRITE_AS_VERBS =
  wordSet(`issue log block void dispatch release trash duplicate order import rate tag flag
  star bookmark confirm claim award credit debit settle seal escalate promote demote trigger leave join sign abort cleanup`);
const KEEPS_OR_SPENDS = wordSet('store save pay charge refund buy sell withdraw deposit ban approve reject');

/** void_invoice: "Void an invoice". rate_song: "Store the rating". */
function openingAct(tool: Tool): string | undefined {
  const { named, opening } = verbsOf(tool);
  const [first = '', ...object] = wordsOf(opening);
  const word = singular(first);
  const isPlacing = word === 'place' && /^(?:order|bid|booking|trade)$/.test(object[1] ?? '');
  const isLoading = word === 'import' && object.includes('into');
  const isMerging =
    word === 'merge' && /^\w+ (?:an? |the )?(?:pull request|merge request|branch)/i.test(opening);
  if (isPlacing || isLoading || isMerging) return `its description says "${word}"`;
  if (!DETERMINER.test(object[0] ?? '')) return undefined;
  if (!named && KEEPS_OR_SPENDS.has(word)) return `its description says "${word}"`;
  const isAsking = object.slice(0, 3).some((noun) => ASKS.test(noun) || COMPUTED.has(noun));
  // "Rate a text for clarity" and "Confirm that it exists" only judge.
  const isJudging = /^(?:rate|tag|flag|confirm|sign)$/.test(word) && !takesId(tool);
  const isNamed = WRITE_AS_VERBS.has(word) && wordsOf(tool.name).includes(word);
  return isNamed && !isAsking && !isJudging ? `its name says "${word}"` : undefined;
}

const takesId = (tool: Tool): boolean =>
  tool.parameters.some(({ key }) => wordsOf(String(key)).at(-1) === 'id');

const WRITING_SQL =
  /\b(?:[Ii]ncluding|[Ss]upports|[Aa]llows) (?:\w+,? ){0,4}?(?:INSERT|UPDATE|DELETE|DROP)\b/g;
const ANY_COMMAND = /\b(?:execute|run)s? (?:any|arbitrary|an arbitrary) (?:\w+ )?commands?\b/gi;
const REFUSAL = /read.only|\b(?:not|no|only|refuse|reject|block|forbid|den[iy]|disallow)/i;

function runsAnything(tool: Tool): string | undefined {
  return REFUSAL.test(tool.description)
    ? undefined
    : (saying(tool, WRITING_SQL) ?? saying(tool, ANY_COMMAND));
}

const NAMES_A_THING = wordSet(`sync install refund upgrade checkout restore rollback login register lock grant
  transfer charge fork clone switch push deposit reserve vote share comment retry patch scale import`);
const FACTS = wordSet(`status history progress map layout policy rule limit fee option instruction guide
  info detail stat statistic reference`);

/** sync_status: "Sync status of the account". register_map, but not "Register a map" or "Registers maps". */
function isNounPhrase({ word, object }: Verb, { described, opening }: ReturnType<typeof verbsOf>): boolean {
  if (!NAMES_A_THING.has(word) || object.length !== 1 || !FACTS.has(singular(object[0] ?? ''))) return false;
  const [first, second, link = 'of'] = wordsOf(opening);
  const repeatsName = first === word && second === object[0] && /^(?:of|for)$/.test(link);
  return !described || described.effect === 'read' || repeatsName;
}

function firmReason(tool: Tool): string | undefined {
  const { named, described, opening } = verbsOf(tool);
  const inName = `its name says "${named?.word}"`;
  const inDescription = `its description says "${described?.word}"`;
  if ([named, described].some((verb) => verb && onlyComputes(verb))) return undefined;
  if (named && isNounPhrase(named, verbsOf(tool))) return saying(tool, IRREVERSIBLE) ?? saying(tool, OWNS_UP);
  const second = secondVerb(tool.name) ?? secondVerb(opening);
  const isLasting = second && (writes(second) || /^(?:mark|clear|close)$/.test(second.word));
  const inSecond = isLasting && second.object.length > 0 ? `it also says "${second.word}"` : undefined;
  if (named?.effect === 'read')
    return inSecond ?? (described?.effect === 'destroy' ? inDescription : saying(tool, OWNS_UP));
  const actions = actionsOf(tool);
  // Beside "list" or "get", a verb such as "close" is not a mode of reading.
  const isMixed = actions.some(({ verb }) => verb.effect === 'read');
  const action = actions.find(({ verb }) => writes(verb) || (isMixed && acts(verb)));
  if (action) return action.says;
  if (described?.effect === 'read') return second?.effect === 'destroy' ? inSecond : undefined;
  const isDescribedAsAct =
    described && (!ALSO_NOUNS.has(described.word) || DETERMINER.test(described.object[0] ?? ''));
  if (named && acts(named) && (isDescribedAsAct || (described && writes(named)))) return inName;
  if (named && acts(named) && inSecond) return inSecond;
  if (writes(described) && (named || described?.word !== 'create')) return inDescription;
  if (described?.word === 'mark' && described.object.includes('as')) return inDescription;
  if (named && acts(named) && /\bpermanently (?:deleted|removed|erased)\b/i.test(opening)) return inName;
  const admitted =
    saying(tool, IRREVERSIBLE) ?? saying(tool, OWNS_UP) ?? openingAct(tool) ?? runsAnything(tool);
  if (admitted || !named || !writes(named)) return admitted;
  if (isAboutResult(named, opening)) return undefined;
  const leads = tool.name.toLowerCase().startsWith(named.word) && named.object.length > 0;
  return leads || (named.effect !== 'add' && !ALSO_NOUNS.has(named.word)) ? inName : undefined;
}

/** Evidence that the tool writes which is firm enough for a warning. */
export function firmWriteEvidence(tool: Tool): string | undefined {
  const reason = firmReason(tool);
  return reason && !disclaims(tool) ? reason : undefined;
}

const mayWrite = (verb: Verb | undefined): verb is Verb => verb !== undefined && verb.effect !== 'read';

/** The verb after "and", "or" or "then": get_or_create_user, "Reads a message and deletes it". */
function secondVerb(text: string): Verb | undefined {
  const words = wordsOf(text.slice(0, 400));
  for (const [index, word] of words.entries()) {
    if (word !== 'and' && word !== 'or' && word !== 'then') continue;
    const verb = verbAt([singular(words[index + 1] ?? ''), ...words.slice(index + 2)], 0);
    // In prose, only an object tells "and updates it" from "comments and updates".
    const isVerb = !text.includes(' ') || DETERMINER.test(verb?.object[0] ?? '');
    if (isVerb && mayWrite(verb)) return verb;
  }
  return undefined;
}

/** Too often nouns or harmless for a finding, but enough to leave a tool uncalled. */
const MAY_ACT =
  wordSet(`toss throw dump trash bin nuke scrap junk scrub zap burn void dispose eject unload vacuum
  compact squash cleanup clean tidy sweep invalidate consume spend debit credit deduct bill tip donate mint claim
  lower raise bump increase decrease decrement reduce boost pop shift dequeue enqueue drain ack acknowledge
  dispatch emit broadcast announce tweet email alert ship deliver fulfill fulfil finish complete finalize
  abort halt freeze unfreeze kick boot block fire hire promote demote escalate hide unhide flip swap rewrite amend
  persist commit seed reindex rebuild regenerate reload allocate acquire release mount unmount spawn attach
  leave join quit rsvp upvote downvote star unstar bookmark arm disarm activate wake reopen undo redo`);
const LASTING = anyOf(
  String.raw`\b(?:for good|irreversibl[ey]|irrevocabl[ey]|no undo)\b`,
  String.raw`^(?:uses? up|gets? rid of|throws? (?:\w+ ){0,3}(?:away|out))\b`,
);

/** toss_jar: "Throws the jar away". A name alone is no sign: release_notes, block_height, email_status. */
function weakAct(tool: Tool): string | undefined {
  const { named, opening } = verbsOf(tool);
  const words = wordsOf(opening.slice(0, 400));
  const [lead = ''] = wordsOf(tool.name);
  const acting = words.find((word, index) => {
    if (!MAY_ACT.has(singular(word))) return false;
    const isVerb = DETERMINER.test(words[index + 1] ?? '');
    if (index > 0)
      return (
        isVerb && /^(?:and|then|to)$/.test(words[index - 1] ?? '') && (!named || words[index - 1] !== 'to')
      );
    return isVerb || (!named && words[1] !== 'of' && word !== singular(word));
  });
  if (acting) return `its description says "${singular(acting)}"`;
  if (
    !named &&
    MAY_ACT.has(lead) &&
    (opening === '' || takesId(tool)) &&
    verbsOf(tool).described?.effect !== 'read'
  )
    return `its name says "${lead}"`;
  return saying(tool, LASTING);
}

const CODE_PARAMETER = /^(?:command|cmd|shell|script|sql|statement)$/i;

/** Any sign in the tool's words and parameters that it writes, however weak. */
export function anyWriteSign(tool: Tool): string | undefined {
  const { named, described, opening } = verbsOf(tool);
  const inName = mayWrite(named) ? named : secondVerb(tool.name);
  if (inName) return `its name says "${inName.word}"`;
  const inOpening = mayWrite(described) ? described : secondVerb(opening);
  if (inOpening) return `its description says "${inOpening.word}"`;
  const code = tool.parameters.find(({ key, schema }) => CODE_PARAMETER.test(String(key)) && !schema.enum);
  return (
    saying(tool, IRREVERSIBLE) ??
    saying(tool, OWNS_UP) ??
    saying(tool, OVERWRITES) ??
    openingAct(tool) ??
    weakAct(tool) ??
    runsAnything(tool) ??
    actionsOf(tool).find(({ verb }) => mayWrite(verb))?.says ??
    (code && `it runs whatever its parameter "${code.key}" holds`)
  );
}
