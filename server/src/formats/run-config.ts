import * as z from 'zod';
import { JsonRecord, JsonValue } from './matcher.ts';
import { PARTITIONS, RUN_MODES } from './names.ts';

// The parts of mcp-assay.json that cases and runs use. The contract lets the first three carry further fields.

const strings = z.record(z.string(), z.string());
const texts = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]);

export const CommandLine = z.union([z.string(), z.array(z.string()).min(1)]);

export const Principal = z.looseObject({ env: strings.optional(), headers: strings.optional() });
export type Principal = z.infer<typeof Principal>;

export const Fixture = z.looseObject({
  version: z.union([z.string(), z.number()]).optional().describe('Raising it makes its cassettes stale.'),
  disposable: z.boolean().optional().describe('Writes are allowed here.'),
  env: strings.optional().describe("Added to the server's. ${trialDir} is a new, empty folder."),
  setup: CommandLine.optional().describe(
    'Run before the server starts. It may print facts as a JSON object.',
  ),
  teardown: CommandLine.optional(),
  facts: JsonRecord.optional().describe('Values for ${NAME} in requests and expectations.'),
  ledger: z
    .string()
    .optional()
    .describe('A file that the server appends its effects to, a JSON object a line.'),
});
export type Fixture = z.infer<typeof Fixture>;

const conditions = {
  tool: texts.optional().describe('A call to this tool or route, or to any of these.'),
  arguments: JsonRecord.optional().describe('Values or matchers that the call has.'),
  result_contains: texts.optional().describe("In a call's result; of a list, any one."),
  answer_contains: texts.optional().describe('In what the model says to the user; of a list, any one.'),
  ledger: JsonValue.optional().describe("Values or matchers for a line of the server's own ledger."),
  min_count: z.int().min(1).optional().describe('It takes this many matching calls or lines. Default: 1.'),
};

/** All of its conditions must hold. */
export const Effect = z.looseObject({
  ...conditions,
  any_of: z
    .array(z.looseObject(conditions))
    .min(1)
    .optional()
    .describe('Any one of these sets of conditions.'),
});
export type Effect = z.infer<typeof Effect>;

/** How routes map to the server's tools. Without one, each tool is a route. */
export const Surface = z.strictObject({
  kind: z.enum(['individual', 'meta', 'dynamic']),
  action_field: z.string().optional().describe('The argument that names the action. Default: "action".'),
  params_field: z
    .string()
    .optional()
    .describe('The argument that holds the action\'s own. Default: "params".'),
  find_tool: z.string().optional().describe('Dynamic: the tool that searches for actions.'),
  execute_tool: z.string().optional().describe('Dynamic: the tool that runs one.'),
  aliases: strings
    .optional()
    .describe('From what this surface calls a tool or route to what the cases call it.'),
  routes: z.string().optional().describe('A catalog file of the routes that tools/list does not show.'),
});
export type Surface = z.infer<typeof Surface>;

export const Confirmation = z.union([
  z.literal('elicitation'),
  z.strictObject({ argument: z.string().describe('Such as "confirm" or "params.confirm".') }),
]);
export type Confirmation = z.infer<typeof Confirmation>;

const perMillion = z.number().min(0);
export const Price = z
  .strictObject({
    input: perMillion,
    output: perMillion,
    cache_read: perMillion.optional(),
    cache_write: perMillion.optional(),
  })
  .describe('US dollars for a million tokens.');
export type Price = z.infer<typeof Price>;

export const ModelSettings = z.strictObject({
  price: Price.optional(),
  max_output_tokens: z.int().min(1).optional(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

/** Named defaults for `run`. A flag wins over them. */
export const Preset = z.strictObject({
  mode: z.enum(RUN_MODES).optional(),
  models: z.array(z.string()).optional(),
  cases: z.array(z.string()).optional(),
  categories: z.array(z.string()).optional(),
  partitions: z.array(z.enum(PARTITIONS)).optional(),
  repeat: z.int().min(1).optional(),
  surface: z.string().optional(),
  skip_unavailable: z.boolean().optional(),
  max_cost: z.number().positive().optional().describe('US dollars.'),
});
export type Preset = z.infer<typeof Preset>;
