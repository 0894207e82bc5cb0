import { causeOf } from '../../formats/blame.ts';
import type { Catalog } from '../../formats/catalog.ts';
import type { Config } from '../../formats/config.ts';
import type { Finding } from '../../formats/finding.ts';
import { toPath } from '../../formats/json.ts';
import { groupBy } from '../../formats/lists.ts';
import type { TrialReport } from '../../formats/run-report.ts';
import type { TrialEvent } from '../../formats/trial.ts';
import { triageFindings } from '../../judge/triage.ts';
import { callText } from '../../report/run-summary.ts';
import { withLintPatches } from '../run/patches.ts';

/** A description that failures are blamed on. */
export interface Blamed {
  tool: string;
  /** From the tool's entry. */
  path: string[];
  findings: Finding[];
  trials: TrialReport[];
}

/** The one with the most failed cases first. A fault of a tool's code or of a case is no description's. */
export function blamedTexts(trials: readonly TrialReport[], catalog: Catalog, config: Config): Blamed[] {
  const failed = trials.filter(({ outcome, blame }) => outcome === 'failed' && blame);
  const findings = withLintPatches(triageFindings(failed, catalog.tools), failed, catalog, config);
  const onTexts = findings.filter((finding) => descriptionAt(finding));
  const casesOf = (blamed: Blamed): number => new Set(blamed.trials.map(({ case_id }) => case_id)).size;
  return [...groupBy(onTexts, (finding) => JSON.stringify([finding.tool, descriptionAt(finding)])).values()]
    .map((own) => ({
      tool: own[0]!.tool!,
      path: descriptionAt(own[0]!)!,
      findings: own,
      trials: failed.filter(({ blame }) =>
        own.some(({ rule, cause }) => rule === blame!.rule && cause === causeOf(blame!)),
      ),
    }))
    .sort((a, b) => casesOf(b) - casesOf(a));
}

function descriptionAt({ rule, pointer = '' }: Finding): string[] | undefined {
  const path = toPath(pointer).slice(2);
  if (path.length === 0 || rule === 'schema-rejected') return undefined;
  if (path.length === 1) return ['description'];
  const isText = path.at(-1) === 'description' && path.at(-2) !== 'properties';
  return isText ? path : [...path, 'description'];
}

/** What the drafting model is told of a failed trial. It is given no tool's result. */
export function exampleOf({ divergence, message }: TrialReport, events: readonly TrialEvent[]): string {
  const [start] = events;
  const calls = events.flatMap((event) =>
    event.type === 'call'
      ? callText({ route: event.route, arguments: event.route_arguments ?? event.arguments })
      : [],
  );
  return [
    `The user asked: ${JSON.stringify(start?.type === 'trial' ? start.request : '')}`,
    divergence ? `Right: ${divergence.expected.map(callText).join(' or ')}.` : message,
    `The model called ${calls.slice(0, 3).join(', then ') || 'nothing'}.`,
  ].join(' ');
}
