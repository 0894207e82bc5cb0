import * as z from 'zod';
import { Finding } from './finding.ts';
import { EXAMPLE_KINDS, FORMATS, TRANSCRIPT_FORMATS } from './names.ts';

const Successor = z.object({ name: z.string(), server: z.string().optional(), count: z.int() });
export type Successor = z.infer<typeof Successor>;

const Spread = z.object({ median: z.number(), p95: z.number(), max: z.number() }).nullable();
export type Spread = z.infer<typeof Spread>;

const Example = z.object({
  kind: z.enum(EXAMPLE_KINDS),
  trace: z.string().describe("A trial's events, in the local folder."),
  line: z.int().describe('Of the call, in the trace.'),
});

/** A null is a count that the transcripts give no ground for. */
export const ToolUse = z.object({
  name: z.string().describe('Without the mcp__SERVER__ that a host puts before it.'),
  server: z.string().optional(),
  builtin: z.boolean().optional().describe("One of the host's own tools."),
  conversations: z.int(),
  calls: z.int(),
  errors: z.int().nullable(),
  inferred: z.int().describe('Results with no error flag, whose outcome was read from their text.'),
  unknown: z.int().describe('Calls with no result in the transcript.'),
  denied: z.int().describe('Refused by the user or the host. They are no errors.'),
  empty: z.int().nullable(),
  retries: z.int().nullable().describe('Calls that follow its own error or empty result.'),
  polls: z.int().nullable().describe('The same call again, after a result.'),
  redirects: z
    .int()
    .nullable()
    .describe('Calls followed by a tool that gave a result, in a request where this one never did.'),
  called_instead: z.array(Successor).describe('Other tools, straight after its error or empty result.'),
  called_next: z.array(Successor).describe('Whatever followed it.'),
  result_chars: Spread,
  duration_ms: Spread.describe("As the transcript has it, which may include a wait for the user's consent."),
  common_errors: z.array(z.object({ text: z.string(), count: z.int() })),
  examples: z.array(Example),
});
export type ToolUse = z.infer<typeof ToolUse>;

/** What `import` prints. */
export const ImportReport = z.object({
  format: z.literal(FORMATS.import),
  files: z.int().describe('Those that held a transcript.'),
  formats: z.partialRecord(z.enum(TRANSCRIPT_FORMATS), z.int()).describe('The files of each format.'),
  skipped: z.array(z.object({ file: z.string(), reason: z.string() })),
  unreadable_lines: z.int(),
  unreadable: z.array(z.object({ file: z.string(), line: z.int() })).describe('The first few.'),
  repeated_calls: z.int().describe('Met again in a later line or file, and counted once.'),
  unpaired_results: z.int().describe('Results whose call is in no transcript.'),
  conversations: z.int().describe('Those with a call.'),
  calls: z.int(),
  tokens: z.object({ input: z.int(), output: z.int() }).nullable().describe('Of the turns that state them.'),
  tools: z.array(ToolUse).describe('The most called first.'),
  findings: z.array(Finding),
  suppressed: z.int(),
});
export type ImportReport = z.infer<typeof ImportReport>;
