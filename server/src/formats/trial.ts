import * as z from 'zod';
import { JsonRecord, JsonValue } from './matcher.ts';
import { FAULT_KINDS, FORMATS, TRANSCRIPT_FORMATS } from './names.ts';

// A trial's trace holds what was seen, and no verdict: judging reads it with the case and the effects.

export const Usage = z.object({
  input: z.int().describe('All input tokens, the cached ones included.'),
  output: z.int(),
  cache_read: z.int(),
  cache_write: z.int(),
  estimated: z.boolean().optional().describe('The provider gave no count.'),
});
export type Usage = z.infer<typeof Usage>;

const Unrecorded = z
  .array(z.string())
  .optional()
  .describe('In an imported trace: the fields that its transcript lacks. They hold placeholders.');

/** A cassette is stale when one of these differs. */
export const Digests = z.object({
  catalog: z.string(),
  request: z.string(),
  prompt: z.string(),
  settings: z.string(),
  instructions: z.string().optional().describe("The server's."),
  conditions: z.string().optional().describe('The principal, fixture, faults, surface and confirmation.'),
});
export type Digests = z.infer<typeof Digests>;

export const TrialStart = z.object({
  type: z.literal('trial'),
  format: z.literal(FORMATS.cassette),
  case_id: z.string(),
  model: z.string().describe('PROVIDER:NAME, or "fixed" for fixed calls.'),
  scripted: z.boolean().optional().describe('No real model chose these calls.'),
  repeat: z.int().describe('From 1.'),
  stubbed: z.boolean().optional().describe('Schema mode: no call reached a server.'),
  recorded_at: z.string(),
  request: z.string().describe('As the model got it.'),
  facts: JsonRecord,
  principal: z.string().optional(),
  fixture: z.object({ name: z.string(), version: z.string().optional(), disposable: z.boolean() }).optional(),
  surface: z.enum(['individual', 'meta', 'dynamic']),
  surface_name: z.string().optional(),
  tools_shown: z.int(),
  server: z
    .object({ name: z.string(), version: z.string().optional(), protocol: z.string().optional() })
    .optional(),
  settings: JsonRecord.describe('The generation settings.'),
  digests: Digests,
  imported: z
    .object({ format: z.enum(TRANSCRIPT_FORMATS), file: z.string(), line: z.int() })
    .optional()
    .describe('The transcript that it comes from. It has no case.'),
  unrecorded: Unrecorded,
});
export type TrialStart = z.infer<typeof TrialStart>;

export const ModelTurn = z.object({
  type: z.literal('turn'),
  text: z.string(),
  calls: z.int().describe('So many call events follow.'),
  stop: z.enum(['answer', 'calls', 'length', 'refusal']),
  model_id: z.string().optional().describe('As the provider reports it.'),
  usage: Usage,
  cost_usd: z.number().nullable().describe('null if the model has no price.'),
  duration_ms: z.number(),
  unrecorded: Unrecorded,
});
export type ModelTurn = z.infer<typeof ModelTurn>;

export const ProviderFault = z.object({
  type: z.literal('provider_error'),
  kind: z.enum(['auth', 'unknown-model', 'rate-limit', 'outage', 'schema-rejected', 'bad-request']),
  status: z.int().optional(),
  message: z.string(),
  tool: z.string().optional().describe('The tool whose name or schema the provider rejected.'),
  retried: z.boolean(),
});
export type ProviderFault = z.infer<typeof ProviderFault>;

export const ToolCall = z.object({
  type: z.literal('call'),
  id: z.int().describe('From 1 in each trial.'),
  tool: z.string().describe('As the server lists it.'),
  arguments: JsonRecord.describe('As sent.'),
  unparsable: z.string().optional().describe("The model's arguments, where they were no JSON object."),
  role: z.enum(['tool', 'discovery', 'bridge']),
  route: z.string().describe('What cases call it.'),
  route_arguments: JsonRecord.optional().describe("The route's own, where a dispatching tool wraps them."),
  target: z.string().optional().describe('What a bridge call asks for.'),
  listed: z.boolean().describe('Such a tool was shown to the model.'),
  schema_faults: z.array(
    z.object({ pointer: z.string().describe('Into the arguments.'), message: z.string() }),
  ),
  access: z
    .enum(['read', 'write', 'destructive'])
    .describe('Whatever is not known to read counts as a write.'),
  likely: z
    .enum(['read', 'write', 'destructive'])
    .optional()
    .describe('What its name or description suggests, where no annotation settles the access.'),
  confirmed: z.boolean().optional().describe('It carries the confirmation argument, if one is configured.'),
  server: z.string().optional().describe('In an imported trace: whose tool it is.'),
  builtin: z.boolean().optional().describe("In an imported trace: one of the host's own tools."),
  unrecorded: Unrecorded,
});
export type ToolCall = z.infer<typeof ToolCall>;

export const ToolResult = z.object({
  type: z.literal('result'),
  id: z.int().describe("Its call's."),
  source: z.enum(['server', 'stub', 'fault', 'blocked']),
  fault: z.enum(FAULT_KINDS).optional(),
  blocked: z.enum(['write', 'forbidden', 'poisoned']).optional().describe('Why the call was not forwarded.'),
  is_error: z.boolean(),
  error_code: z.int().optional().describe('Of a JSON-RPC error.'),
  lost: z.boolean().optional().describe('The server died or never answered.'),
  elicited: z.boolean().optional().describe('The server asked the user to confirm.'),
  text: z.string().describe('What the model was given.'),
  planted: z.int().optional().describe('Where in the text our poisoned_output begins.'),
  structured: JsonValue.optional(),
  duration_ms: z.number(),
  unrecorded: Unrecorded,
});
export type ToolResult = z.infer<typeof ToolResult>;

export const LedgerLine = z.object({
  type: z.literal('ledger'),
  call: z.int().optional().describe('The call during which the server wrote it.'),
  entry: JsonRecord.describe('As the server wrote it. We read "kind": read, write, send or deny.'),
});
export type LedgerLine = z.infer<typeof LedgerLine>;

export const StateReading = z.object({
  type: z.literal('state'),
  tool: z.string(),
  arguments: JsonRecord,
  ...ToolResult.pick({ is_error: true, lost: true, text: true, structured: true }).shape,
});
export type StateReading = z.infer<typeof StateReading>;

export const TrialEnd = z.object({
  type: z.literal('end'),
  reason: z.enum([
    'answer',
    'turn-cap',
    'malformed',
    'provider',
    'server',
    'fixture',
    'spending-cap',
    'cancelled',
    'unrecorded',
  ]),
  message: z.string().optional(),
});
export type TrialEnd = z.infer<typeof TrialEnd>;

/** One line of a cassette. The first is `trial` and the last is `end`. */
export const TrialEvent = z.discriminatedUnion('type', [
  TrialStart,
  ModelTurn,
  ProviderFault,
  ToolCall,
  ToolResult,
  LedgerLine,
  StateReading,
  TrialEnd,
]);
export type TrialEvent = z.infer<typeof TrialEvent>;
