import * as z from 'zod';
import { Case } from './case.ts';
import { Finding, Location, NotMeasured } from './finding.ts';
import { DIMENSIONS, FORMATS, REQUEST_KINDS } from './names.ts';

const asked = {
  model: z.string(),
  scripted: z.boolean().optional().describe('No real model wrote this.'),
  cost_usd: z.number(),
  tokens: z.number(),
};

export const Rating = z
  .enum(['fine', 'concern', 'unsupported', 'not_judged'])
  .describe('unsupported: the model had a concern, and its quote is not in the trace.');
export type Rating = z.infer<typeof Rating>;

export const ReviewReport = z.object({
  format: z.literal(FORMATS.review),
  ...asked,
  subject: z.enum(['catalog', 'traces']),
  total: z.int().describe('Tools or trials.'),
  reviewed: z.int().describe('Those that the model answered for.'),
  findings: z.array(Finding),
  dropped: z.int().describe('Opinions whose quote is not in the text that they are about.'),
  suppressed: z.int(),
  trials: z
    .array(
      z.object({
        file: z.string(),
        trial: z.int().describe('In its file, from 1.'),
        case_id: z.string(),
        rubric: z.record(z.enum(DIMENSIONS), Rating),
      }),
    )
    .optional(),
  not_measured: z.array(NotMeasured),
});
export type ReviewReport = z.infer<typeof ReviewReport>;

export const DraftReport = z.object({
  format: z.literal(FORMATS.draft),
  ...asked,
  file: z.string().optional().describe('The new suite, if one was written.'),
  cases: z.array(Case),
  redrafted: z.int().describe('Cases that were refused once, and are here as they were written again.'),
  dropped: z.array(
    z.object({
      tool: z.string(),
      kind: z.enum(REQUEST_KINDS),
      reason: z.string().describe('A rule, or "repeated-request", "no-answer" or "not-asked".'),
      message: z.string(),
    }),
  ),
  uncovered: z.array(z.string()).describe('The routes that still have no case, riskiest first.'),
});
export type DraftReport = z.infer<typeof DraftReport>;

export const SavedCaseReport = z.object({
  format: z.literal(FORMATS.savedCase),
  case: Case,
  location: Location.optional().describe('Of its id, if it was written.'),
  expected_from: z.enum(['case', 'calls', 'choice']),
  secrets_removed: z.boolean(),
  findings: z.array(Finding).describe('What lint says of the case.'),
});
export type SavedCaseReport = z.infer<typeof SavedCaseReport>;
