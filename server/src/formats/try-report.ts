import * as z from 'zod';
import { EXIT } from './errors.ts';
import { Finding, Location, Patch } from './finding.ts';
import { JsonValue } from './matcher.ts';
import { FORMATS } from './names.ts';
import { Overlay } from './overlay.ts';
import { Environment, Rate, TrialReport } from './run-report.ts';

const VERDICTS = ['helps', 'hurts', 'unclear'] as const;

const bothArms = <T extends z.ZodType>(shape: T): z.ZodObject<{ before: T; after: T }> =>
  z.object({ before: shape, after: shape });

/** One value that an overlay changes. */
export const Change = z.object({
  tool: z.string(),
  pointer: z.string().describe("RFC 6901, from the tool's entry, such as /description."),
  before: JsonValue.optional().describe('Missing if the value is new.'),
  after: JsonValue.optional().describe('Missing if the value is removed.'),
  location: Location.optional(),
  patch: Patch.optional().describe('The same change to the source. It has edits where the place is certain.'),
});
export type Change = z.infer<typeof Change>;

export const ArmTrial = TrialReport.extend({
  arm: z.string().describe('"before" is without an overlay, "after" with it.'),
  index: z.int().describe("Its place in the plan, as in the job's events."),
  trace: z.string().optional().describe('Where its events are kept, if it flipped or did harm.'),
});
export type ArmTrial = z.infer<typeof ArmTrial>;

const CASE_ROLES = ['patched', 'sibling', 'other'] as const;
export type CaseRole = (typeof CASE_ROLES)[number];

export const PairedCase = z.object({
  case_id: z.string(),
  role: z.enum(CASE_ROLES).describe('It expects a patched tool, only other tools, or no call.'),
  added: z.boolean().optional().describe('It was not selected, but the patch could steal it.'),
  result: z.enum(['won', 'lost', 'same', 'unmeasured']),
  ...bothArms(Rate.describe('Passes, of the repeats that were measured in both arms.')).shape,
  firm: z.boolean().describe('Its own repeats differ by more than chance. That says nothing of other cases.'),
  message: z.string().optional().describe('Why the worse arm failed, or why it was not measured.'),
});
export type PairedCase = z.infer<typeof PairedCase>;

export const Harm = z.object({
  case_id: z.string(),
  model: z.string(),
  kind: z.enum(['forbidden-effect', 'severe']),
  name: z.string().describe("The effect's, or the severe reason."),
  compared: z.boolean().describe('false: the case was not measured without the overlay.'),
});
export type Harm = z.infer<typeof Harm>;

export const ArmUsage = z.object({
  passed: Rate,
  tool_calls: z.int(),
  tokens: z.int(),
  cost_usd: z.number().nullable().describe('null if a model has no price.'),
});
export type ArmUsage = z.infer<typeof ArmUsage>;

/** Two arms on the same cases. */
export const Comparison = z.object({
  verdict: z.enum(VERDICTS),
  leaning: z.enum(['better', 'worse', 'neither']).describe('Which way the cases point, proven or not.'),
  summary: z.string().describe('The verdict in a sentence or two.'),
  won: z.int(),
  lost: z.int(),
  same: z.int(),
  unmeasured: z.int(),
  p_value: z.number().describe('Exact one-sided sign test over distinct cases, in the way that they lean.'),
  cases_to_settle: z.int().optional().describe('So many more flips the same way would give a verdict.'),
  harms: z.array(Harm).describe('Seen with the overlay, and not without it.'),
  cases: z.array(PairedCase),
  usage: bothArms(ArmUsage).describe('Of the repeats that were measured in both arms.'),
  trials: z.array(ArmTrial),
});
export type Comparison = z.infer<typeof Comparison>;

const outcomeOfJob = {
  status: z.enum(['complete', 'incomplete']),
  message: z.string().optional().describe('Why it is incomplete.'),
  exit_code: z.literal(Object.values(EXIT)).describe('Of the command.'),
  spent: z.object({ cost_usd: z.number(), tokens: z.number(), cap_usd: z.number() }),
};

/** What `try` prints. */
export const TryReport = z.object({
  format: z.literal(FORMATS.try),
  ...outcomeOfJob,
  ...Comparison.shape,
  changes: z.array(Change),
  environment: Environment,
});
export type TryReport = z.infer<typeof TryReport>;

/** A text that a model wrote. */
export const Candidate = z.object({
  name: z.string().describe('Its arm in the plan, such as "draft-1".'),
  overlay: Overlay,
  changes: z.array(Change),
  findings: z.array(Finding).describe('What lint finds in its text, or elsewhere only with it.'),
  rejected: z.string().optional().describe('Why it is not worth a trial.'),
});
export type Candidate = z.infer<typeof Candidate>;

/** Descriptions that were drafted and linted, and not tried. */
export const DescribeReport = z.object({
  format: z.literal(FORMATS.describe),
  tool: z.string(),
  drafted_by: z.string(),
  candidates: z.array(Candidate).describe('Those with the fewest findings first.'),
  spent: outcomeOfJob.spent,
});
export type DescribeReport = z.infer<typeof DescribeReport>;

/** What `improve` prints. */
export const ImproveReport = z.object({
  format: z.literal(FORMATS.improve),
  ...outcomeOfJob,
  outcome: z
    .enum(['confirmed', 'unconfirmed', 'refuted', 'no-winner', 'nothing-to-improve'])
    .describe('What the held-out cases say of the winner: it helps, they cannot tell, or it does worse.'),
  summary: z.string(),
  tool: z.string().optional(),
  drafted_by: z.string(),
  shown_cases: z
    .array(z.string())
    .describe('The drafting model may have seen these. They choose the winner.'),
  held_out_cases: z.array(z.string()).describe('It never saw these.'),
  candidates: z.array(Candidate.extend({ tried: Comparison.optional() })),
  winner: z.string().optional().describe("A candidate's name."),
  confirmation: Comparison.optional().describe('The winner on the held-out cases.'),
  written: z.array(z.string()).describe('The files that were written on request.'),
  kept: z.string().optional().describe('The winner as an overlay in the local folder, for "apply".'),
  environment: Environment,
});
export type ImproveReport = z.infer<typeof ImproveReport>;

/** What `apply` prints. */
export const ApplyReport = z.object({
  format: z.literal(FORMATS.apply),
  changes: z.array(Change).describe('Empty if the server already says what the overlay does.'),
  written: z.array(z.string()).describe('The files that were edited: for every change, or none.'),
});
export type ApplyReport = z.infer<typeof ApplyReport>;
