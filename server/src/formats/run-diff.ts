import * as z from 'zod';
import { OUTCOMES } from './names.ts';

export const OutcomeCounts = z.partialRecord(z.enum(OUTCOMES), z.int());
export type OutcomeCounts = z.infer<typeof OutcomeCounts>;

const Figure = z.object({ n: z.number(), d: z.number().optional() }).nullable();
export const LinedUp = z.object({ name: z.string(), baseline: Figure, current: Figure });
export type LinedUp = z.infer<typeof LinedUp>;

const calls = {
  model: z.string(),
  rows: z.int().describe("The smaller number of repeats, to which each side's calls are scaled."),
  baseline: z.int(),
  current: z.int(),
  extra: z.int().describe('May be negative.'),
};

export const CallComparison = z.object({
  by_model: z.array(z.object({ ...calls, pairs: z.int(), greater: z.int(), equal: z.int(), fewer: z.int() })),
  most_extra: z.array(z.object({ case_id: z.string(), ...calls })).describe('At most 30.'),
});
export type CallComparison = z.infer<typeof CallComparison>;

/** What only a comparison of runs has. Its figures are over the rows that both runs measured. */
export const RunsDiff = z.object({
  comparable: z.boolean(),
  differs: z.string().optional().describe('Why they are not comparable.'),
  conditions: z.array(z.string()).describe('What else differs between the runs.'),
  edited: z.array(z.string()).describe('Cases that were edited in between, and so enter no figure.'),
  rows: z.int().describe('Pairs of a case and a model that both runs measured.'),
  calls: CallComparison.optional(),
  rates: z.array(LinedUp).optional(),
  metrics: z.array(LinedUp).optional().describe('The mean of a trial, or n of d.'),
  triage: z.array(LinedUp).optional().describe('Trials, by the rule that they are blamed on.'),
  catalog: z.array(LinedUp).optional().describe('Its tokens and high-risk routes, in each whole run.'),
});
export type RunsDiff = z.infer<typeof RunsDiff>;
