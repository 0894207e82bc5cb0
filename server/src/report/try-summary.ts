import { LEAST_TO_CONFIRM } from '../compare/hold-out.ts';
import type { Json } from '../formats/json.ts';
import type {
  ArmUsage,
  Change,
  Comparison,
  ImproveReport,
  PairedCase,
  TryReport,
} from '../formats/try-report.ts';
import { count, dollars, listOf } from '../formats/words.ts';

const ORDER: readonly PairedCase['result'][] = ['lost', 'won', 'unmeasured', 'same'];
const ROLES = { patched: 'patched tool', sibling: 'sibling', other: 'no call' };

export const CASE_HEADS = ['case', 'expects', 'before', 'after', 'result'];

export function casesInOrder({ cases }: Comparison): PairedCase[] {
  return ORDER.flatMap((result) => cases.filter((each) => each.result === result));
}

export function caseRow({ case_id, role, added, result, before, after, firm }: PairedCase): string[] {
  const passes = [before, after].map(({ n, d }) => (d === 0 ? '-' : `${n}/${d}`));
  return [case_id, ROLES[role] + (added ? ', added' : ''), ...passes, result + (firm ? ', firmly' : '')];
}

export function placeOf({ tool, pointer, location }: Change): string {
  const place =
    location && !location.read_only ? `  ${location.file}:${location.line}:${location.column}` : '';
  return `${tool} ${pointer.slice(1)}${place}`;
}

export function valueText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function harmsText({ harms }: Comparison): string[] {
  return harms.map(
    ({ case_id, model, name, compared }) =>
      `${case_id}: ${name}, by ${model}, ${compared ? 'only with the patch' : 'with the patch; the trials without it did not get to run'}.`,
  );
}

export function usageText({ usage: { before, after } }: Comparison): string[] {
  if (before.passed.d === 0) return [];
  const shift = (label: string, of: (arm: ArmUsage) => number, shown: (amount: number) => string): string => {
    const percent = of(before) > 0 ? Math.round((of(after) / of(before) - 1) * 100) : 0;
    return `${label} ${shown(of(before))} → ${shown(of(after))}${percent === 0 ? '' : ` (${percent > 0 ? '+' : ''}${percent}%)`}`;
  };
  const whole = (amount: number): string => amount.toLocaleString('en-US');
  const parts = [
    `Passed ${before.passed.n} → ${after.passed.n} of ${count(before.passed.d, 'trial')}`,
    shift('calls', (arm) => arm.tool_calls, whole),
    shift('tokens', (arm) => arm.tokens, whole),
    ...(before.cost_usd === null ? [] : [shift('cost', (arm) => arm.cost_usd ?? 0, dollars)]),
  ];
  return [`${parts.join('; ')}.`];
}

export function verdictText({ verdict, leaning, summary, won, lost, p_value }: Comparison): string {
  const lean = verdict === 'unclear' && leaning !== 'neither' ? `, leaning ${leaning}` : '';
  return `Verdict: ${verdict}${lean}. ${summary}${won === lost ? '' : ` (Sign test over cases: p = ${Number(p_value.toPrecision(2))}.)`}`;
}

/** As a word of a shell's command. */
function quoted(name: string): string {
  return /^[\w.][\w./-]*$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
}

export function nextStepsOfTry(report: TryReport): string[] {
  if (report.verdict === 'helps') return ['"mcp-assay apply" puts an overlay into the source.'];
  if (report.verdict !== 'unclear' || report.usage.before.passed.d === 0 || report.harms.length > 0)
    return [];
  const flipped = report.cases.filter(({ result }) => result === 'won' || result === 'lost');
  const mayBeChance = flipped.length > 0 && flipped.every(({ before }) => before.d < 3);
  const wanted = report.won + report.lost === 0 ? `A verdict takes ${LEAST_TO_CONFIRM} cases that flip.` : '';
  return [
    ...(mayBeChance ? ['To see whether these flips hold, pass --repeat 5.'] : []),
    `${wanted} To draft more cases: mcp-assay draft --tool ${quoted(report.changes[0]!.tool)}`.trim(),
  ];
}

export function nextStepsOfImprove({ outcome, tool, written, kept }: ImproveReport): string[] {
  const more = `To draft more cases: mcp-assay draft${tool === undefined ? '' : ` --tool ${quoted(tool)}`}`;
  return [
    ...(written.length > 0 ? [`Wrote ${listOf(written)}.`] : []),
    ...(kept === undefined ? [] : [`To put the winner into the source: mcp-assay apply ${quoted(kept)}`]),
    ...(outcome === 'unconfirmed' || outcome === 'nothing-to-improve' ? [more] : []),
  ];
}

export function candidateText(
  { name, rejected, tried }: ImproveReport['candidates'][number],
  winner?: string,
): string {
  const fate = tried
    ? `won ${tried.won}, lost ${tried.lost}${tried.harms.length > 0 ? ', and did new harm' : ''}`
    : `not tried. ${rejected ?? ''}`;
  return `${name}${name === winner ? ' (winner)' : ''}: ${fate}`.trim();
}

export function splitText({ drafted_by, shown_cases, held_out_cases }: ImproveReport): string[] {
  if (shown_cases.length === 0) return [];
  return [
    `Drafted by ${drafted_by} and chosen on ${count(shown_cases.length, 'case')}, with ${held_out_cases.length} held out.`,
  ];
}

export function caveatsOf({
  environment: { mode, models },
  spent,
  status,
  message,
}: TryReport | ImproveReport): string[] {
  const scripts = models.filter(({ scripted }) => scripted).map(({ id }) => id);
  const cost = spent.cost_usd > 0 ? `, ${dollars(spent.cost_usd)} of at most ${dollars(spent.cap_usd)}` : '';
  return [
    `Mode ${mode}; ${listOf(models.map(({ id }) => id))}; spent ${count(spent.tokens, 'token')}${cost}.`,
    ...(mode === 'schema' ? ['No call reached a server.'] : []),
    ...(scripts.length > 0 ? [`${listOf(scripts)} is a script, and no real model.`] : []),
    ...(status === 'incomplete' ? [`Incomplete: ${message}`] : []),
  ];
}
