import * as z from 'zod';
import { Claim, ClaimStatus } from './claims.ts';
import { IMPACTS } from './diff.ts';
import { EXIT } from './errors.ts';
import { Location } from './finding.ts';
import type { Json } from './json.ts';
import { FORMATS } from './names.ts';
import { CaseResult, ToolContract } from './probe-report.ts';
import { Metrics } from './run-report.ts';

const entries = z.array(z.unknown() as z.ZodType<Json>);

export const BaselineScope = z
  .strictObject({
    cases: z
      .array(z.string())
      .or(z.literal(false))
      .optional()
      .describe("Files, folders or globs. Left out: all the workspace's. false: none."),
    manifest: z
      .string()
      .or(z.literal(false))
      .optional()
      .describe("The probe manifest. Left out: the workspace's, if it has one. false: none."),
    execute: z
      .boolean()
      .optional()
      .describe("Send the cassettes' calls to today's server, and judge its answers."),
    surface: z.string().optional().describe('One of "surfaces" in mcp-assay.json.'),
  })
  .describe('What is measured each time.');
export type BaselineScope = z.infer<typeof BaselineScope>;

export const AcceptedClaim = Claim.pick({
  case_id: true,
  model: true,
  repeat: true,
  check: true,
  status: true,
  assertion: true,
});
export type AcceptedClaim = z.infer<typeof AcceptedClaim>;

export const AcceptedMetrics = z.object({
  trial: z.string().describe('CASE@MODEL#REPEAT'),
  ...Metrics.omit({ wall_clock_ms: true, tokens_in: true, tokens_out: true, cost_usd: true }).shape,
});
export type AcceptedMetrics = z.infer<typeof AcceptedMetrics>;

const AcceptedProbe = CaseResult.pick({ id: true, probe: true, passed: true, reason: true });

export const AcceptedFinding = z.object({
  rule: z.string(),
  tool: z.string().optional(),
  at: z.string().optional().describe('A pointer within the tool or, where there is none, the cause.'),
  severity: z.enum(['error', 'warning']),
  count: z.int().min(2).optional().describe('Where the rule finds more than one fault there.'),
  message: z.string().describe('As it was when accepted. It is not compared.'),
});
export type AcceptedFinding = z.infer<typeof AcceptedFinding>;

export const CHANGE_KINDS = ['contract', 'claim', 'probe', 'finding', 'metrics'] as const;
export const CHANGE_VERDICTS = ['regressed', 'changed', 'removed', 'added', 'fixed'] as const;

export const BaselineChange = z.object({
  id: z.string().describe('Of this very change: another change to the same thing has another id.'),
  kind: z.enum(CHANGE_KINDS),
  subject: z.string().describe("A claim's, trial's or probe's id, or a place in the catalog."),
  verdict: z.enum(CHANGE_VERDICTS).describe('regressed: worse than was accepted, or new and failing.'),
  message: z.string(),
  needs_reason: z
    .boolean()
    .describe('false: a mended finding or a better metric, which fails no gate. An update takes it in.'),
  impact: z.enum(IMPACTS).optional().describe('Of a change of the contract.'),
  tool: z.string().optional(),
  rule: z.string().optional(),
  location: Location.optional().describe('Of a finding, or of the lines of the cassette that show a claim.'),
});
export type BaselineChange = z.infer<typeof BaselineChange>;

export const LogEntry = z.object({
  date: z.string(),
  reason: z.string(),
  changes: z.array(BaselineChange.pick({ id: true, kind: true, subject: true, verdict: true })),
});
export type LogEntry = z.infer<typeof LogEntry>;

/** What is accepted, or what is measured today in the same shape. */
export const Behaviour = z.object({
  claims: z.array(AcceptedClaim),
  metrics: z.array(AcceptedMetrics),
  probes: z.array(AcceptedProbe),
  findings: z.array(AcceptedFinding).describe("Errors, and lint's warnings."),
  contract: z.object({
    tools: z.array(ToolContract.omit({ digests: true })),
    prompts: entries.optional(),
    resourceTemplates: entries.optional(),
  }),
});
export type Behaviour = z.infer<typeof Behaviour>;

/** `mcp-assay/NAME.baseline.json` */
export const Baseline = z.object({
  $schema: z.string().optional(),
  format: z.literal(FORMATS.baseline),
  server: z.object({
    declared: z.string().optional().describe('The name that the workspace declares it under.'),
    name: z.string().describe('The name that it gives itself.'),
  }),
  scope: BaselineScope,
  ...Behaviour.shape,
  log: z.array(LogEntry).describe('Each acknowledged change, the oldest first.'),
});
export type Baseline = z.infer<typeof Baseline>;

export const BaselineCounts = z.object({
  tools: z.int(),
  claims: z.record(ClaimStatus, z.int()),
  probes: z.object({ passed: z.int(), failed: z.int() }),
  findings: z.object({ error: z.int(), warning: z.int() }),
});
export type BaselineCounts = z.infer<typeof BaselineCounts>;

export const Unmeasured = z.object({
  subject: z.string().describe('A trial, a probe or the server.'),
  reason: z.string().describe('A fixed label, such as "stale-cassette" or "start-failed".'),
  message: z.string(),
  exit_code: z
    .literal(Object.values(EXIT))
    .optional()
    .describe('What it alone would make the command exit with.'),
});
export type Unmeasured = z.infer<typeof Unmeasured>;

/** What `baseline init`, `diff` and `update` print. */
export const BaselineReport = z.object({
  format: z.literal(FORMATS.baselineDiff),
  passed: z.boolean(),
  status: z
    .enum(['unchanged', 'changed', 'incomplete', 'baseline_missing', 'created', 'updated'])
    .describe('changed: a change needs a reason. incomplete: something could not be measured.'),
  server: z.string().optional().describe('Missing if it is not declared and did not answer.'),
  file: z.string().optional().describe('The baseline.'),
  counts: BaselineCounts.optional().describe('Of what the baseline holds.'),
  changes: z.array(BaselineChange).describe('The worst first.'),
  unmeasured: z.array(Unmeasured).describe('No reason can make up for these.'),
  reworded: z.array(z.string()).describe('Tools whose texts changed, which is no change of contract.'),
  notes: z.array(z.string()),
  command: z
    .string()
    .optional()
    .describe('What to run next: the update that acknowledges the changes, its reason left blank, or init.'),
});
export type BaselineReport = z.infer<typeof BaselineReport>;

/** What `baseline status` prints. */
export const BaselineStatus = z.object({
  format: z.literal(FORMATS.baselineStatus),
  baselines: z.array(
    z.object({
      server: z.string(),
      file: z.string(),
      scope: BaselineScope,
      counts: BaselineCounts,
      log: z.array(LogEntry),
    }),
  ),
});
export type BaselineStatus = z.infer<typeof BaselineStatus>;
