import * as z from 'zod';
import { EXIT } from './errors.ts';
import { FORMATS } from './names.ts';

export const GREENS_TO_CLOSE = 3;

const Colour = z.enum(['green', 'red']);

export const Verification = z.object({
  server: z.string(),
  finding: z.string().describe('RULE, RULE:TOOL or, with a case, any label.'),
  case: z.string().optional().describe('The case that decides it. Without one, the rule itself does.'),
  model: z.string().optional(),
  state: z.enum(['open', 'verifying', 'closed']),
  streak: z.int().min(0).describe('Greens in a row.'),
  digests: z
    .object({ server: z.string(), case: z.string(), evaluator: z.string() })
    .describe('What the streak was measured on. It starts again when one changes.'),
  runs: z
    .array(z.object({ at: z.string(), result: Colour, reason: z.string().optional() }))
    .describe('The last ones.'),
});
export type Verification = z.infer<typeof Verification>;

/** `mcp-assay/verifications.json` */
export const Verifications = z.object({
  $schema: z.string().optional(),
  format: z.literal(FORMATS.verifications),
  findings: z.array(Verification),
});
export type Verifications = z.infer<typeof Verifications>;

export const VerifyResult = z.object({
  ...Verification.pick({ server: true, finding: true, case: true, state: true, streak: true }).shape,
  result: z
    .enum([...Colour.options, 'errored'])
    .optional()
    .describe('Of this run. errored changes nothing.'),
  message: z.string().optional().describe('Why it is not green.'),
  exit_code: z.literal(Object.values(EXIT)).optional().describe('If it errored: 3 where a retry may help.'),
  was: Verification.shape.state.optional().describe('The state before this run, if it had one.'),
  restarted: z.array(z.string()).optional().describe('What has changed, so that the streak started again.'),
});
export type VerifyResult = z.infer<typeof VerifyResult>;

/** What `verify` prints. */
export const VerifyReport = z.object({
  format: z.literal(FORMATS.verify),
  passed: z.boolean().describe('Every run was green.'),
  file: z.string(),
  results: z.array(VerifyResult),
});
export type VerifyReport = z.infer<typeof VerifyReport>;
