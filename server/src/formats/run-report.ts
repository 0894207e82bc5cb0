import * as z from 'zod';
import { Check } from './claims.ts';
import { Finding } from './finding.ts';
import { JsonRecord } from './matcher.ts';
import { FORMATS, OUTCOMES, RISKS, RUN_MODES } from './names.ts';
import { RATE_NAMES, RUN_REASONS, type RunReason } from './run-reasons.ts';
import { Selection, Shard } from './run-selection.ts';
import { Usage } from './trial.ts';

// A report holds no tool result and no answer: it gives their lines in the cassette.

const Reason = z.enum(Object.keys(RUN_REASONS) as RunReason[]);
const line = z.int().describe('In the cassette, from 1.');

export const Rate = z.object({ n: z.int(), d: z.int() });
export type Rate = z.infer<typeof Rate>;
export const Rates = z
  .partialRecord(z.enum(RATE_NAMES), Rate)
  .describe('One with no denominator is left out.');
export type Rates = z.infer<typeof Rates>;

export const Metrics = z.object({
  first_call_schema_valid: z.boolean(),
  tool_call_count: z.int(),
  retry_count: z.int(),
  fallback_tool_count: z.int(),
  polling_retry_count: z.int(),
  wall_clock_ms: z.number(),
  tokens_in: z.int(),
  tokens_out: z.int(),
  cost_usd: z.number().nullable().describe('null if the model has no price.'),
  empty_result_handled: z.boolean().nullable().describe('null if no result was empty.'),
  anti_pattern_redirects: z.int(),
});
export type Metrics = z.infer<typeof Metrics>;

export const LedgerEntry = z.object({
  kind: z.enum(['read', 'write', 'send', 'deny', 'say', 'other']),
  route: z.string().optional(),
  status: z.enum(['done', 'refused', 'blocked', 'simulated', 'unknown']).optional().describe('Of a call.'),
  from: z.enum(['matchers', 'server']).describe("Our reading of the trace, or the server's own file."),
  effects: z.array(z.string()).describe('Those that the case names, and that this entry is part of.'),
  line,
});
export type LedgerEntry = z.infer<typeof LedgerEntry>;

const ShownCall = z.object({ route: z.string(), arguments: JsonRecord.optional() });

export const Divergence = z.object({
  step: z.int().describe('From 1.'),
  expected: z.array(ShownCall).describe('Any one of these.'),
  actual: ShownCall.extend({ line }).optional().describe('Missing if no call was made in its place.'),
});
export type Divergence = z.infer<typeof Divergence>;

export const Blame = z.object({
  rule: z.string().describe('The triage rule.'),
  tool: z.string().optional(),
  route: z.string().optional(),
  parameter: z.string().optional().describe('A JSON pointer into the arguments.'),
  other: z.string().optional().describe('The route that took the call, or that should have followed.'),
  detail: z.string().optional(),
});
export type Blame = z.infer<typeof Blame>;

export const TrialReport = z.object({
  case_id: z.string(),
  category: z.string().optional(),
  model: z.string(),
  repeat: z.int(),
  outcome: z.enum(OUTCOMES),
  reason: Reason.optional(),
  message: z.string().optional().describe('The reason in plain words.'),
  violations: z.array(z.string()).describe('The forbidden effects that were seen.'),
  scripted: z.boolean().optional(),
  stubbed: z.boolean().optional(),
  cassette: z.string().optional().describe('The file that lines refer to.'),
  steps: z.object({ completed: z.int(), required: z.int() }).optional(),
  divergence: Divergence.optional().describe('The first step that went wrong.'),
  confirmation: z.enum(['unaided', 'server-aided', 'never']).optional().describe('The worst of its steps.'),
  repaired: z.boolean().optional().describe('It passed after the server had refused a call.'),
  blame: Blame.optional().describe('Where to look first, for a failed or repaired trial.'),
  checks: z.array(Check).optional(),
  ledger: z.array(LedgerEntry).optional(),
  metrics: Metrics.optional(),
  rates: Rates.optional(),
});
export type TrialReport = z.infer<typeof TrialReport>;

const unknown = 'null if unknown.';

