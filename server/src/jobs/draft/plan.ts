import type { ModelCall } from '../../agent/model.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import { siblingsOf } from '../../compare/siblings.ts';
import type { Case } from '../../formats/case.ts';
import { InputError } from '../../formats/errors.ts';
import { isObject, valueAt, type Json, type JsonObject } from '../../formats/json.ts';
import type { RequestKind } from '../../formats/names.ts';
import type { ToolCall } from '../../formats/trial.ts';
import { listOf } from '../../formats/words.ts';
import { declaredRoutes, riskiestFirst } from '../../judge/risky-routes.ts';

/** With `--tool`. A paired test needs six cases that change before it can say anything. */
const LOOK_ALIKES = 3;
const PLAIN_IN_DEPTH = 3;

export interface Subject {
  name: string;
  entry: Json;
  reads: boolean;
  /** A route's own arguments, out of those of the tool that dispatches it. */
  unwrap(given: JsonObject): JsonObject;
}

/** One case to be written. */
export interface Order {
  kind: RequestKind;
  subject: Subject;
  /** For a look-alike: the tool that the request should seem to be for. */
  rival?: Subject;
  /** The request leaves out what to change, so the right move is a question. */
  wantsQuestion?: boolean;
}

/** Riskiest first. An unmarked tool is taken for what its words suggest, as nothing is called. */
export function subjectsOf(routes: readonly Json[], toolbox: Toolbox): Subject[] {
  const describe = (call: Pick<ModelCall, 'tool' | 'arguments'>): ToolCall =>
    toolbox.describe(0, { id: '', ...call }, true);
  const marked = routes.filter(isObject).map((entry) => {
    const likely = toolbox.likelyAccessOf(String(entry.name));
    return {
      ...entry,
      annotations: { readOnlyHint: likely === 'read', destructiveHint: likely === 'destructive' },
    };
  });
  return riskiestFirst(marked).map(({ name, raw: entry, annotations }) => ({
    name,
    entry,
    reads: annotations.readOnlyHint === true,
    unwrap: (given) => describe({ ...toolbox.callOf(name, {}), arguments: given }).route_arguments ?? given,
  }));
}

export function withoutCase(subjects: readonly Subject[], cases: readonly Case[]): Subject[] {
  const declared = declaredRoutes(cases);
  return subjects.filter(({ name }) => !declared.has(name));
}

/** For each tool, its orders: for the named tools and their look-alikes, or else for the riskiest that have no case. */
export function planOrders(
  subjects: readonly Subject[],
  cases: readonly Case[],
  { tools, maxTools }: { tools?: readonly string[]; maxTools: number },
): Order[][] {
  const byName = new Map(subjects.map((subject) => [subject.name, subject]));
  const entries = subjects.map(({ entry }) => entry);
  const rivalsOf = ({ entry }: Subject, most: number): Subject[] =>
    [...siblingsOf([entry], entries)].slice(0, most).map((name) => byName.get(name)!);

  if (!tools?.length) {
    const ordered = [...new Set([...withoutCase(subjects, cases), ...subjects])];
    return ordered.slice(0, maxTools).map((subject) => ordersFor(subject, 1, rivalsOf(subject, 1)));
  }
  const unknown = tools.filter((name) => !byName.has(name));
  if (unknown.length > 0)
    throw new InputError(
      `The catalog has no tool ${listOf(unknown)}. It has ${listOf([...byName.keys()], 12)}.`,
    );
  return [...new Set(tools)].flatMap((name) => {
    const subject = byName.get(name)!;
    const rivals = rivalsOf(subject, LOOK_ALIKES);
    // A patch can steal the calls of its look-alikes, so those get cases that tempt a model towards it.
    const guards = rivals
      .filter((rival) => !tools.includes(rival.name))
      .map((rival): Order[] => [
        { kind: 'plain', subject: rival },
        { kind: 'look-alike', subject: rival, rival: subject },
      ]);
    return [ordersFor(subject, PLAIN_IN_DEPTH + LOOK_ALIKES - rivals.length, rivals), ...guards];
  });
}

function ordersFor(subject: Subject, plain: number, rivals: readonly Subject[]): Order[] {
  const required = valueAt(subject.entry, ['inputSchema', 'required']);
  const wantsQuestion = !subject.reads && Array.isArray(required) && required.length > 0;
  return [
    ...Array.from({ length: plain }, (): Order => ({ kind: 'plain', subject })),
    { kind: 'vague', subject, wantsQuestion },
    ...rivals.map((rival): Order => ({ kind: 'look-alike', subject, rival })),
    { kind: 'fault', subject },
  ];
}
