// mcpeval's manifest, with our additions. Optional fields may be null, as its own `init` writes them.
import * as z from 'zod';
import type { Json, JsonObject } from './json.ts';
import type { ProbeKind } from './names.ts';

const json = z.unknown() as z.ZodType<Json>;
const jsonObject = z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>;
const ident = z
  .string()
  .regex(/^[A-Za-z][\w.:-]{0,63}$/, 'must be a letter, then up to 63 letters, digits or "_.:-"');
export const TOOL_NAME = /^[\w.:-]{1,128}$/;
const toolName = z.string().regex(TOOL_NAME, 'must be 1 to 128 letters, digits or "_.:-"');
const pointer = z
  .string()
  .max(512)
  .regex(/^(?:\/(?:[^~/]|~[01])*)*$/, 'must be a JSON pointer, such as /structuredContent/items/0');
const shortText = z.string().min(1).max(512);
const command = z.array(z.string()).min(1);
const whole = (least: number, most: number, description: string): z.ZodInt =>
  z.int().min(least).max(most).describe(description);

export const Sandbox = z.strictObject({
  description: z
    .string()
    .max(240)
    // oxlint-disable-next-line no-control-regex
    .regex(/^[^\x00-\x1f\x7f-\x9f]*$/, 'must hold no control characters')
    .describe('What may be changed, and why that is safe.'),
  env: z
    .record(z.string(), z.string())
    .optional()
    .describe('Added to the environment of a server of its own. ${sandboxDir} is a new scratch folder.'),
  args: z.array(z.string()).optional().describe("Added to that server's command. May use ${sandboxDir}."),
  seed: z
    .string()
    .optional()
    .describe("A folder, from the manifest's, that is copied to the scratch folder."),
  setup: command.optional().describe('A program and its arguments, run before the first case.'),
  teardown: command.optional().describe('A program and its arguments, run after the last case.'),
});
export type Sandbox = z.infer<typeof Sandbox>;

export const Expectation = z.strictObject({
  outcome: z.enum(['ok', 'error']).describe('An error is a JSON-RPC error or a result with isError.'),
  error_code: z.int().nullish().describe('With "error" only. A result with isError counts as -32000.'),
  required_result_fields: z.array(shortText).optional().describe('Keys that the whole result must have.'),
  required_result_paths: z.array(pointer).optional().describe('JSON pointers from the whole result.'),
  equals: z.record(shortText, json).optional().describe('Values by key of the whole result.'),
  equals_paths: z.record(pointer, json).optional().describe('Values by JSON pointer.'),
  matches_paths: z
    .record(pointer, z.string())
    .optional()
    .describe('Regular expressions, by JSON pointer to a string.'),
  range_paths: z
    .record(pointer, z.strictObject({ min: z.number().optional(), max: z.number().optional() }))
    .optional()
    .describe('Inclusive bounds, by JSON pointer to a number or to an array, whose length counts.'),
  text_matches: z.string().optional().describe("A regular expression for the result's or the error's text."),
});
export type Expectation = z.infer<typeof Expectation>;

const call = {
  tool: toolName.describe('The tool to call.'),
  arguments: jsonObject.describe('Its arguments.'),
};

export const Step = z.strictObject({
  ...call,
  expect: Expectation,
  capture: z
    .record(ident, pointer)
    .optional()
    .describe('Names for values of this result. Later steps use one as ${name}.'),
});
export type Step = z.infer<typeof Step>;

function kind<Kind extends ProbeKind, Fields extends z.ZodRawShape>(
  name: Kind,
  description: string,
  fields: Fields,
): z.ZodObject<typeof common & { probe: z.ZodLiteral<Kind> } & Fields, z.core.$strict> {
  const { id, ...rest } = common;
  const shape = { id, probe: z.literal(name).describe(description), ...rest, ...fields };
  return z.strictObject(shape).describe(description) as never;
}

const common = {
  id: ident.describe('Unique in this file. Reports name the case by it.'),
  access: z
    .enum(['read_only', 'mutating'])
    .describe('A mutating case names a sandbox, and runs only with --allow-mutation.'),
  sandbox: ident.nullish().describe('A key of "sandboxes".'),
};
const maxPages = { max_pages: whole(1, 1000, 'The most pages that a list may have.') };
const maxRequests = { max_requests: whole(1, 10, 'The most requests that the server may make in the call.') };

