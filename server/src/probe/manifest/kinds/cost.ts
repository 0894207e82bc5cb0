import { member, type Json } from '../../../formats/json.ts';
import { sum } from '../../../formats/lists.ts';
import type { Reason } from '../../../formats/probe-reasons.ts';
import { count } from '../../../formats/words.ts';
import type { Probe } from '../case-run.ts';
import { CaseFailure } from '../failure.ts';

const bytesOf = (value: Json): number => Buffer.byteLength(JSON.stringify(value));

export interface CatalogSize {
  bytes: number;
  tokens: number;
  /** Heaviest first. */
  perTool: { tool: string; tokens: number }[];
}

/** In a manifest's units, which no tokenizer's update can move: a token is four bytes of compact JSON. */
export function catalogSize(tools: Json[]): CatalogSize {
  const perTool = tools
    .map((entry) => ({ tool: String(member(entry, 'name') ?? ''), tokens: Math.ceil(bytesOf(entry) / 4) }))
    .sort((a, b) => b.tokens - a.tokens || (a.tool < b.tool ? -1 : 1));
  return { bytes: bytesOf(tools), tokens: sum(perTool, ({ tokens }) => tokens), perTool };
}

function within(
  reason: Reason,
  bound: string,
  limit: number,
  observed: number,
  subject: string,
  unit: string,
): void {
  if (observed <= limit) return;
  const message = `${subject} ${count(observed, unit)}; "${bound}" is ${limit}.`;
  throw new CaseFailure(reason, message, [], { bound, limit, observed });
}

export const discoveryCost: Probe<'discovery-cost'> = ({ max_tools, max_schema_bytes }, run) => {
  const { entries } = run.tools;
  const bytes = bytesOf(entries);
  run.attempts = 1;
  run.measurements = { tool_count: entries.length, schema_bytes: bytes };
  within('discovery-limit-exceeded', 'max_tools', max_tools, entries.length, 'The server lists', 'tool');
  within('discovery-limit-exceeded', 'max_schema_bytes', max_schema_bytes, bytes, 'The tools take', 'byte');
};

export const tokenCost: Probe<'token-cost'> = ({ max_total_tokens, max_tool_tokens }, run) => {
  const { tokens, perTool } = catalogSize(run.tools.entries);
  run.attempts = 1;
  run.measurements = { tool_count: perTool.length, total_tokens: tokens, per_tool: perTool };
  within('token-budget-exceeded', 'max_total_tokens', max_total_tokens, tokens, 'The tools take', 'token');
  const [heaviest] = perTool;
  if (!heaviest || !max_tool_tokens) return;
  within(
    'token-budget-exceeded',
    'max_tool_tokens',
    max_tool_tokens,
    heaviest.tokens,
    `${heaviest.tool} takes`,
    'token',
  );
};