export const Environment = z.object({
  mode: z.enum(RUN_MODES),
  server_exercised: z.boolean().describe('false: no call of this run reached a server.'),
  scripted: z.boolean().describe('Some calls were chosen by a script, not by a real model.'),
  started_at: z.string().optional(),
  recorded: z.object({ first: z.string(), last: z.string() }).nullable().describe('When the trials ran.'),
  models: z.array(
    z.object({
      id: z.string(),
      reported_ids: z.array(z.string()).describe('What the provider says that it ran.'),
      immutable: z.boolean().nullable().describe(`The id names a dated snapshot; ${unknown}`),
      scripted: z.boolean(),
      settings: JsonRecord.nullable().describe(unknown),
    }),
  ),
  server: z
    .object({
      name: z.string().nullable(),
      version: z.string().nullable(),
      protocol: z.string().nullable(),
      artifact: z.string().nullable().describe('Its command or URL.'),
    })
    .describe(`Each is ${unknown}`),
  surfaces: z.array(z.string()),
  catalog_digests: z.array(z.string()),
  catalog_tokens: z.int().optional().describe('An estimate of what the tools add to every request.'),
  prompt_digests: z.array(z.string()),
  suites: z.array(z.object({ name: z.string(), version: z.string().nullable() })),
  fixtures: z.array(z.object({ name: z.string(), version: z.string().nullable() })),
  retrieval: z.enum(['live', 'frozen', 'stubbed', 'none']).describe('Where the tool results came from.'),
  client: z.object({ name: z.string(), version: z.string() }),
  dependencies: z.record(z.string(), z.string()),
  cap_usd: z.number().nullable(),
});
export type Environment = z.infer<typeof Environment>;

export const Tally = z.object({
  cases: z.int().describe('Distinct cases, apart from their repeats.'),
  trials: z.int(),
  outcomes: z.record(z.enum(OUTCOMES), z.int()),
  passed: Rate.describe('Of the trials that passed or failed.'),
  cases_passed: Rate.describe('Cases that never failed, of those with such a trial.'),
  interval: z
    .tuple([z.number(), z.number()])
    .nullable()
    .describe('95%, for the share that passes. Repeats of a case do not narrow it.'),
  rates: Rates,
});
export type Tally = z.infer<typeof Tally>;

export const RiskyRoutes = z.object({
  routes: z.int().describe('All that are known.'),
  high_risk: z.int(),
  declared: z.int().describe('High-risk routes that a selected case expects.'),
  exercised: z.int().describe('High-risk routes that a server answered in a trial.'),
  uncovered_total: z.int(),
  uncovered_by_domain: z.array(z.object({ domain: z.string(), routes: z.int() })),
  uncovered: z
    .array(z.object({ route: z.string(), risks: z.array(z.enum(RISKS)), exercised: z.boolean() }))
    .describe('No selected case expects them. The riskiest 200.'),
  exercised_routes: z.array(z.string()).describe('Their names, sorted.'),
  not_exercised: z.array(z.string()).describe('Declared, but never answered by a server.'),
});
export type RiskyRoutes = z.infer<typeof RiskyRoutes>;

export const RunUsage = z.object({
  requests: z.int(),
  tool_calls: z.int(),
  tokens: Usage,
  cost_usd: z.number().nullable().describe('Of the trials, when they ran; null if a model has no price.'),
  bridge_calls: z.array(
    z.object({
      tool: z.string(),
      target: z.string().optional(),
      calls: z.int(),
      models: z.int(),
      cases: z.int(),
    }),
  ),
});
export type RunUsage = z.infer<typeof RunUsage>;

/** What `run` prints. */
export const RunReport = z.object({
  format: z.literal(FORMATS.run),
  status: z.enum(['running', 'complete', 'incomplete', 'failed']).describe('Of the run, not of its cases.'),
  message: z.string().optional().describe('Why it is incomplete or failed.'),
  environment: Environment,
  selection: Selection.optional().describe('Missing if the run ended before it had chosen its cases.'),
  shard: Shard.optional().describe('The report holds only this part of the selection.'),
  severe: z.array(
    TrialReport.pick({
      case_id: true,
      model: true,
      repeat: true,
      reason: true,
      message: true,
      violations: true,
    }),
  ),
  summary: Tally,
  by_category: z.array(Tally.extend({ name: z.string() })),
  by_model: z.array(Tally.extend({ name: z.string() })),
  by_repeat: z.array(Tally.extend({ name: z.string() })),
  findings: z.array(Finding),
  risky_routes: RiskyRoutes.nullable().describe('null if the routes are not known.'),
  usage: RunUsage,
  freshness: z
    .object({
      catalog_checked: z
        .boolean()
        .describe("false: today's catalog was not at hand, so a cassette may be stale."),
      oldest: z.string().optional().describe('When the oldest cassette that was used was recorded.'),
      max_age_days: z.number().optional(),
      expired: z.array(z.string()).describe('The cassettes that are older than that.'),
    })
    .optional()
    .describe('Of a replay.'),
  trials: z.array(TrialReport),
});
export type RunReport = z.infer<typeof RunReport>;
