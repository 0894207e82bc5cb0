import * as z from 'zod';
import { FORMATS } from './names.ts';

export const RunGate = z.object({
  gate: z.enum([
    'whole_run',
    'clean',
    'final_success',
    'single_step_average_calls',
    'total_overhead',
    'per_attempt_call_budget',
    'coverage',
    'freshness',
  ]),
  status: z.enum(['passed', 'failed', 'undecided', 'not-applicable']),
  message: z.string(),
  value: z.number().optional(),
  limit: z.number().optional(),
  offenders: z.array(z.object({ where: z.string(), what: z.string() })),
});
export type RunGate = z.infer<typeof RunGate>;

export const Outlier = z.object({
  case_id: z.string(),
  trials: z.int(),
  failures: z.int(),
  expected_calls: z.int(),
  fewest_calls: z.int(),
  most_calls: z.int(),
  extra_calls: z.int().describe('Over all of its trials.'),
});
export type Outlier = z.infer<typeof Outlier>;

/** What `gate` prints. */
export const GateReport = z.object({
  format: z.literal(FORMATS.gate),
  passed: z.boolean().describe('No gate failed or stayed undecided.'),
  run: z.object({ file: z.string(), started_at: z.string().optional(), trials: z.int() }),
  gates: z.array(RunGate),
  outliers: z.array(Outlier).optional().describe('With the efficiency gates: the worst 20 cases.'),
  notes: z.array(z.string()).describe('What a pass does not show.'),
});
export type GateReport = z.infer<typeof GateReport>;

/** What `publish` prints. */
export const PublishReport = z.object({
  format: z.literal(FORMATS.publish),
  file: z.string(),
  written: z.boolean(),
  blocks: z.array(
    z.object({
      name: z.string(),
      rows: z.int(),
      differs: z.boolean().describe('The file held something else.'),
    }),
  ),
});
export type PublishReport = z.infer<typeof PublishReport>;
