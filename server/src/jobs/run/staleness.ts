import { digestOf } from '../../agent/digest.ts';
import { settingsOf } from '../../agent/settings.ts';
import { systemText } from '../../agent/system-text.ts';
import type { Digests } from '../../formats/trial.ts';
import type { SelectedCase } from './selection.ts';
import { FIXED, type Run } from './state.ts';
import type { Survey } from './survey.ts';

const NAMES: Record<keyof Digests, string> = {
  catalog: "the catalog's tools",
  instructions: "the server's instructions",
  request: 'the request',
  prompt: "the agent's prompt",
  settings: "the model's settings",
  conditions: 'the principal, fixture, faults, surface or confirmation',
};

/** Of all that shapes a trial but the catalog. `expected` does not: the model never sees it. */
export function caseDigests(
  run: Pick<Run, 'config' | 'context' | 'surface' | 'paths'>,
  selected: SelectedCase,
  model: string,
): Omit<Digests, keyof Survey['digests']> {
  const { request, fixed_calls, faults } = selected.case;
  const { principal, fixture } = selected.conditions;
  const digest = (...parts: unknown[]): string => digestOf(run.paths.hide(run.context.redact(parts)));
  const isFixed = model === FIXED;
  return {
    request: digest(
      request,
      fixed_calls?.map((call) => [call.tool, call.arguments ?? {}]),
    ),
    prompt: digest(isFixed || systemText(run.surface.kind)),
    settings: digest(isFixed || settingsOf(model, run.config)),
    conditions: digest(
      principal && [principal.name, principal.env, principal.headers],
      fixture && [fixture.name, fixture.version, fixture.env, fixture.setup, fixture.facts, fixture.ledger],
      faults,
      run.surface,
      run.config.confirmation,
    ),
  };
}

/** In words. What is not known on either side is taken as unchanged. */
export function changesSince(recorded: Digests, today: Partial<Digests>): string[] {
  return (Object.keys(NAMES) as (keyof Digests)[])
    .filter((key) => recorded[key] !== undefined && today[key] !== undefined && recorded[key] !== today[key])
    .map((key) => NAMES[key]);
}
