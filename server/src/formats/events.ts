import * as z from 'zod';
import { BaselineReport } from './baseline.ts';
import { Readiness } from './readiness.ts';
import { DraftReport, ReviewReport, SavedCaseReport } from './drafting.ts';
import { Finding, NotMeasured, ServerSummary } from './finding.ts';
import { ImportReport } from './import-report.ts';
import { FORMATS, RUN_MODES } from './names.ts';
import { CaseResult } from './probe-report.ts';
import { TrialReport } from './run-report.ts';
import { SESSION_EVENTS } from './session.ts';
import { TrialEvent } from './trial.ts';
import { DescribeReport, ImproveReport, TryReport } from './try-report.ts';

const session = z.int().describe('Which connection of the job, from 1.');
const trial = z.int().describe("Its place in the plan's trials, from 0.");
const arm = z
  .string()
  .optional()
  .describe(
    'In try and improve: "before", "after" or a candidate. Each plan of improve counts its trials anew.',
  );
const Spending = z.object({ cost_usd: z.number(), tokens: z.number(), cap_usd: z.number() });

export const EventBody = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started'), format: z.literal(FORMATS.trace), job: z.string() }),
  z
    .object({ type: z.literal('step'), text: z.string() })
    .describe('What the job is doing or waiting for, until the next step.'),
  z.object({ type: z.literal('note'), text: z.string() }).describe('Worth telling, but no finding.'),
  z.object({
    type: z.literal('process'),
    pid: z.int(),
    status: z.enum(['started', 'ended']),
    marker: z.string().optional().describe('In the environment of all that the process starts.'),
  }),
  z.object({
    type: z.literal('frame'),
    session,
    direction: z.enum(['sent', 'received']),
    text: z.string().describe('As on the wire.'),
    kind: z.enum(['request', 'result', 'error', 'notification', 'noise']),
    label: z.string().describe('The method, and the tool for a call; a reply carries that of its request.'),
    duration_ms: z.number().optional().describe('For a reply: since its request.'),
  }),
  z.object({ type: z.literal('stderr'), session, text: z.string().describe('One or more lines.') }),
  z.object({ type: z.literal('build'), text: z.string().describe("The build command's output.") }),
  z.object({ type: z.literal('http'), session, method: z.string(), url: z.string(), status: z.int() }),
  z.object({ type: z.literal('connected'), server: ServerSummary }),
  z.object({
    type: z.literal('catalog'),
    tools: z.int(),
    file: z.string().optional().describe('Where the catalog was saved.'),
  }),
  z.object({ type: z.literal('findings'), findings: z.array(Finding).describe('Further findings.') }),
  z.object({ type: z.literal('reviewed'), report: ReviewReport.omit({ findings: true }) }),
  z.object({ type: z.literal('drafted'), report: DraftReport }),
  z.object({ type: z.literal('case_saved'), report: SavedCaseReport }),
  z.object({ type: z.literal('probed'), result: CaseResult }).describe('A case of the manifest has ended.'),
  z.object({
    type: z.literal('plan'),
    mode: z.enum(RUN_MODES),
    calls_server: z.boolean(),
    trials: z.array(TrialReport.pick({ case_id: true, model: true, repeat: true }).extend({ arm })),
    estimate: Spending.optional(),
  }),
  z
    .object({
      type: z.literal('estimate'),
      trials: z.int().describe('Those that will ask a model.'),
      cost_usd: z.number(),
      tokens: z.number(),
      least_cap_usd: z.number().describe('Under a lower cap the run is refused.'),
    })
    .describe('What the run will likely spend.'),
  z.object({ type: z.literal('trial'), trial, event: TrialEvent }),
  z.object({ type: z.literal('judged'), trial, report: TrialReport }),
  z.object({ type: z.literal('spent'), ...Spending.shape }).describe('By the run so far.'),
  z.object({ type: z.literal('imported'), report: ImportReport.omit({ findings: true }) }),
  z.object({ type: z.literal('tried'), report: TryReport }),
  z.object({ type: z.literal('described'), report: DescribeReport }),
  z.object({ type: z.literal('improved'), report: ImproveReport }),
  z.object({ type: z.literal('baseline'), report: BaselineReport }),
  ...SESSION_EVENTS,
  z.object({
    type: z.literal('finished'),
    exit_code: z.int(),
    error: z.string().optional().describe('Why the job could not do its work.'),
    called: z.array(z.string()).optional(),
    not_measured: z.array(NotMeasured).optional(),
    readiness: Readiness.optional(),
  }),
]);
export type EventBody = z.infer<typeof EventBody>;

/** One line of a trace. */
export const JobEvent = z.intersection(
  z.object({ seq: z.int(), at_ms: z.number().describe('Since the job started.') }),
  EventBody,
);
export type JobEvent = z.infer<typeof JobEvent>;
