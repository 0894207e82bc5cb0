import { digestOf } from '../../agent/digest.ts';
import { idsOfShard } from '../../compare/runs/split.ts';
import { InputError } from '../../formats/errors.ts';
import { Outline, type Shard } from '../../formats/run-selection.ts';
import { count } from '../../formats/words.ts';
import { readTrace } from '../../judge/trace.ts';
import type { Run } from './state.ts';

/** It comes after the surveys, so that every shard sees the catalogs that the whole run would. */
export function narrowToShard(run: Run): void {
  const { shard } = run.settings;
  if (!shard) return;
  const ids = run.cases.map((selected) => selected.case.case_id);
  if (ids.length < shard.count) {
    throw new InputError(
      `${count(ids.length, 'case')} cannot fill ${shard.count} shards, and an empty one would measure nothing. Use at most ${ids.length}.`,
    );
  }
  const own = idsOfShard(ids, shard);
  run.wholeSelection = run.cases;
  run.cases = run.cases.filter((selected) => own.has(selected.case.case_id));
}

/** What `merge` needs beyond the report. */
export function shardOf(run: Run): Shard | undefined {
  const { settings, config, surveys, paths } = run;
  if (!settings.shard) return undefined;
  const { mode, execute, recordedResults, allowMutation, skipUnavailable, maxAgeDays, fixtures } = settings;
  const digest = (...parts: unknown[]): string => digestOf(paths.hide(run.context.redact(parts)));
  return {
    ...settings.shard,
    alike: {
      mode: digest(mode, execute, recordedResults, fixtures),
      models: digest(settings.models),
      repeats: digest(settings.repeat),
      flags: digest(allowMutation, skipUnavailable, maxAgeDays, settings.maxCost),
      configuration: digest(config),
      // A shard that could not reach the server says so itself, and belongs to the run all the same.
      ...(!run.startFailure && {
        catalog: digest([...new Set(surveys.map(({ digests }) => digestOf(digests)))].sort()),
      }),
    },
    case_findings: run.caseFindings.length,
    outlines: [...run.results.values()].flatMap(({ events }) =>
      events ? Outline.parse(readTrace(events)) : [],
    ),
  };
}
