import {
  CHANGE_KINDS,
  CHANGE_VERDICTS,
  type AcceptedClaim,
  type AcceptedFinding,
  type AcceptedMetrics,
  type BaselineChange,
  type Behaviour,
} from '../../formats/baseline.ts';
import type { Claim, ClaimStatus } from '../../formats/claims.ts';
import type { ContractChange } from '../../formats/diff.ts';
import { count } from '../../formats/words.ts';
import { claimId } from '../../judge/claims.ts';
import { whereOf } from '../../report/diff.ts';
import { diffContracts, paired } from '../contract.ts';
import { digestOf } from '../digests.ts';
import { keyOfAccepted, keyOfFinding } from './accepted.ts';
import type { Observed } from './behaviour.ts';

const ID_LENGTH = 6;

/** `states` is what the id stands for, so that a reason given for one change cannot pass another. */
type Draft = Omit<BaselineChange, 'id' | 'needs_reason'> & { states: unknown; needs_reason?: false };

export interface Changes {
  changes: BaselineChange[];
  reworded: string[];
}

export function changesBetween(before: Behaviour, after: Behaviour, observed: Observed): Changes {
  const contract = diffContracts(before.contract, after.contract);
  const drafts = [
    ...contractChanges(contract.changes, after),
    ...claimChanges(before.claims, after.claims, observed.claims),
    ...probeChanges(before, after, observed),
    ...findingChanges(before.findings, after.findings, observed),
    ...metricChanges(before.metrics, after.metrics),
  ];
  const rank = ({ verdict, kind }: Draft): number =>
    CHANGE_VERDICTS.indexOf(verdict) * CHANGE_KINDS.length + CHANGE_KINDS.indexOf(kind);
  return { changes: withIds(drafts.sort((a, b) => rank(a) - rank(b))), reworded: contract.reworded };
}

/** As in git, an id is longer only where a short one would stand for two changes. */
function withIds(drafts: Draft[]): BaselineChange[] {
  const byDigest = new Map(
    drafts.map((each) => [digestOf(JSON.stringify([each.kind, each.subject, each.states])), each]),
  );
  const uses = new Map<string, number>();
  for (const digest of byDigest.keys())
    uses.set(digest.slice(0, ID_LENGTH), (uses.get(digest.slice(0, ID_LENGTH)) ?? 0) + 1);
  return [...byDigest].map(([digest, { states: _states, needs_reason = true, ...change }]) => {
    const short = digest.slice(0, ID_LENGTH);
    return { id: uses.get(short) === 1 ? short : digest, ...change, needs_reason };
  });
}

function contractChanges(changes: ContractChange[], after: Behaviour): Draft[] {
  const tools = new Map(after.contract.tools.map((tool) => [tool.name, tool]));
  return changes.map((change) => {
    const { tool, severity, message } = change;
    const now = tool === undefined ? undefined : tools.get(tool);
    const isNew = severity === 'additive' || change.change.endsWith('-added');
    return {
      kind: 'contract',
      subject: whereOf(change),
      verdict: severity === 'breaking' ? 'regressed' : isNew ? 'added' : 'changed',
      message,
      impact: severity,
      tool,
      states: [change.change, message, now?.input_schema, now?.output_schema],
    };
  });
}

const STATUS_WORDS: Record<ClaimStatus, string> = {
  holds: 'holds',
  fails: 'fails',
  not_evaluated: 'not evaluated',
};

function claimChanges(before: AcceptedClaim[], after: AcceptedClaim[], observed: Claim[]): Draft[] {
  const pairs = paired(before, after, claimId);
  const cameOrWent = new Set(pairs.flatMap(([id, was, is]) => (was && is ? [] : id)));
  const details = new Map(observed.map((claim) => [claim.id, claim]));
  return pairs.flatMap(([id, was, is]): Draft[] => {
    if (was?.status === is?.status && was?.assertion === is?.assertion) return [];
    // A whole trial that came or went is one change, but for what fails in it.
    const outcome = claimId({ ...(is ?? was)!, check: 'passes' });
    if (outcome !== id && cameOrWent.has(outcome) && is?.status !== 'fails') return [];
    const { detail, evidence_pointer: at } = details.get(id) ?? {};
    const [from, to] = [was, is].map((each) => each && STATUS_WORDS[each.status]);
    const step = !is
      ? `Gone (it ${from === 'holds' ? 'held' : `was: ${from}`})`
      : was
        ? `${from} → ${to}`
        : `New, ${to}`;
    const earlier = was && is && was.assertion !== is.assertion ? `It was: ${was.assertion}` : undefined;
    return [
      {
        kind: 'claim',
        subject: id,
        verdict: claimVerdict(was?.status, is?.status),
        message: [`${step}: ${(is ?? was)!.assertion}`, detail, earlier].filter(Boolean).join(' '),
        location: at && {
          file: at.file,
          line: at.start_line,
          column: 1,
          end_line: at.end_line,
          end_column: 1,
        },
        states: [was?.status, was?.assertion, is?.status, is?.assertion],
      },
    ];
  });
}

