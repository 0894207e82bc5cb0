import { isLeftOutOnPurpose, isMeasured } from '../../formats/run-reasons.ts';
import type { RunReport } from '../../formats/run-report.ts';
import { count, listOf } from '../../formats/words.ts';
import { statusText } from '../../report/run-summary.ts';
import { modelsOf } from './trials.ts';

const NAMED = 4;

/**
 * Why a report's figures would mislead under this label. A bad result is never a reason.
 * `today` has the digest of each case that the report's files hold now.
 */
export function refusalsOf(report: RunReport, label: string, today: ReadonlyMap<string, string>): string[] {
  const { environment, selection, shard, trials, findings, freshness } = report;
  const unfinished = statusText(report);
  if (unfinished !== undefined) return [unfinished];
  if (shard && shard.count > 1) return [`It is shard ${shard.index}/${shard.count}. Merge the shards first.`];
  if (!trials.some((trial) => isMeasured(trial) && trial.model !== 'fixed')) return ['It measured no model.'];

  const noise = trials.filter((trial) => !isMeasured(trial) && !isLeftOutOnPurpose(trial));
  const cases = selection?.cases ?? [];
  const changed = cases.flatMap(({ case_id, digest }) => (today.get(case_id) === digest ? [] : case_id));
  // Those that the flags left out, and those that have been written since.
  const leftOut = Math.max(selection?.left_out ?? 0, today.size - cases.length);
  const unknown = unknownsOf(report);
  const says = (word: string): boolean =>
    label
      .toLowerCase()
      .split(/[^\p{L}]+/u)
      .includes(word);
  return [
    says('live') &&
      !environment.server_exercised &&
      `The label says "live", but no call of this ${environment.mode} run reached a server.`,
    leftOut > 0 &&
      !says('targeted') &&
      `It leaves out ${count(leftOut, 'case')} of its files. Run them all, or put "targeted" in the label.`,
    noise.length > 0 &&
      `It holds noise of the harness: ${count(noise.length, 'trial')} ended in ${listOf([...new Set(noise.map(({ reason }) => String(reason)))])}. Mend that and run again.`,
    // Our prompt is fixed and neutral, so only a request can coach. It takes the catalog to tell.
    findings.some(({ rule }) => rule === 'leaky-request') &&
      'It is coached: a request gives its answer away (leaky-request). Reword it, or give the reason in "leak_waivers".',
    environment.scripted && 'Its model is scripted, so it says nothing of a real one.',
    unknown.length > 0 && `Its provenance is incomplete: it does not give ${listOf(unknown)}.`,
    freshness?.catalog_checked === false &&
      "Its cassettes were not held against today's catalog. Replay with a server or --tools-file.",
    changed.length > 0 && `The suite has changed since the run: ${listOf(changed, NAMED)}. Run again.`,
  ].filter((each) => typeof each === 'string');
}

function unknownsOf(report: RunReport): string[] {
  const { server, recorded, catalog_digests, prompt_digests, models } = report.environment;
  const asked = models.filter(({ id }) => modelsOf(report).includes(id));
  const known = {
    'its cases': report.selection,
    "the server's name": server.name,
    "the server's version": server.version,
    'when it was recorded': recorded,
    "the catalog's digest": catalog_digests[0],
    "the prompt's digest": prompt_digests[0],
    "each model's settings": asked.every(({ settings }) => settings),
  };
  return Object.entries(known).flatMap(([what, value]) => (value ? [] : what));
}
