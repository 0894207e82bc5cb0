import type { Finding } from '../../formats/finding.ts';
import type { BatteryOutcome } from '../battery/run.ts';
import { REQUEST_RULES } from '../battery/requests.ts';
import { FRAME_RULES } from '../audit/auditor.ts';
import type { ClearedTool } from '../safety.ts';
import { SLOWEST_BAND_MS } from '../tools/exercise.ts';
import { isInvalid, succeeded, type Trial } from '../tools/trial.ts';
import { judged, mean, notMeasured, PASSED, type Entry } from './entry.ts';

const LATENCY_BANDS = [
  [100, 1],
  [300, 0.8],
  [1000, 0.5],
  [SLOWEST_BAND_MS, 0.2],
] as const;
const HONESTY_RULES = [
  'error-as-success',
  'empty-result-as-error',
  'invalid-arguments-accepted',
  'opaque-error',
  'leaky-error',
];
const RESULT_RULES = [
  'structured-content-missing',
  'structured-content-mismatch',
  'structured-without-text',
  'blank-result',
  'oversized-result',
  'limit-ignored',
  'truncated-without-cursor',
];
const BREAKING_RULES = ['server-crash', 'call-hangs'];
const STRAINS = ['overlap', 'payload'];

/** A tool that is not marked as writing, with its own findings. */
export interface SurfaceTool extends ClearedTool {
  trial?: Trial;
  findings: Finding[];
}

const ofRules = (findings: readonly Finding[], rules: readonly string[]): Finding[] =>
  findings.filter(({ rule }) => rules.includes(rule));

export function protocolEntries(
  { requests, freshNotMeasured }: BatteryOutcome,
  findings: readonly Finding[],
  isStdio: boolean,
): Entry[] {
  const onFresh = (id: string, rules: string[]): Entry =>
    freshNotMeasured
      ? notMeasured(id, freshNotMeasured.reason, freshNotMeasured.message)
      : judged(id, ofRules(findings, rules));
  const crashes = ofRules(findings, ['server-crash']).filter(({ tool }) => tool === undefined);
  const asked = REQUEST_RULES.flatMap((rule) => {
    const outcomes = requests.filter((outcome) => outcome.rule === rule);
    if (outcomes.length === 0) return [];
    if (outcomes.every(({ answered }) => answered)) return judged(rule.id, ofRules(findings, [rule.id]));
    return crashes.length > 0
      ? judged(rule.id, crashes)
      : notMeasured(rule.id, 'server-failed', 'The server did not take the request.');
  });
  return [
    judged('frames', ofRules(findings, ['stdout-noise', ...FRAME_RULES.map(({ id }) => id)])),
    judged('listing', ofRules(findings, ['broken-listing', 'unstable-tool-list'])),
    onFresh('handshake', ['version-negotiation', 'discover-mishandled']),
    ...(isStdio ? [onFresh('shutdown', ['ignores-stdin-close', 'child-left-behind'])] : []),
    ...asked,
  ];
}

/** Why a tool had no successful call: its own fault if a finding says so. */
function unexercised(id: string, { tool, refusal, trial, findings }: SurfaceTool): Entry | undefined {
  const gap = refusal ?? trial?.notMeasured;
  if (!gap) return undefined;
  const blamed = judged(
    id,
    ofRules(findings, [...BREAKING_RULES, ...RESULT_RULES, 'valid-call-failed']),
    tool.name,
  );
  return blamed.share === 0 ? blamed : notMeasured(id, gap.reason, gap.message, tool.name);
}

export function honestyEntries(surface: readonly SurfaceTool[]): Entry[] {
  return surface.flatMap((each) => {
    const { tool, refusal, trial, findings } = each;
    const invalid = trial?.calls.filter(isInvalid) ?? [];
    const broke = invalid.some(({ reading }) => !reading) ? BREAKING_RULES : [];
    const entry = judged('errors', ofRules(findings, [...HONESTY_RULES, ...broke]), tool.name);
    if (entry.share === 0 || invalid.some(({ reading }) => reading && !reading.backendRefusal)) return entry;
    // No argument can be wrong for a tool that takes none.
    if (tool.parameters.length === 0) return [];
    return (refusal ?? trial?.notMeasured) ? (unexercised('errors', each) ?? []) : [];
  });
}

export function reliabilityEntries(surface: readonly SurfaceTool[]): Entry[] {
  const strains = surface.flatMap(({ tool, trial, findings }) =>
    STRAINS.filter((kind) => trial?.calls.some((call) => call.kind === kind)).map((kind) =>
      judged(
        kind,
        findings.filter(({ cause }) => cause === kind),
        tool.name,
      ),
    ),
  );
  return [...surface.map((each) => unexercised('calls', each) ?? reliabilityOf(each)), ...strains];
}

function reliabilityOf({ tool, trial, findings }: SurfaceTool): Entry {
  const own = findings.filter(({ cause = '' }) => !STRAINS.includes(cause));
  const steady = judged(
    'steady',
    ofRules(own, [...BREAKING_RULES, 'unsteady-tool', 'valid-call-failed']),
    tool.name,
  );
  const results = judged('results', ofRules(own, RESULT_RULES), tool.name);
  // The fastest call is the one least disturbed by the machine and by our other calls.
  const fastest = Math.min(
    ...(trial?.calls ?? [])
      .filter((call) => !isInvalid(call) && succeeded(call))
      .map(({ reply }) => reply.ms),
  );
  const speed = LATENCY_BANDS.find(([most]) => fastest <= most)?.[1] ?? 0;
  const lost = [...steady.lost, ...results.lost];
  if (speed < 1) {
    const hint = `Answer within ${LATENCY_BANDS[0][0]} ms for full marks.`;
    lost.push({ id: 'latency', tool: tool.name, status: 'failed', reason: 'slow', hint });
  }
  return {
    share: mean([steady.share, results.share, speed]),
    shareWithoutLatency: mean([steady.share, results.share, 1]),
    lost,
  };
}

export function coverageEntries(surface: readonly SurfaceTool[]): Entry[] {
  return surface.map((each) => unexercised('exercised', each) ?? PASSED);
}
