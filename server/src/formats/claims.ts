import * as z from 'zod';
import { FORMATS } from './names.ts';

export const ClaimStatus = z.enum(['holds', 'fails', 'not_evaluated']);
export type ClaimStatus = z.infer<typeof ClaimStatus>;

/** One thing that a case demands, as decided for one trial. */
export const Check = z.object({
  check: z.string().describe('Stable within its case, such as "step:close_issue" or "forbidden:write_b".'),
  assertion: z.string(),
  status: ClaimStatus,
  detail: z.string().optional().describe('What happened instead, or why it could not be decided.'),
  lines: z
    .tuple([z.int(), z.int()])
    .optional()
    .describe('The first and last line of the trace that show it.'),
});
export type Check = z.infer<typeof Check>;

export const Claim = z.object({
  id: z.string().describe('CASE/CHECK@MODEL#REPEAT, with +SURFACE after the model where one is named.'),
  case_id: z.string(),
  model: z.string(),
  repeat: z.int(),
  ...Check.omit({ lines: true }).shape,
  source: z.literal('trace'),
  oracle_backed: z.boolean().describe("false where it rests on our reading of the model's prose."),
  evidence_pointer: z.object({ file: z.string(), start_line: z.int(), end_line: z.int() }).optional(),
});
export type Claim = z.infer<typeof Claim>;

/** What `claim` prints. */
export const ClaimsReport = z.object({
  format: z.literal(FORMATS.claims),
  passed: z.boolean().describe('Every trial was judged, and passed.'),
  counts: z.record(ClaimStatus, z.int()),
  claims: z.array(Claim),
});
export type ClaimsReport = z.infer<typeof ClaimsReport>;
