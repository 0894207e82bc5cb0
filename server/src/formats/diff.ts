import * as z from 'zod';
import { FORMATS } from './names.ts';
import { OutcomeCounts, RunsDiff } from './run-diff.ts';

export const IMPACTS = ['breaking', 'review', 'additive', 'compatible'] as const;
export type Impact = (typeof IMPACTS)[number];

export const ContractChange = z.object({
  tool: z.string().optional(),
  prompt: z.string().optional(),
  resource: z.string().optional().describe('Its URI or template.'),
  change: z.string().describe('A fixed label, such as "tool-removed" or "input-narrowed".'),
  severity: z
    .enum(IMPACTS)
    .describe('review: it could not be decided. additive: a new optional parameter or result field.'),
  side: z.enum(['input', 'output']).optional(),
  path: z.string().optional().describe('Into the arguments or the result, such as "filter.labels[]".'),
  message: z.string(),
});
export type ContractChange = z.infer<typeof ContractChange>;

export const ContractDiff = z.object({
  changes: z.array(ContractChange).describe('The worst first.'),
  reworded: z
    .array(z.string())
    .describe('Tools whose descriptions, titles or examples changed. No change of contract.'),
  notes: z.array(z.string()).optional().describe('What could not be compared.'),
});
export type ContractDiff = z.infer<typeof ContractDiff>;

export const VERDICTS = [
  'regressed',
  'errored',
  'changed',
  'fixed',
  'added',
  'removed',
  'unchanged',
] as const;
export type Verdict = (typeof VERDICTS)[number];

export const CaseChange = z.object({
  id: z.string(),
  probe: z.string().optional().describe('In a probe report: its kind.'),
  model: z.string().optional().describe('In a run.'),
  baseline_trials: OutcomeCounts.optional(),
  current_trials: OutcomeCounts.optional(),
  verdict: z
    .enum(VERDICTS)
    .describe('changed: it fails both times, for another reason. errored: it could not be judged now.'),
  passed: z.boolean().optional().describe('Now; missing if it was removed.'),
  baseline_reason: z.string().optional(),
  current_reason: z.string().optional(),
});
export type CaseChange = z.infer<typeof CaseChange>;

export const FindingChange = z.object({
  verdict: z.enum(['added', 'fixed']),
  rule: z.string(),
  severity: z.string(),
  tool: z.string().optional(),
  message: z.string(),
});
export type FindingChange = z.infer<typeof FindingChange>;

export const Gate = z.object({
  gate: z.string().describe('The flag that asked for it, without its dashes.'),
  passed: z.boolean(),
  message: z.string(),
});
export type Gate = z.infer<typeof Gate>;

/** What `diff` prints for two catalogs, probe reports or runs. */
export const DiffReport = z.object({
  format: z.literal(FORMATS.diff),
  passed: z.boolean().describe('Every gate that was asked for.'),
  incomplete: z
    .literal(true)
    .optional()
    .describe('The newer side was not all measured, so no gate can pass.'),
  gates: z.array(Gate),
  summary: z.record(z.enum(VERDICTS), z.int()).optional().describe('Of the cases.'),
  cases: z.array(CaseChange).optional(),
  findings: z.array(FindingChange).optional(),
  readiness: z
    .object({
      comparable: z.boolean(),
      differs: z.string().optional().describe('Why it is not comparable.'),
      baseline: z.number().optional(),
      current: z.number().optional(),
      exclude_latency: z.boolean(),
    })
    .optional(),
  runs: RunsDiff.optional(),
  catalog: ContractDiff.optional().describe('Missing unless both sides hold a catalog.'),
});
export type DiffReport = z.infer<typeof DiffReport>;
