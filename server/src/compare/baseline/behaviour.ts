import type { AcceptedFinding, AcceptedMetrics, BaselineCounts, Behaviour } from '../../formats/baseline.ts';
import type { Claim, ClaimStatus } from '../../formats/claims.ts';
import type { Finding } from '../../formats/finding.ts';
import { isObject, member, type Json } from '../../formats/json.ts';
import { sortedBy, sum } from '../../formats/lists.ts';
import type { CaseResult } from '../../formats/probe-report.ts';
import type { TrialReport } from '../../formats/run-report.ts';
import type { Contract } from '../contract.ts';
import { keyOfAccepted, keyOfFinding, placeOf } from './accepted.ts';

/** Today's results, with the detail that a baseline does not keep. */
export interface Observed {
  contract: Contract;
  claims: Claim[];
  trials: TrialReport[];
  probes: CaseResult[];
  /** Errors and warnings. */
  findings: Finding[];
}

export function trialId({ case_id, model, repeat }: Pick<Claim, 'case_id' | 'model' | 'repeat'>): string {
  return `${case_id}@${model}#${repeat}`;
}

/** The same bytes whatever order the server, the files or the probes gave things in. */
export function behaviourOf({ contract, claims, trials, probes, findings }: Observed): Behaviour {
  return inOrder({
    claims: claims.map(({ case_id, model, repeat, check, status, assertion }) => ({
      case_id,
      model,
      repeat,
      check,
      status,
      assertion,
    })),
    metrics: trials.flatMap(metricsOf),
    probes: probes.map(({ id, probe, passed, reason }) => ({ id, probe, passed, reason })),
    findings: acceptedOf(findings),
    contract: {
      tools: contract.tools.map((tool) => ({
        ...tool,
        input_schema: canonical(tool.input_schema),
        output_schema: canonical(tool.output_schema),
      })),
      // Listed resources are left out: they are often the server's data.
      prompts: (contract.prompts ?? []).map((prompt) => ({
        name: textAt(prompt, 'name'),
        arguments: sortedBy(
          [member(prompt, 'arguments') ?? []]
            .flat()
            .map((each) => ({ name: textAt(each, 'name'), required: member(each, 'required') === true })),
          ({ name }) => name,
        ),
      })),
      resourceTemplates: (contract.resourceTemplates ?? []).map((each) => ({
        uriTemplate: textAt(each, 'uriTemplate'),
      })),
    },
  });
}

const textAt = (entry: Json, key: string): string => String(member(entry, key));

function inOrder({ claims, metrics, probes, findings, contract }: Behaviour): Behaviour {
  return {
    claims: sortedBy(claims, (claim) => `${trialId(claim)} ${claim.check}`),
    metrics: sortedBy(metrics, ({ trial }) => trial),
    probes: sortedBy(probes, ({ id }) => id),
    findings: sortedBy(findings, keyOfAccepted),
    contract: {
      tools: sortedBy(contract.tools, (tool) => `${tool.name}\0${JSON.stringify(tool)}`),
      prompts: sortedBy(contract.prompts!, (each) => JSON.stringify(each)),
      resourceTemplates: sortedBy(contract.resourceTemplates!, (each) => JSON.stringify(each)),
    },
  };
}

const SETS = new Set(['required', 'enum', 'type']);
const DATA = new Set(['default', 'const']);

/** Members and sets in order: a server that builds them from a hash set gives them in a new one at each start. */
function canonical(value: Json | undefined, isData = false): Json | undefined {
  if (Array.isArray(value)) return value.map((each) => canonical(each, isData)!);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    sortedBy(Object.entries(value), ([key]) => key).map(([key, part]) => {
      const isSet = !isData && SETS.has(key) && Array.isArray(part);
      const ordered = canonical(part, isData || isSet || DATA.has(key))!;
      return [key, isSet ? sortedBy(ordered as Json[], (each) => JSON.stringify(each)) : ordered];
    }),
  );
}

function metricsOf(trial: TrialReport): AcceptedMetrics[] {
  if (!trial.metrics) return [];
  const {
    wall_clock_ms: _time,
    tokens_in: _in,
    tokens_out: _out,
    cost_usd: _cost,
    ...counts
  } = trial.metrics;
  return [{ trial: trialId(trial), ...counts }];
}

function acceptedOf(findings: readonly Finding[]): AcceptedFinding[] {
  const accepted = new Map<string, AcceptedFinding>();
  for (const finding of sortedBy(findings, ({ severity, message }) => severity + message)) {
    const { rule, tool, severity, message } = finding;
    const key = keyOfFinding(finding);
    const first = accepted.get(key);
    if (!first) {
      const level = severity === 'error' ? severity : 'warning';
      accepted.set(key, { rule, tool, at: placeOf(finding), severity: level, count: undefined, message });
    } else if (first.severity === severity) first.count = (first.count ?? 1) + 1;
  }
  return [...accepted.values()];
}

export function countsOf({ claims, probes, findings, contract }: Behaviour): BaselineCounts {
  const claimed = (wanted: ClaimStatus): number => claims.filter(({ status }) => status === wanted).length;
  const found = (wanted: string): number =>
    sum(findings, ({ severity, count = 1 }) => (severity === wanted ? count : 0));
  const passed = probes.filter((probe) => probe.passed).length;
  return {
    tools: contract.tools.length,
    claims: { holds: claimed('holds'), fails: claimed('fails'), not_evaluated: claimed('not_evaluated') },
    probes: { passed, failed: probes.length - passed },
    findings: { error: found('error'), warning: found('warning') },
  };
}
