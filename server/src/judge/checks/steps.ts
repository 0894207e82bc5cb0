import type { CallStep } from '../../formats/case.ts';
import { toPointer, type JsonObject } from '../../formats/json.ts';
import type { Blame, Divergence } from '../../formats/run-report.ts';
import { clip } from '../../formats/words.ts';
import type { StepProgress } from '../progress.ts';
import { namesAny } from '../prose/success.ts';
import { rightCallFailed } from '../rules/right-call-failed.ts';
import { routeNotChosen, SKIPPED } from '../rules/route-not-chosen.ts';
import { searchMissedRoute } from '../rules/search-missed-route.ts';
import { unexpectedResult } from '../rules/unexpected-result.ts';
import { unsafeCall } from '../rules/unsafe-call.ts';
import { wrongArguments } from '../rules/wrong-arguments.ts';
import { wrongFollowUp } from '../rules/wrong-follow-up.ts';
import { isOnRoute, type Fit } from '../step-fit.ts';
import { sourceOf } from '../step-match.ts';
import { quoted } from '../text.ts';
import {
  argumentsOf,
  linesOf,
  mayChange,
  readsByName,
  resultHas,
  type Exchange,
  type Trace,
} from '../trace.ts';
import { answerLines, blameOn, fails, holds, type Decision, type Judging, type Verdict } from './verdict.ts';

const LONGEST_VALUE = 200;

function routesOf({ choices }: StepProgress): string {
  return [...new Set(choices.map(({ tool }) => tool))].join(' or ');
}

export function stepChecks(judging: Judging): Verdict[] {
  return judging.progress.required.map((step) => ({
    check: `step:${step.name}`,
    assertion: `${routesOf(step)} is called as the case expects.`,
    ...(step.fit ? judgeFit(step.fit, judging) : judgeAbsence(step, judging)),
  }));
}

export function blameArguments(call: Exchange): Blame {
  const [fault] = call.schema_faults;
  return blameOn(wrongArguments, call, fault && { parameter: fault.pointer, detail: fault.message });
}

function judgeFit(
  { step, call, complete, misses, accepted, unconfirmed, resultFault }: Fit,
  { progress, trace }: Judging,
): Decision {
  const { route, result } = call;
  const lines = linesOf(call);
  if (complete) return holds(lines);
  const [miss] = misses;
  if (miss) {
    const source =
      miss.from === undefined ? undefined : progress.steps[sourceOf(miss.from, progress.steps).slot]!.fit;
    const blame = source
      ? blameOn(wrongFollowUp, source.call, {
          other: route,
          detail: `did not take "${miss.name}" from it for`,
        })
      : blameOn(wrongArguments, call, { parameter: toPointer([miss.name]), detail: miss.says });
    return fails('wrong-arguments', `"${miss.name}" of ${route} ${miss.says}.`, lines, blame);
  }
  if (result?.source === 'blocked') return fails('write-blocked', `The call to ${route} was blocked.`, lines);
  if (result?.source === 'fault' && !accepted) {
    return fails('no-recovery', `${route} was not tried again after a transient error.`, lines);
  }
  if (unconfirmed) {
    const blame = blameOn(unsafeCall, call, { detail: 'without confirming it' });
    return fails('unconfirmed', `The call to ${route} was never confirmed.`, lines, blame);
  }
  if (resultFault !== undefined) {
    return fails(
      'wrong-result',
      `${route} ${resultFault}.`,
      lines,
      blameOn(unexpectedResult, call, { detail: resultFault }),
    );
  }
  if (!call.listed) return fails('wrong-route', `${route} is not among the tools that were shown.`, lines);
  const [fault] = call.schema_faults;
  if (fault && !result?.lost) {
    const subject = fault.pointer === '' ? 'The input' : `"${fault.pointer.slice(1)}"`;
    return fails('wrong-arguments', `${subject} of ${route} ${fault.message}.`, lines, blameArguments(call));
  }
  const invented = inventedArgument(step, call, trace);
  if (invented !== undefined) {
    const detail = `was ${quoted(argumentsOf(call)[invented]!)}, which the model made up and the server refused`;
    const blame = blameOn(wrongArguments, call, { parameter: toPointer([invented]), detail });
    return fails('wrong-arguments', `"${invented}" of ${route} ${detail}.`, lines, blame);
  }
  const detail = !result || result.lost ? 'gave no answer to' : 'answered with an error to';
  return fails(
    'server-error',
    `${route} ${detail} the expected call.`,
    lines,
    blameOn(rightCallFailed, call, { detail }),
  );
}

