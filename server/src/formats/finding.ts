import * as z from 'zod';
import type { Json } from './json.ts';
import { FORMATS, SEVERITIES } from './names.ts';

export const Location = z
  .object({
    file: z.string().describe("Relative to the workspace's root, with forward slashes; absolute if outside."),
    line: z.int(),
    column: z.int(),
    end_line: z.int(),
    end_column: z.int().describe('Exclusive.'),
    read_only: z.boolean().optional().describe('A view of the catalog or a generated file: never edited.'),
  })
  .describe('Lines and columns start at 1. Columns count UTF-16 code units.');
export type Location = z.infer<typeof Location>;

/** A change to the catalog, whichever file the catalog comes from. */
export const Operation = z.discriminatedUnion('op', [
  z
    .object({ op: z.literal('set'), pointer: z.string(), value: z.unknown() as z.ZodType<Json> })
    .describe('Replaces a value or adds a member, with any missing parents. A last step of "-" appends.'),
  z.object({ op: z.literal('remove'), pointer: z.string() }),
  z.object({ op: z.literal('rename'), pointer: z.string(), to: z.string() }).describe('Renames a member.'),
]);
export type Operation = z.infer<typeof Operation>;

export const TextEdit = z.object({
  location: Location,
  old_text: z.string().describe('The edit is refused if the file no longer holds this text there.'),
  new_text: z.string(),
  cursor: z.int().optional().describe('Where in new_text the author goes on typing.'),
});
export type TextEdit = z.infer<typeof TextEdit>;

export const Patch = z.object({
  title: z.string(),
  safety: z.enum(['safe', 'review']).describe('A safe patch leaves the meaning unchanged.'),
  operations: z.array(Operation),
  cursor: z
    .string()
    .optional()
    .describe('Pointer to a string that the author must finish. The finding stays until they do.'),
  edits: z.array(TextEdit).optional().describe('The same change as text, where the place is certain.'),
});
export type Patch = z.infer<typeof Patch>;

export const Evidence = z.object({
  kind: z.enum(['sent', 'received', 'stdout', 'stderr', 'http', 'process']),
  text: z.string().describe('Cut short if long; the trace holds all of it.'),
  seq: z.int().optional().describe('The trace event that it comes from.'),
});
export type Evidence = z.infer<typeof Evidence>;

export const Finding = z.object({
  rule: z.string(),
  code: z.string().describe("The rule's AX code."),
  severity: z.enum(SEVERITIES),
  message: z.string(),
  remedy: z.string().optional().describe('What to change.'),
  tool: z.string().optional(),
  pointer: z.string().optional().describe('RFC 6901, into the catalog (/tools/N/…) or the linted file.'),
  anchor: z.literal('key').optional().describe("The fault is the member's name, not its value."),
  cause: z.string().optional().describe('Findings of one rule and one cause are shown as a group.'),
  accepted: z.literal(true).optional().describe('An error that the baseline accepts, lowered to a warning.'),
  location: Location.optional(),
  evidence: z.array(Evidence).optional(),
  patches: z.array(Patch).optional(),
  opinion: z
    .object({ model: z.string(), quote: z.string() })
    .optional()
    .describe("It is only a model's opinion. The quote has been checked to be there."),
});
export type Finding = z.infer<typeof Finding>;

export const ServerSummary = z.object({
  name: z.string(),
  version: z.string().optional(),
  protocol: z.string(),
  transport: z.enum(['stdio', 'http', 'sse']),
});
export type ServerSummary = z.infer<typeof ServerSummary>;

export const NotMeasured = z.object({
  tool: z.string().optional(),
  reason: z.string().describe('A fixed label, such as "unannotated" or "too-slow".'),
  message: z.string().describe('The reason in plain words, the same for every tool that it holds for.'),
});
export type NotMeasured = z.infer<typeof NotMeasured>;

/** What `lint` and `check` print. */
export const FindingsReport = z.object({
  format: z.literal(FORMATS.findings),
  job: z.literal('check').optional().describe('Left out by lint.'),
  server: ServerSummary.optional(),
  files: z.array(z.string()).optional().describe('The files that were linted.'),
  tools: z.int(),
  findings: z.array(Finding),
  suppressed: z.int().describe('Findings that the configuration suppresses.'),
  fixed: z.int().optional().describe('Patches that --fix or --apply applied.'),
  called: z.array(z.string()).optional().describe('The tools that were called.'),
  not_measured: z.array(NotMeasured).optional(),
});
export type FindingsReport = z.infer<typeof FindingsReport>;
