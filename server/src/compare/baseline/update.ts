import { isReason } from '../../formats/baseline-words.ts';
import type { Baseline, BaselineChange, Behaviour, LogEntry } from '../../formats/baseline.ts';
import { InputError } from '../../formats/errors.ts';
import type { Acknowledgement } from '../../formats/job.ts';
import { listOf } from '../../formats/words.ts';
import { keyOfAccepted } from './accepted.ts';

const quoted = (ids: string[]): string =>
  listOf(
    ids.map((id) => `"${id}"`),
    8,
  );

/** Each id's reason. It takes no measuring, so a slip is refused at once. */
export function reasonsOf(acknowledged: readonly Acknowledgement[]): Map<string, string> {
  const blank = acknowledged.filter(({ reason }) => !isReason(reason)).map(({ id }) => id);
  if (blank.length > 0)
    throw new InputError(`The reason for ${quoted(blank)} is blank. Say why the change is right.`);
  const reasons = new Map<string, string>();
  for (const { id, reason } of acknowledged) {
    if ((reasons.get(id) ?? reason.trim()) !== reason.trim())
      throw new InputError(`"${id}" is given two reasons. Give it one.`);
    reasons.set(id, reason.trim());
  }
  return reasons;
}

/** Why the reasons cannot be taken, if they name what is no change. */
export function unknownIds(
  reasons: Map<string, string>,
  changes: readonly BaselineChange[],
): string | undefined {
  const known = new Set(changes.map(({ id }) => id));
  const unknown = [...reasons.keys()].filter((id) => !known.has(id));
  if (unknown.length === 0) return undefined;
  return `No change has the id ${quoted(unknown)}, so nothing was written. An id stands for one change as it was listed: it lapses once that is accepted, undone or changed again.`;
}

/** Today's behaviour as the baseline, with the reasons added to its log. */
export function updated(
  baseline: Baseline,
  today: Behaviour,
  changes: readonly BaselineChange[],
  reasons: Map<string, string>,
  date: string,
): Baseline {
  const entries = new Map<string, LogEntry>();
  for (const { id, kind, subject, verdict } of changes) {
    const reason = reasons.get(id);
    if (reason === undefined) continue;
    if (!entries.has(reason)) entries.set(reason, { date, reason, changes: [] });
    entries.get(reason)!.changes.push({ id, kind, subject, verdict });
  }
  // A message that only reads otherwise would be noise in the pull request.
  const messages = new Map(baseline.findings.map((each) => [keyOfAccepted(each), each.message]));
  const findings = today.findings.map((each) => ({
    ...each,
    message: messages.get(keyOfAccepted(each)) ?? each.message,
  }));
  return { ...baseline, ...today, findings, log: [...baseline.log, ...entries.values()] };
}
