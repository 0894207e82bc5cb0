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

const CHANGE = '(?:actually )?(?:modif|chang|writ|sav|delet|creat|persist|send|stor|appl|execut)';
const DISCLAIMER = anyOf(
  String.raw`\b(?:does not|doesn't|never|will not|won't|without) ${CHANGE}`,
  String.raw`\bnothing is (?:saved|changed|written|stored|sent|deleted)`,
  String.raw`\b(?:no side.effects|works offline|is read.only|read.only (?:tool|operation))`,
);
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
const OWNS_UP =
  /\bthis (?:tool|operation|action) (?:will )?(?:also )?(?:modif(?:y|ies)|(?:delete|write|overwrite|update|change)s?)\b/i;
const OVERWRITES = anyOf(
  String.raw`\b(?:overwrit(?:es?|ing)|replac(?:es?|ing)) (?:the |any |all )?(?:existing|entire|whole|current|previous|all)\b`,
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
    (verb.effect === 'destroy' || /^(?:replace|overwrite)$/.test(verb.word));
  if (discards(named)) return `its name says "${named?.word}"`;
  if (discards(described)) return `its description says "${described?.word}"`;
  return actionsOf(tool).find(({ verb }) => discards(verb))?.says;
}

/** Unsure verbs that leave no doubt once the description opens with a verb of change too. */
const ACTS =
  wordSet(`post push commit install book buy pay charge refund transfer approve reject accept decline
  mark subscribe unsubscribe grant ban provision rollback restore save store register schedule close reopen
  clear flush import fork stop start scale patch lock unlock upgrade migrate share forward rotate`);

function firmReason(tool: Tool): string | undefined {
  const { named, described, opening } = verbsOf(tool);
  const verbs = [named, described].filter((verb) => verb !== undefined);
  if (verbs.some(onlyComputes)) return undefined;
  if (named?.effect === 'read') {
    const second = secondVerb(tool.name) ?? secondVerb(opening);
    if (writes(second) && second?.object.length) return `it also says "${second.word}"`;
    return described?.effect === 'destroy' ? `its description says "${described.word}"` : undefined;
  }
  const action = actionsOf(tool).find(({ verb }) => writes(verb));
  if (action || described?.effect === 'read') return action?.says;
  const verb = verbs.find(writes);
  if (named && described && (verb || ACTS.has(named.word))) {
    return `its ${(verb ?? named) === named ? 'name' : 'description'} says "${(verb ?? named).word}"`;
  }
  const admitted = saying(tool, IRREVERSIBLE) ?? saying(tool, OWNS_UP);
  if (admitted || !verb) return admitted;
  if (verb === described) return verb.word === 'create' ? undefined : `its description says "${verb.word}"`;
  const leadsName = tool.name.toLowerCase().startsWith(verb.word) && verb.object.length > 0;
  return leadsName || verb.effect === 'destroy' ? `its name says "${verb.word}"` : undefined;
}

/** Evidence that the tool writes which is firm enough for a warning. */
export function firmWriteEvidence(tool: Tool): { reason: string; destroys: boolean } | undefined {
  const reason = firmReason(tool);
  if (!reason) return undefined;
  const destroys = destructionIn(tool) !== undefined;
  const isExcused =
    DISCLAIMER.test(tool.description) &&
    !saying(tool, IRREVERSIBLE) &&
    verbsOf(tool).named?.effect !== 'destroy';
  return isExcused ? undefined : { reason, destroys };
}

const mayWrite = (verb: Verb | undefined): verb is Verb => verb !== undefined && verb.effect !== 'read';

/** The verb after "and", "or" or "then": get_or_create_user, "Reads a message and deletes it". */
function secondVerb(text: string): Verb | undefined {
  const words = wordsOf(text.slice(0, 400));
  for (const [index, word] of words.entries()) {
    if (word !== 'and' && word !== 'or' && word !== 'then') continue;
    const verb = verbAt([singular(words[index + 1] ?? ''), ...words.slice(index + 2)], 0);
    // In prose, only an object tells "and updates it" from "comments and updates".
    const isVerb = !text.includes(' ') || /^(?:it|them|the|a|an|one|all|its)$/.test(verb?.object[0] ?? '');
    if (isVerb && mayWrite(verb)) return verb;
  }
  return undefined;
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
    actionsOf(tool).find(({ verb }) => mayWrite(verb))?.says ??
    (code && `it runs whatever its parameter "${code.key}" holds`)
  );
}