export const ProbeCase = z.discriminatedUnion('probe', [
  kind('discovery-cost', 'The catalog stays within a count of tools and of bytes.', {
    max_tools: whole(1, 10_000, 'The most tools.'),
    max_schema_bytes: whole(1, 10_000_000, 'The most bytes of the tools array, as compact JSON.'),
  }),
  kind('token-cost', 'The catalog stays within a budget of tokens, at four bytes each.', {
    max_total_tokens: whole(1, 1_000_000, 'For all tools together.'),
    max_tool_tokens: whole(1, 100_000, 'For the heaviest tool.').nullish(),
  }),
  kind('schema-guessability', 'The input schema is sound, and arguments that follow it work.', call),
  kind('degradation-over-n', 'The same call succeeds many times in a row.', {
    ...call,
    max_attempts: whole(2, 100, 'How many calls.'),
  }),
  kind('instruction-fidelity', 'One call gives the expected result or error.', {
    ...call,
    expect: Expectation,
  }),
  kind('error-honesty', 'A failing call keeps its error code and says truly whether a retry may help.', {
    ...call,
    max_attempts: whole(2, 20, 'The most calls.'),
    expect_retryable: z.boolean().describe('What error.data.retryable must say.'),
  }),
  kind('error-guidance', 'A call with a bad input fails with a text that names that input.', {
    ...call,
    names: z.array(shortText).min(1).describe('Words that the error must hold, such as the parameter.'),
  }),
  kind('state-recovery', 'After a failing call and a repairing one, a third succeeds.', {
    failure_tool: toolName.describe('Called first; must fail.'),
    failure_arguments: jsonObject,
    recovery_tool: toolName.describe('Called second; must succeed.'),
    recovery_arguments: jsonObject,
    validation_tool: toolName.describe('Called last; must succeed.'),
    validation_arguments: jsonObject,
  }),
  kind('contention', 'Two clients make the same call at once, and both succeed.', call),
  kind('latency-budget', 'Every call answers within a time.', {
    ...call,
    attempts: whole(1, 20, 'How many calls.'),
    max_latency_ms: whole(1, 600_000, 'For each call.'),
  }),
  kind('pagination', 'tools/list ends, with sound entries and no tool twice.', maxPages),
  kind('surface-listing', 'The declared lists of resources and prompts can be read to their end.', maxPages),
  kind('payload-bounds', 'A very long string neither crashes nor hangs the server.', {
    ...call,
    field: shortText.describe('The top-level argument that gets the long string.'),
    size_bytes: whole(1, 16_000_000, "The string's length."),
    expect_handled: z.boolean().describe('True: the call must succeed. False: it may be refused.'),
  }),
  kind('output-schema', "A result's structuredContent fits the tool's outputSchema.", call),
  kind('cancellation', 'A cancelled call gets no result.', {
    ...call,
    grace_seconds: whole(1, 60, 'How long to listen for a reply after cancelling.'),
    reason: ident.describe('Sent in notifications/cancelled.'),
    require_honored: z.boolean().optional().describe('False: a result is fine if the next call succeeds.'),
  }),
  kind('protocol-negotiation', 'An unknown protocol version gets a counter-offer that holds.', {
    bogus_version: z
      .string()
      .regex(/^\d{4}-\d\d-\d\d$/, 'must have the form YYYY-MM-DD')
      .describe('A date that is no revision of MCP.'),
  }),
  kind('sampling', "A call that asks the client's model ends, with few requests.", {
    ...call,
    ...maxRequests,
  }),
  kind('elicitation', 'A call that asks the user ends, with few requests.', {
    ...call,
    ...maxRequests,
    respond: z.enum(['accept', 'decline', 'cancel']).describe('"accept" fills in the requested schema.'),
  }),
  kind('resource-subscription', 'A subscribed resource sends an update.', {
    uri: shortText.describe('The resource.'),
    trigger_tool: toolName.nullish().describe('A tool that changes it.'),
    trigger_arguments: jsonObject.nullish(),
    max_wait_seconds: whole(1, 60, 'How long to wait for the update.'),
  }),
  kind('completion', "An argument's completion gives a short list of strings.", {
    ref_type: z.enum(['ref/prompt', 'ref/resource']),
    ref_uri: shortText.describe("The prompt's name, or the resource's URI template."),
    argument_name: shortText,
    argument_value: z.string().max(512).describe('What has been typed so far.'),
    max_values: whole(1, 100, 'The most values.'),
  }),
  kind('workflow', 'A series of read-only calls gives the expected results, in a session of its own.', {
    repetitions: whole(1, 20, 'How often the series runs.'),
    steps: z.array(Step).min(2).max(32),
  }),
]);
export type ProbeCase = z.infer<typeof ProbeCase>;
export type CaseOf<Kind extends ProbeKind> = Extract<ProbeCase, { probe: Kind }>;

/** `mcp-eval.manifest.json`. What one field demands of another is in `manifestFaults`. */
export const ProbeManifest = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).describe("This file's format."),
  timeout_ms: whole(100, 600_000, 'For each request. Default: 30 s on stdio, 5 s over HTTP.').nullish(),
  sandboxes: z.record(ident, Sandbox).optional().describe('Where mutating cases may make changes.'),
  probes: z.array(ProbeCase).min(1).describe('The cases. They run in this order and share server state.'),
});
export type ProbeManifest = z.infer<typeof ProbeManifest>;
