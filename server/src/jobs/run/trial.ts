import type { Cassette } from '../../agent/cassettes.ts';
import { Dispatcher } from '../../agent/dispatcher.ts';
import { FixtureFailure } from '../../agent/fixture.ts';
import { guardFor } from '../../agent/guard.ts';
import { converse, dispatchAll, type Dispatch, type Ending, type Recorder } from '../../agent/loop.ts';
import type { Model, Opening } from '../../agent/model.ts';
import { PortablePaths } from '../../agent/portable-paths.ts';
import { recordedConversation } from '../../agent/recorded-model.ts';
import { RecordedResults } from '../../agent/recorded-results.ts';
import { systemText } from '../../agent/system-text.ts';
import type { Case } from '../../formats/case.ts';
import type { JsonObject } from '../../formats/json.ts';
import { FORMATS } from '../../formats/names.ts';
import type { TrialEvent, TrialStart } from '../../formats/trial.ts';
import { fillFacts, fillText } from '../../judge/facts.ts';
import { flattenSteps, slotsOf } from '../../judge/steps.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import { Seat } from './seat.ts';
import type { Stage } from './stage.ts';
import { caseDigests } from './staleness.ts';
import type { PlannedTrial, Run } from './state.ts';
import type { Survey } from './survey.ts';

/** A case that lists no calls may still need several. */
const LEAST_TURN_CAP = 12;
const COMPLETE: readonly Ending['reason'][] = ['answer', 'turn-cap', 'malformed'];

export interface ReadyTrial extends PlannedTrial {
  survey: Survey;
  /** Who chooses the calls: a model, a cassette or, with neither, the case. */
  chooser?: Model;
  cassette?: Cassette;
  /** Schema mode: where the server's answers are looked up. */
  recordings?: Cassette[];
}

/** Throws an `InputError` for a fact that the fixture does not have. */
export function withFacts(testCase: Case, facts: JsonObject): Case {
  const { request, expected, fixed_calls, faults } = testCase;
  return {
    ...testCase,
    ...fillFacts({ expected, fixed_calls, faults }, facts),
    request: fillText(request, facts),
  };
}

/** All that the model is told. */
export function openingOf(
  run: Run,
  { case_id, request, expected, faults = [] }: Case,
  { toolbox }: Survey,
): Opening {
  const needed = [...flattenSteps(expected.calls), ...faults.flatMap(({ orders }) => orders ?? [])];
  return {
    system: systemText(run.surface.kind, toolbox.catalog.instructions),
    request,
    tools: toolbox.shown(
      case_id,
      needed.map(({ tool }) => tool),
    ),
  };
}

/** How many requests a model needs if it makes no slip. */
export function likelyTurns({ surface }: Run, { expected }: Case): number {
  return Math.max(slotsOf(expected.calls).length, 1) * (surface.kind === 'dynamic' ? 2 : 1) + 1;
}

/** The trial ran its course, whatever its outcome. */
export function isComplete(events: readonly TrialEvent[]): boolean {
  return events.every((event) => {
    if (event.type === 'state') return !event.lost;
    if (event.type !== 'end' || COMPLETE.includes(event.reason)) return true;
    return events.some((each) => each.type === 'provider_error' && each.kind === 'schema-rejected');
  });
}

