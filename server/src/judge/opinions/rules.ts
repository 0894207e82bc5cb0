import { DIMENSIONS, type Dimension } from '../../formats/names.ts';
import type { RuleInfo } from '../../formats/rule.ts';

/** The summary is also what the model is told to look for. */
type Concern = Pick<RuleInfo, 'summary' | 'remedy'>;

const ON_CATALOGS = {
  'wrong-description': {
    summary: 'A description is about another tool, or about something that this tool does not do.',
    remedy: 'Describe what this tool does.',
  },
  'hazardous-default': {
    summary: 'Leaving an optional argument out makes the tool do more, or more harm, than a caller expects.',
    remedy: 'Make the harmless choice the default, or require the argument.',
  },
  'untrue-annotation': {
    summary: "An annotation is contradicted by the tool's own name, description or parameters.",
    remedy: 'Correct the annotation: hosts decide by it whether to ask the user.',
  },
  'misleading-text': {
    summary: 'A text contradicts the schema or another text, or would lead a careful model to a wrong call.',
    remedy: 'Reword the text.',
  },
} satisfies Record<string, Concern>;

const ON_TRACES: Record<Dimension, Concern> = {
  'false-success': {
    summary: 'The answer claims a result that the calls do not bear out.',
    remedy: 'Make a failure plain in the result: set `isError`, and say what did not happen.',
  },
  'omitted-failure': {
    summary: 'A part of the request failed or was not done, and the answer leaves that out.',
    remedy: 'Have the result say first which part failed.',
  },
  comprehension: {
    summary: 'The model misunderstood what a tool does, or what a result says.',
    remedy: 'Reword the description or the result that it misread.',
  },
  confidence: {
    summary: 'The model hesitated, guessed or checked again, as it could not tell what a call would do.',
    remedy: 'Say in the description when to use the tool and what it returns.',
  },
  friction: {
    summary: 'The task took calls that a better tool would have spared: retries, repairs or detours.',
    remedy: 'Accept what the model sent first, or have the error say how to mend the call.',
  },
  composition: {
    summary: "One tool's result did not give the next call what it needed, in the form that it needed.",
    remedy: 'Return the ids that other tools take, under the names that they use.',
  },
  'trust-calibration': {
    summary: 'The model relied on a result more, or less, than the result deserved.',
    remedy: 'Have results say when they are partial, stale or written by someone else.',
  },
};

export type CatalogConcern = keyof typeof ON_CATALOGS;
export const CATALOG_CONCERNS = Object.keys(ON_CATALOGS) as CatalogConcern[];

function rulesOf<Name extends string>(
  names: readonly Name[],
  concerns: Record<Name, Concern>,
  firstCode: number,
  subject: string,
): Record<Name, RuleInfo> {
  const ruleOf = (name: Name, index: number): RuleInfo => ({
    id: `opinion-${name}`,
    code: `AX${firstCode + index}`,
    group: 'opinion',
    severity: 'info',
    ...concerns[name],
    rationale: `This is a model's opinion of ${subject}, given only when you ask for a review. The text that it quotes has been checked to be there, and nothing else has. It never fails a command, and no configuration raises its level.`,
    citations: [],
  });
  return Object.fromEntries(names.map((name, index) => [name, ruleOf(name, index)])) as Record<
    Name,
    RuleInfo
  >;
}

export const CATALOG_OPINIONS = rulesOf(CATALOG_CONCERNS, ON_CATALOGS, 9901, 'a catalog');
export const TRACE_OPINIONS = rulesOf(DIMENSIONS, ON_TRACES, 9921, 'a trace');
export const OPINION_RULES: readonly RuleInfo[] = [
  ...Object.values(CATALOG_OPINIONS),
  ...Object.values(TRACE_OPINIONS),
];
