import { advice } from '../formats/advice.ts';
import { InputError } from '../formats/errors.ts';
import { TOKEN_CAP } from '../formats/limits.ts';
import { count, dollars } from '../formats/words.ts';
import { textTokens } from '../lint/tokens.ts';
import type { Model, ModelTool, OnEstimate, PlannedConversation, Spending } from './model.ts';
import { amountOf, NOTHING, sum, worstAmountOf, type Billing } from './spending.ts';

/** What a provider adds to a request: its own instructions on tool use, and the marks between messages. */
const FRAMING_TOKENS = { likely: 300, most: 1500 };
/** Guesses at a turn, and at the results that answer it. */
const TURN_TOKENS = 200;
const RESULT_TOKENS = 400;
/** Every Anthropic model caches a prefix of this length. Other providers promise no hit. */
const SURELY_CACHED_TOKENS = 4096;
/** Recent Claude models count about this much more than the estimator. */
const CLAUDE_FACTOR = 1.3;

export interface BilledModel extends Model {
  billing: Billing;
  maxOutputTokens: number;
}

/** No token is shorter than a byte. */
export function mostInputTokens(bytes: number): number {
  return bytes + FRAMING_TOKENS.most;
}

export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** What the plan will likely spend. The cap must also leave room to reserve its last request. */
export function estimate(
  plan: readonly PlannedConversation[],
  models: readonly BilledModel[],
  capUsd: number,
  onEstimate?: OnEstimate,
  shards = 1,
): Spending {
  let likely = NOTHING;
  let room = NOTHING;
  let tokens = 0;
  for (const model of models) {
    const isClaude = model.id.startsWith('anthropic:');
    const tokensIn = (text: string): number => Math.ceil(textTokens(text) * (isClaude ? CLAUDE_FACTOR : 1));
    const sizeOf = toolSizes(tokensIn);
    for (const { opening, turns, turnTokens = TURN_TOKENS } of plan.filter((each) => each.model === model)) {
      const output = Math.min(turnTokens, model.maxOutputTokens);
      const tools = sizeOf(opening.tools);
      const prompt = opening.system + opening.request;
      const first = tools.tokens + tokensIn(prompt) + FRAMING_TOKENS.likely;
      const cached = isClaude && tools.tokens >= SURELY_CACHED_TOKENS ? tools.tokens : 0;
      for (let turn = 0; turn < turns; turn++) {
        const input = first + turn * (output + RESULT_TOKENS);
        const cache_write = tools.isSent ? 0 : cached;
        const usage = { input, output, cache_write, cache_read: cached - cache_write };
        likely = sum([likely, amountOf(usage, model.billing)]);
        tokens += input + output;
        tools.isSent = true;
      }
      // JSON spells a request at about four bytes a token.
      const bytes = tools.bytes + jsonBytes(prompt) + (turns - 1) * (output + RESULT_TOKENS) * 4;
      const worst = worstAmountOf(
        { input: mostInputTokens(bytes), output: model.maxOutputTokens },
        model.billing,
      );
      room = { usd: Math.max(room.usd, worst.usd), tokens: Math.max(room.tokens, worst.tokens) };
    }
  }
  const needed = sum([likely, room]);
  const least_cap_usd = Math.ceil(needed.usd * shards * 100) / 100;
  onEstimate?.({ cost_usd: likely.usd, tokens, least_cap_usd });
  if (needed.usd > capUsd) {
    const cap = least_cap_usd.toFixed(2);
    throw new InputError(
      `This run will cost about ${dollars(likely.usd)}, and a request reserves up to ${dollars(room.usd)}, ` +
        `which is over ${shards > 1 ? "this shard's part of the cap," : 'the cap of'} ${dollars(capUsd)}. Nothing was spent. ${advice({ terminal: `Pass --max-cost ${cap}`, editor: `Raise the cap to $${cap}` })}, or run fewer trials.`,
    );
  }
  if (needed.tokens > TOKEN_CAP) {
    throw new InputError(
      `This run needs about ${count(needed.tokens, 'token')}, and models on loopback or from the editor are capped at ${count(TOKEN_CAP, 'token')}. ` +
        `Run fewer trials, or give the model a price in mcp-assay.json, which may be 0.`,
    );
  }
  return { cost_usd: likely.usd, tokens, cap_usd: capUsd };
}

interface ToolSize {
  tokens: number;
  bytes: number;
  isSent: boolean;
}

/** Trials mostly share their tools, which are slow to count. */
function toolSizes(tokensIn: (text: string) => number): (tools: readonly ModelTool[]) => ToolSize {
  const sizes = new Map<string, ToolSize>();
  return (tools) => {
    const text = JSON.stringify(tools);
    const size = sizes.get(text) ?? { tokens: tokensIn(text), bytes: Buffer.byteLength(text), isSent: false };
    sizes.set(text, size);
    return size;
  };
}