/** Returns its events, free of secrets and scratch paths. Throws only if its fixture or server cannot be had at all. */
export async function playTrial(run: Run, trial: ReadyTrial, shared?: Stage): Promise<TrialEvent[]> {
  const { settings, context, config } = run;
  const { selected, survey, chooser, cassette, recordings } = trial;
  const seat = new Seat(run.stages, selected.conditions, survey.toolbox, shared);
  const seen: TrialEvent[] = [];
  const events: TrialEvent[] = [];
  const record: Recorder = (event) => {
    seen.push(event);
    const clean = seat.folders.reduce(
      (each, trialDir) => new PortablePaths({ trialDir }).hide(each),
      context.redact(event),
    );
    events.push(clean);
    run.show(trial, clean);
  };

  try {
    const stage = await seat.stage();
    if (settings.callsServer) await stage.connection();
    const { facts, folder } = stage.fixture;
    const testCase = withFacts(selected.case, facts);
    const opening = openingOf(run, testCase, survey);
    const permission = {
      disposable: selected.conditions.fixture?.disposable === true,
      allowMutation: settings.allowMutation === true,
    };
    const dispatcher = new Dispatcher({
      toolbox: survey.toolbox,
      shown: testCase.fixed_calls ? undefined : new Set(opening.tools.map(({ name }) => name)),
      faults: testCase.faults ?? [],
      server: settings.callsServer
        ? { backend: seat, guard: guardFor(permission, testCase, config.effects ?? {}, seen) }
        : undefined,
      recorded:
        recordings && new RecordedResults(new PortablePaths({ trialDir: folder }).restore(recordings)),
      record,
      redact: context.redact,
    });
    const dispatch: Dispatch = async (call) => {
      context.signal.throwIfAborted();
      return dispatcher.dispatch(call);
    };
    const choose = async (): Promise<Ending> => {
      if (chooser) {
        const turnCap = Math.max(LEAST_TURN_CAP, 2 * likelyTurns(run, testCase) + 2);
        return converse(chooser.start(opening, record), dispatch, turnCap, record);
      }
      if (cassette) {
        const recorded = new PortablePaths({ trialDir: folder }).restore(cassette);
        const turns = cassette.events.filter(({ type }) => type === 'turn').length;
        return converse(recordedConversation(recorded, facts), dispatch, turns, record);
      }
      const calls = testCase.fixed_calls!.map((call) => ({
        id: '',
        ...survey.toolbox.callOf(call.tool, call.arguments ?? {}),
      }));
      const outcome = await dispatchAll(calls, dispatch);
      return Array.isArray(outcome) ? { reason: 'answer' } : outcome;
    };

    record(startOf(run, trial, opening, facts));
    let ending: Ending;
    try {
      ending = await choose();
      await dispatcher.recordLedger();
      if (COMPLETE.includes(ending.reason))
        for (const check of testCase.expected.state ?? []) await dispatcher.readState(check);
      context.signal.throwIfAborted();
    } catch (error) {
      ending = endingOf(error, context.signal);
    }
    record({ type: 'end', ...ending });
    // An endpoint tells that it is scripted with its first answer.
    if (chooser?.scripted) events[0] = { ...(events[0] as TrialStart), scripted: true };
    return events;
  } finally {
    await seat.leave();
  }
}

function endingOf(error: unknown, signal: AbortSignal): Ending {
  if (signal.aborted) return { reason: 'cancelled' };
  if (error instanceof StartFailure) return { reason: 'server', message: error.message };
  if (error instanceof FixtureFailure) return { reason: 'fixture', message: error.message };
  throw error;
}

function startOf(run: Run, trial: ReadyTrial, { request, tools }: Opening, facts: JsonObject): TrialStart {
  const { selected, survey, model, repeat, chooser, cassette } = trial;
  const { principal, fixture } = selected.conditions;
  const { server, protocol } = survey.toolbox.catalog;
  return {
    type: 'trial',
    format: FORMATS.cassette,
    case_id: selected.case.case_id,
    model,
    scripted: chooser ? undefined : !cassette || cassette.start.scripted,
    repeat,
    stubbed: run.settings.callsServer ? undefined : true,
    recorded_at: cassette?.start.recorded_at ?? new Date().toISOString(),
    request,
    facts,
    principal: principal?.name,
    fixture: fixture && {
      name: fixture.name,
      version: fixture.version?.toString(),
      disposable: fixture.disposable === true,
    },
    surface: run.surface.kind,
    surface_name: run.surfaceName,
    tools_shown: tools.length,
    server: server && { ...server, protocol },
    settings: chooser?.settings ?? cassette?.start.settings ?? {},
    digests: { ...survey.digests, ...caseDigests(run, selected, model) },
  };
}