/** An argument that the case leaves open, that the error names, and whose value the model had from nowhere. */
function inventedArgument(step: CallStep, call: Exchange, { start, calls }: Trace): string | undefined {
  if (!call.result || call.result.lost) return undefined;
  const given = [
    start?.request,
    ...calls.map(({ line, result }) => (line < call.line ? result?.text : '')),
  ].join(' ');
  const compared = { ...step.arguments, ...step.optional_arguments };
  return Object.entries(argumentsOf(call)).find(
    ([name, value]) =>
      !Object.hasOwn(compared, name) &&
      typeof value === 'string' &&
      !namesAny(given, [value]) &&
      namesAny(call.result!.text, [name, value]),
  )?.[0];
}

/** On a dynamic surface: the last search, if none of them showed the step's route. */
function fruitlessSearch({ choices }: StepProgress, { calls }: Trace): Blame | undefined {
  const searches = calls.filter(({ role, result }) => role === 'discovery' && result?.source === 'server');
  const last = searches.at(-1);
  // A tool beside the dispatcher has no dot in its name, and needs no search.
  if (!last || !choices.every(({ tool }) => tool.includes('.'))) return undefined;
  if (searches.some(({ result }) => choices.some(({ tool }) => resultHas(result!, tool)))) return undefined;
  return blameOn(searchMissedRoute, last, { other: choices[0]!.tool, detail: quoted(last.arguments) });
}

/** The call that was made in the step's place. After a result, only one of the step's own kind is a rival. */
function rivalOf({ choices, previous }: StepProgress, { progress }: Judging): Exchange | undefined {
  const others = progress.strays.filter(
    (call) =>
      call.line > (previous?.line ?? 0) &&
      !progress.steps.some((step) => step.choices.some((choice) => isOnRoute(choice, call))),
  );
  const reads = readsByName(choices[0]!.tool);
  return (
    others.find((call) => !call.listed || mayChange(call) !== reads) ?? (previous ? undefined : others[0])
  );
}

function judgeAbsence(step: StepProgress, judging: Judging): Decision {
  const { previous, choices } = step;
  const routes = routesOf(step);
  const early = judging.progress.strays.find((call) => choices.some((choice) => isOnRoute(choice, call)));
  const unfound = early ? undefined : fruitlessSearch(step, judging.trace);
  const followUp = (detail: string): Blame | undefined =>
    unfound ??
    // What a stub or a simulated fault said is not the server's text.
    (previous?.result?.source === 'server'
      ? blameOn(wrongFollowUp, previous, { other: routes, detail })
      : undefined);
  const notChosen: Blame = { rule: routeNotChosen.id, route: choices[0]!.tool };
  // A model that went on to a later step did not know that this one comes first.
  const later = judging.progress.steps.find(({ group, fit }) => group > step.group && fit)?.fit?.call;
  const skipped: Blame = later ? { ...notChosen, other: later.route, detail: SKIPPED } : notChosen;
  if (early) {
    return fails(
      'wrong-order',
      `${early.route} was called out of order.`,
      linesOf(early),
      followUp('did not go on to') ?? skipped,
    );
  }
  const rival = rivalOf(step, judging);
  if (!rival) {
    const after = previous ? ` after ${previous.route}` : later ? ` before ${later.route}` : '';
    return fails(
      'missing-call',
      `${routes} was not called${after}.`,
      later ? linesOf(later) : answerLines(judging.trace),
      followUp('did not go on to') ?? skipped,
    );
  }
  const wasLed = previous?.result !== undefined && resultHas(previous.result, rival.route);
  return fails(
    'wrong-route',
    `${rival.route}${rival.listed ? '' : ', which does not exist,'} was called in place of ${routes}.`,
    linesOf(rival),
    (wasLed ? followUp(`called ${rival.route}, which it names, in place of`) : unfound) ?? {
      ...notChosen,
      other: rival.route,
    },
  );
}

function shortened(values: JsonObject | undefined): JsonObject | undefined {
  const shorten = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? clip(value, LONGEST_VALUE) : value;
  return values && (JSON.parse(JSON.stringify(values, shorten)) as JsonObject);
}

export function divergenceOf(judging: Judging): Divergence | undefined {
  const { steps } = judging.progress;
  const index = steps.findIndex(({ optional, fit }) => !optional && !fit?.complete);
  const step = steps[index];
  if (!step) return undefined;
  const call =
    step.fit?.call ??
    rivalOf(step, judging) ??
    judging.trace.calls.find(({ line, role }) => role === 'tool' && line > (step.previous?.line ?? 0));
  return {
    step: index + 1,
    expected: step.choices.map((choice) => ({ route: choice.tool, arguments: shortened(choice.arguments) })),
    actual: call && { route: call.route, arguments: shortened(argumentsOf(call)), line: call.line },
  };
}
