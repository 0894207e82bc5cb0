import * as z from 'zod';
import { Finding, NotMeasured, ServerSummary } from './finding.ts';
import type { Json } from './json.ts';
import { FORMATS } from './names.ts';
import { Readiness, ReadinessGate } from './readiness.ts';

const json = z.unknown() as z.ZodType<Json>;

export const Bound = z.object({
  bound: z.string().describe("The case's field that sets the limit."),
  limit: z.number(),
  observed: z.number().optional().describe('Left out for a time, which differs on every run.'),
});
export type Bound = z.infer<typeof Bound>;

export const CaseResult = z.object({
  id: z.string(),
  probe: z.string().describe('Its kind.'),
  tool: z.string().optional().describe('The first tool that it calls.'),
  passed: z.boolean(),
  errored: z.literal(true).optional().describe('It could not be judged, and so did not pass.'),
  reason: z.string().optional().describe('A fixed label, if it did not pass.'),
  message: z.string().optional().describe('The reason in plain words.'),
  not_exercised: z.string().optional().describe('Why this pass shows nothing of the feature.'),
  attempts: z.int().describe('Calls or pages.'),
  first_failure: z.int().optional().describe('The attempt that failed, from 1.'),
  detail: Bound.optional(),
  measurements: z
    .object({
      tool_count: z.int().optional(),
      schema_bytes: z.int().optional(),
      total_tokens: z.int().optional(),
      per_tool: z
        .array(z.object({ tool: z.string(), tokens: z.int() }))
        .optional()
        .describe('Heaviest first.'),
      pages: z.int().optional(),
      server_requests: z.int().optional(),
    })
    .optional(),
});
export type CaseResult = z.infer<typeof CaseResult>;

export const ToolDigests = z.object({
  required: z.array(z.string()),
  parameters: z.record(z.string(), z.string()),
  output_schema: z.string().nullish(),
});

/** What a caller relies on. */
export const ToolContract = z.object({
  name: z.string(),
  class: z.string().describe('By its annotations: read-only, writer or unannotated.'),
  input_schema: json.optional().describe('Without descriptions, titles, examples and comments.'),
  output_schema: json.optional().describe('Likewise.'),
  text_digest: z.string().optional().describe("Of those texts and the tool's own, to show that one changed."),
  digests: ToolDigests.optional().describe("In place of the three above, if read from mcpeval's report."),
});
export type ToolContract = z.infer<typeof ToolContract>;

/** What any standard's readiness has. One that was read from mcpeval's report has no more. */
export const AnyReadiness = z.object({
  standard: z.string(),
  score: z.number(),
  score_without_latency: z.number().optional(),
  not_measured: z.number().optional(),
  badge: z.string().optional(),
  areas: z.array(
    z.object({
      name: z.string(),
      weight: z.number(),
      score: z.number(),
      not_measured: z.number().optional(),
      checks: z.array(
        z.object({ id: z.string(), tool: z.string().optional(), reason: z.string(), hint: z.string() }),
      ),
    }),
  ),
});
export type AnyReadiness = z.infer<typeof AnyReadiness>;

/** What `probe` prints as JSON: the same bytes on every run, with no payload, time or absolute path. */
export const ProbeReport = z.object({
  format: z.literal(FORMATS.probe),
  converted_from: z.string().optional().describe("The format of mcpeval's report that this was read from."),
  server: ServerSummary.partial({ protocol: true, transport: true }).optional(),
  passed: z.boolean().describe('No error finding, and every case and floor passed.'),
  incomplete: z.string().optional().describe('A fixed label for what cut the run short, other than a case.'),
  manifest: z.object({ file: z.string().optional(), sha256: z.string() }).optional(),
  tools: z.int().optional(),
  cases: z.array(CaseResult),
  findings: z.array(Finding).describe('Without evidence and patches, which stay in the local trace.'),
  suppressed: z.int(),
  called: z.array(z.string()).optional().describe('The tools that the battery called.'),
  not_measured: z.array(NotMeasured).optional(),
  readiness: z.union([Readiness, AnyReadiness]).optional(),
  readiness_gate: ReadinessGate.optional(),
  catalog: z.object({ tools: z.array(ToolContract).describe('By name.') }).optional(),
});
export type ProbeReport = z.infer<typeof ProbeReport>;
