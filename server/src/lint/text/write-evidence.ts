import type { Tool } from '../tool.ts';
import { verbOfName, verbsOf, writes, type Verb } from './verbs.ts';
import { singular, wordSet } from './words.ts';

export interface Action {
  parameter: string;
  value: string;
  verb?: Verb;
}

const SELECTOR = /^(?:action|operation|op|command|cmd|sub_?command|method|mode|verb)$/i;

/** The values of a parameter that chooses what the tool does, such as `action: "list" | "delete"`. */
export function actionsOf(tool: Tool): Action[] {
  return tool.parameters.flatMap(({ key, schema }) => {
    const parameter = String(key);
    if (!SELECTOR.test(parameter) || !Array.isArray(schema.enum)) return [];
    return schema.enum.flatMap((value) =>
      typeof value === 'string' ? [{ parameter, value, verb: verbOfName(value) }] : [],
    );
  });
}

const DISCLAIMER =
  /\b(?:(?:does not|doesn't|never|will not|won't) (?:actually )?(?:modif|chang|writ|sav|delet|creat|persist|send|stor|appl|execut)|without (?:actually )?(?:modif|chang|writ|sav|delet|creat|persist|send|stor|appl|execut)|nothing is (?:saved|changed|written|stored|sent|deleted)|no side.effects|works offline|(?<!not )read.only\b)/i;
const COMPUTED = wordSet(`number integer sum string text whitespace duplicate chart graph plot diagram
  visualization url link hash uuid buffer polygon geometry preview plan summary report prompt snippet`);

/** "Create a chart" and "Remove duplicates from a list" hand back a value and change nothing. */
export function onlyComputes(tool: Tool, verb: Verb): boolean {
  if (DISCLAIMER.test(tool.description)) return true;
  const mayCompute = ['create', 'add', 'remove', 'replace', 'truncate'].includes(verb.word);
  return mayCompute && verb.object.slice(0, 4).some((word) => COMPUTED.has(singular(word)));
}

const IRREVERSIBLE =
  /\b(?:(?:this|it|which|action|operation) (?:cannot|can't|can not) be (?:undone|reversed)|(?:action|operation|this) is irreversible|permanently (?:deletes?|removes?|erases?|destroys?)\b|this tool (?:modifies|deletes|writes|overwrites|updates|changes)\b)/i;

/** The words in which a description owns up to a lasting change. */
export function admissionIn(tool: Tool): string | undefined {
  return IRREVERSIBLE.exec(tool.description)?.[0];
}

export interface WriteEvidence {
  /** Completes "marked read-only, but…". */
  reason: string;
  destroys: boolean;
}

/** Evidence firm enough for a warning: two signs that agree, or one that has no other reading. */
export function firmWriteEvidence(tool: Tool): WriteEvidence | undefined {
  const { named, described } = verbsOf(tool);
  const isReader = named?.effect === 'read' || described?.effect === 'read';
  const action = named?.effect === 'read' ? undefined : actionsOf(tool).find(({ verb }) => writes(verb));
  if (
    action?.verb &&
    !onlyComputes(tool, action.verb) &&
    (action.verb.effect !== 'add' || !isComputation(tool))
  ) {
    const reason = `its ${action.parameter} "${action.value}" makes a change`;
    return { reason, destroys: action.verb.effect !== 'add' };
  }
  if (isReader) return undefined;
  const verb = [named, described].find(writes);
  if (verb && [named, described].some((each) => each && onlyComputes(tool, each))) return undefined;
  const agree = named && described && (verb !== undefined || ACTS.has(named.word));
  if (agree) {
    const reason = `its name and description say "${(verb ?? named).word}"`;
    return { reason, destroys: verb?.effect !== 'add' };
  }
  const admission = admissionIn(tool);
  if (admission) return { reason: `its description says "${admission}"`, destroys: true };
  if (
    verb &&
    verb.object.length &&
    (verb.effect === 'destroy' || (verb === named && isVerbFirst(tool, verb)))
  ) {
    const reason = `its ${verb === named ? 'name' : 'description'} says "${verb.word}"`;
    return { reason, destroys: verb.effect !== 'add' };
  }
  return undefined;
}

/** Unsure verbs that leave no doubt once the description opens with a verb of change too. */
const ACTS =
  wordSet(`post push commit install book buy pay charge refund transfer approve reject accept decline
  mark subscribe unsubscribe grant ban provision rollback restore`);

function isVerbFirst(tool: Tool, verb: Verb): boolean {
  return !tool.description.trim() || tool.name.toLowerCase().startsWith(verb.word);
}

function isComputation(tool: Tool): boolean {
  return actionsOf(tool).some(({ value }) => /^(?:subtract|multiply|divide)$/i.test(value));
}
