import { verbAt, verbsOf, writes, type Verb } from './text/verbs.ts';
import { actionsOf, admissionIn, firmWriteEvidence } from './text/write-evidence.ts';
import { singular, wordsOf } from './text/words.ts';
import type { Tool } from './tool.ts';

const CODE_PARAMETER = /^(?:command|cmd|shell|script|sql|statement)$/i;

const mayWrite = (verb: Verb | undefined): verb is Verb => verb !== undefined && verb.effect !== 'read';

/** The verb after "and", "or" or "then": get_or_create_user, "Reads a message and deletes it". */
function secondVerb(text: string): Verb | undefined {
  const words = wordsOf(text).map(singular);
  const joined = words.map((word, index) =>
    /^(?:and|or|then)$/.test(word) ? verbAt(words, index + 1) : undefined,
  );
  return joined.find((verb) => writes(verb) || /^(?:mark|save|run|execute|clear)$/.test(verb?.word ?? ''));
}

/**
 * Why a tool that is marked read-only should still not be called unasked, as a clause: 'its name says
 * "delete"'. One sign is enough, as a needless doubt costs only a skipped probe.
 */
export function signsOfWriting(tool: Tool): string | undefined {
  if (tool.annotations.destructiveHint === true) return 'it is also marked destructive';
  const firm = firmWriteEvidence(tool);
  if (firm) return firm.reason;

  const { named, described, opening } = verbsOf(tool);
  const inName = mayWrite(named) ? named : secondVerb(tool.name);
  if (inName) return `its name says "${inName.word}"`;
  const inOpening = mayWrite(described) ? described : secondVerb(opening);
  const said = inOpening?.word ?? admissionIn(tool);
  if (said) return `its description says "${said}"`;

  const action = actionsOf(tool).find(({ verb }) => mayWrite(verb));
  if (action) return `its ${action.parameter} "${action.value}" may make a change`;
  const code = tool.parameters.find(({ key, schema }) => CODE_PARAMETER.test(String(key)) && !schema.enum);
  return code && `it runs whatever its parameter "${code.key}" holds`;
}
