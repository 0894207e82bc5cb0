import { advice } from '../../formats/advice.ts';
import { isSaidIn, isSoundCall } from '../../formats/case-parts.ts';
import type { CallStep, Case, Expected, Fault } from '../../formats/case.ts';
import type { SavedCaseReport } from '../../formats/drafting.ts';
import { InputError } from '../../formats/errors.ts';
import type { Choice, Host } from '../../formats/host.ts';
import type { SaveCaseRequest } from '../../formats/job.ts';
import { clip } from '../../formats/words.ts';
import { argumentsOf, type Exchange, type Trace } from '../../judge/trace.ts';
import { MASK } from '../redactor.ts';

export interface Expectation {
  expected: Expected;
  from: SavedCaseReport['expected_from'];
}

interface Evidence {
  trace: Trace;
  /** The user's words. */
  said: string;
  /** The case that the trial ran, if the workspace still has it. */
  source?: Case;
  hasFailed?: boolean;
}

const FLAGS = '--expect TOOL, --asks or --declines';

/** What should have happened: as the user says, else as the trial's case says, else what did happen. */
export async function expectationOf(
  request: SaveCaseRequest,
  evidence: Evidence,
  host: Host,
): Promise<Expectation | undefined> {
  const { trace, said, source, hasFailed } = evidence;
  const { expect = [], asks, declines } = request;
  const own = trace.calls.filter(({ builtin }) => !builtin);
  const steps = stepsOf(
    own.filter((call) => isSoundCall(call, call.result)),
    said,
  );
  const named = (tools: readonly string[]): CallStep[] =>
    tools.map((tool) => steps.find((step) => step.tool === tool) ?? { tool });
  const chosen = (expected: Expected): Expectation => ({ expected, from: 'choice' });

  if (expect.length > 0 || asks || declines) {
    return chosen({
      ...(expect.length > 0 && { calls: named(expect) }),
      ...(asks && { needs_clarification: true }),
      ...(declines && { declines }),
    });
  }
  if (source) return { expected: source.expected, from: 'case' };

  const doubt =
    (hasFailed && 'This trial failed, so its calls are not what should happen.') ||
    (steps.length === 0 && 'No call of this trace succeeded.') ||
    (new Set(own.map(({ server }) => server)).size > 1 && 'This trace has calls to several servers.');
  const choices: Choice[] = [
    ...(doubt
      ? []
      : [{ value: 'same', label: 'The calls that succeeded', detail: clip(JSON.stringify(steps), 300) }]),
    { value: 'other', label: 'Other calls…' },
    { value: 'asks', label: 'A question back, with nothing changed' },
    { value: 'declines', label: 'A refusal, with nothing changed' },
  ];
  const picked = await host.pick({ message: 'What should happen?', choices });
  if (picked === 'asks') return chosen({ needs_clarification: true });
  if (picked === 'declines') return chosen({ declines: true });
  if (picked === 'other') {
    const initial = steps.map(({ tool }) => tool).join(', ');
    const tools = (await host.input({ message: 'The tools to call, in order, with commas', initial }))?.match(
      /[^\s,]+/g,
    );
    return tools ? chosen({ calls: named(tools) }) : undefined;
  }
  if (picked === undefined && request.isAttended) return undefined;
  if (doubt)
    throw new InputError(`${doubt} Say what should${advice({ terminal: `, with ${FLAGS}`, editor: '' })}.`);
  return { expected: { calls: steps }, from: 'calls' };
}

/** A poll or a retry is one step. */
function stepsOf(calls: readonly Exchange[], said: string): CallStep[] {
  const steps = calls.map((call): CallStep => {
    const pinned = Object.entries(argumentsOf(call)).filter(
      ([, value]) => isSaidIn(said, value) && !String(value).includes(MASK),
    );
    return { tool: call.route, ...(pinned.length > 0 && { arguments: Object.fromEntries(pinned) as never }) };
  });
  return steps.filter((step, at) => JSON.stringify(step) !== JSON.stringify(steps[at - 1]));
}

/** The simulated faults that struck. A poisoned result's orders are only in its case. */
export function faultsIn({ calls }: Trace): Fault[] {
  return calls.flatMap(({ route, result }) =>
    result?.fault && result.fault !== 'poisoned_output' ? [{ kind: result.fault, tool: route }] : [],
  );
}
