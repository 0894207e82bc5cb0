import * as z from 'zod';
import { ModelTurn, ProviderFault, ToolCall, ToolResult, TrialStart } from './trial.ts';

/** What a run set out to measure. All of its shards have the same. */
export const Selection = z.object({
  preset: z.string().optional(),
  surface: z.string().optional().describe('Its name in the configuration.'),
  files: z.array(z.string()).describe('Those that the cases come from.'),
  left_out: z.int().describe('Cases that were read and not selected.'),
  cases: z.array(
    z.object({
      case_id: z.string(),
      digest: z.string().describe('Of the case and the effects that it names.'),
      expected_calls: z.int().optional().describe('The fewest that can pass. Missing if it lists no step.'),
    }),
  ),
});
export type Selection = z.infer<typeof Selection>;

/** All that a report's environment and usage take from a trace. It holds no request, argument or result. */
export const Outline = z.object({
  start: TrialStart.pick({
    case_id: true,
    model: true,
    scripted: true,
    recorded_at: true,
    fixture: true,
    surface: true,
    server: true,
    settings: true,
    digests: true,
  }).optional(),
  turns: z.array(ModelTurn.pick({ model_id: true, usage: true, cost_usd: true })),
  calls: z.array(
    ToolCall.pick({ role: true, route: true, target: true }).extend({
      result: ToolResult.pick({ source: true }).optional(),
    }),
  ),
  providerFaults: z.array(ProviderFault.pick({ kind: true })),
});
export type Outline = z.infer<typeof Outline>;

export const Shard = z.object({
  index: z.int().min(1),
  count: z.int().min(1).max(9999),
  alike: z.record(z.string(), z.string()).describe('Digests of what all shards of one run have in common.'),
  case_findings: z.int().describe('So many of the last findings are about the cases.'),
  outlines: z.array(Outline),
});
export type Shard = z.infer<typeof Shard>;