function claimVerdict(was: ClaimStatus | undefined, is: ClaimStatus | undefined): Draft['verdict'] {
  if (!is) return 'removed';
  if (was === is) return 'changed';
  if (is === 'fails' || was === 'holds') return 'regressed';
  if (!was) return 'added';
  return is === 'holds' ? 'fixed' : 'changed';
}

function probeChanges(before: Behaviour, after: Behaviour, observed: Observed): Draft[] {
  const results = new Map(observed.probes.map((result) => [result.id, result]));
  return paired(before.probes, after.probes, ({ id, probe }) => `${probe} ${id}`).flatMap(
    ([, was, is]): Draft[] => {
      const [from, to] = [was, is].map(
        (each) => each && (each.passed ? 'passed' : (each.reason ?? 'failed')),
      );
      if (from === to) return [];
      const { id, probe } = (is ?? was)!;
      const result = is && results.get(id);
      const step = !is ? 'The case is gone.' : was ? `${from} → ${to}.` : `New, ${to}.`;
      const ifFailing = was?.passed === false ? 'changed' : 'regressed';
      return [
        {
          kind: 'probe',
          subject: id,
          verdict: !is ? 'removed' : is.passed ? (was ? 'fixed' : 'added') : ifFailing,
          message: [step, result?.message].filter(Boolean).join(' '),
          tool: result?.tool,
          states: [probe, from, to],
        },
      ];
    },
  );
}

function findingChanges(before: AcceptedFinding[], after: AcceptedFinding[], observed: Observed): Draft[] {
  const places = new Map(observed.findings.map((finding) => [keyOfFinding(finding), finding.location]));
  return paired(before, after, keyOfAccepted).flatMap(([key, was, is]): Draft[] => {
    const [from, to] = [was, is].map((each) => (each ? (each.count ?? 1) : 0)) as [number, number];
    if (from === to && was!.severity === is!.severity) return [];
    const isWorse = to > from || (is?.severity === 'error' && was?.severity === 'warning');
    const { rule, tool, severity, message } = (is ?? was)!;
    const step =
      was && is
        ? `${count(from, was.severity)} → ${count(to, severity)}`
        : `${is ? 'New' : 'Mended'} ${severity}`;
    return [
      {
        kind: 'finding',
        subject: [tool, rule].filter(Boolean).join(' › '),
        verdict: isWorse ? 'regressed' : 'fixed',
        message: `${step}: ${message}`,
        needs_reason: isWorse ? undefined : false,
        tool,
        rule,
        location: places.get(key),
        states: [key, was?.severity, from, is?.severity, to],
      },
    ];
  });
}

function metricChanges(before: AcceptedMetrics[], after: AcceptedMetrics[]): Draft[] {
  return paired(before, after, ({ trial }) => trial).flatMap(([trial, was, is]): Draft[] => {
    if (!was || !is) return [];
    const moved = (Object.keys(is) as (keyof AcceptedMetrics)[]).filter((name) => was[name] !== is[name]);
    if (moved.length === 0) return [];
    // With no call there is no first call to be wrong, and a call that is missed fails a claim.
    const isWorse =
      is.tool_call_count > 0 &&
      moved.some((name) =>
        typeof is[name] === 'number' ? is[name] > Number(was[name]) : is[name] === false,
      );
    const message = `${moved.map((name) => `${name} ${was[name]} → ${is[name]}`).join(', ')}.`;
    return [
      {
        kind: 'metrics',
        subject: trial,
        verdict: isWorse ? 'regressed' : 'fixed',
        message,
        needs_reason: isWorse ? undefined : false,
        states: message,
      },
    ];
  });
}
