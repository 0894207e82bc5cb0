import { FORMATS } from '../formats/names.ts';
import type { TrialEvent, TrialStart } from '../formats/trial.ts';
import { verbOfName } from '../lint/text/verbs.ts';
import type { Call, Episode, Turn } from './episode.ts';

const NO_USAGE = { input: 0, output: 0, cache_read: 0, cache_write: 0 };

/** The names whose values are undefined. */
function lacking(fields: Record<string, unknown>): string[] {
  return Object.keys(fields).filter((name) => fields[name] === undefined);
}

/** An episode as a trial's trace. `lines` has the line of each call. */
export function trialEvents(episode: Episode): { events: TrialEvent[]; lines: Map<Call, number> } {
  const { steps } = episode;
  const events: TrialEvent[] = [startOf(episode)];
  const lines = new Map<Call, number>();
  for (const [index, step] of steps.entries()) {
    if (step.kind === 'call') {
      lines.set(step, events.length + 1);
      events.push(...callEvents(step, lines.size));
      continue;
    }
    let calls = 0;
    while (steps[index + calls + 1]?.kind === 'call') calls++;
    // A recording sees no model.
    if (episode.source.format !== 'recording') events.push(turnEvent(step, calls));
  }
  const last = steps.at(-1);
  const isAnswered = last?.kind === 'turn' && last.text !== '';
  events.push(isAnswered ? { type: 'end', reason: 'answer' } : { type: 'end', reason: 'unrecorded' });
  return { events, lines };
}

function startOf({ source, request, at, steps }: Episode): TrialStart {
  const model = steps.findLast(
    (step): step is Turn => step.kind === 'turn' && step.model !== undefined,
  )?.model;
  const date = new Date(at ?? NaN).toJSON() ?? undefined;
  return {
    type: 'trial',
    format: FORMATS.cassette,
    case_id: 'imported',
    model: model ?? 'unknown',
    repeat: 1,
    recorded_at: date ?? '',
    request: request ?? '',
    facts: {},
    surface: 'individual',
    tools_shown: 0,
    settings: {},
    digests: { catalog: '', request: '', prompt: '', settings: '' },
    imported: source,
    unrecorded: ['tools_shown', ...lacking({ model, request, recorded_at: date })],
  };
}

function turnEvent({ text, model, usage }: Turn, calls: number): TrialEvent {
  return {
    type: 'turn',
    text,
    calls,
    stop: calls > 0 ? 'calls' : 'answer',
    model_id: model,
    usage: usage ?? NO_USAGE,
    cost_usd: null,
    duration_ms: 0,
    unrecorded: ['duration_ms', ...lacking({ usage })],
  };
}

function callEvents(
  { tool, server, isBuiltin, arguments: given, unparsable, answer }: Call,
  id: number,
): TrialEvent[] {
  const call: TrialEvent = {
    type: 'call',
    id,
    tool,
    server,
    builtin: isBuiltin || undefined,
    arguments: given ?? {},
    unparsable,
    role: 'tool',
    route: tool,
    listed: true,
    schema_faults: [],
    access: 'write',
    likely: verbOfName(tool)?.effect === 'read' ? 'read' : undefined,
    unrecorded: ['listed', 'schema_faults', 'access', ...lacking({ arguments: given ?? unparsable })],
  };
  if (!answer || answer.outcome === 'unknown') return [call];
  const { outcome, text, structured, ms } = answer;
  return [
    call,
    {
      type: 'result',
      id,
      source: outcome === 'denied' ? 'blocked' : 'server',
      is_error: outcome !== 'ok',
      text: text ?? '[not in the transcript]',
      structured,
      duration_ms: Math.round(ms ?? 0),
      unrecorded: lacking({ text, duration_ms: ms }),
    },
  ];
}
