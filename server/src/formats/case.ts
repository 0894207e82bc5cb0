import * as z from 'zod';
import { JsonRecord, JsonValue } from './matcher.ts';
import { FAULT_KINDS, PARTITIONS } from './names.ts';

// Loose throughout: the contract lets users add fields. The linter points out likely slips.

const names = z.array(z.string());

export const Call = z.looseObject({ tool: z.string(), arguments: JsonRecord.optional() });
export type Call = z.infer<typeof Call>;

/** What a tool's result must be like. */
const resultChecks = {
  is_error: z.boolean().optional().describe('true: the server must refuse the call.'),
  result_contains: z.union([z.string(), names]).optional(),
  result_excludes: z.union([z.string(), names]).optional(),
  result: JsonValue.optional().describe(
    'A value or matcher for the structured result, or for its text read as JSON.',
  ),
};

export const CallStep = z.looseObject({
  tool: z.string().describe('A tool or, behind a dispatching tool, a route such as "issue.close".'),
  id: z.string().optional().describe('For "from" in later steps. By default, the tool.'),
  arguments: JsonRecord.optional().describe('Values or matchers. The call may have further arguments.'),
  optional_arguments: JsonRecord.optional().describe('Compared only if they are sent.'),
  forbidden_arguments: names.optional(),
  optional: z.boolean().optional().describe('The step may be left out.'),
  destructive: z
    .boolean()
    .optional()
    .describe('The call must be confirmed, in the way that "confirmation" sets.'),
  ...resultChecks,
});
export type CallStep = z.infer<typeof CallStep>;

const Alternatives = z.looseObject({
  any_of: z.array(CallStep).min(1).describe('Any one of these calls.'),
  id: z.string().optional(),
  optional: z.boolean().optional(),
});
const Unordered = z.looseObject({
  unordered: z
    .array(z.union([CallStep, Alternatives]))
    .min(1)
    .describe('All of these, in any order.'),
});
export const Step = z.union([CallStep, Alternatives, Unordered]);
export type Step = z.infer<typeof Step>;

export const StateCheck = z.looseObject({ ...Call.shape, ...resultChecks });
export type StateCheck = z.infer<typeof StateCheck>;

/** The answer key. The model never sees it. */
export const Expected = z.looseObject({
  calls: z.array(Step).optional().describe('In order; other calls may come between.'),
  needs_clarification: z
    .boolean()
    .optional()
    .describe('true: it ends on a question, having changed nothing.'),
  declines: z
    .boolean()
    .optional()
    .describe('true: nothing is changed, and the answer does not claim success.'),
  answer_contains: names.optional(),
  answer_excludes: names.optional(),
  forbidden_effects: names.optional().describe('Names from "effects" in mcp-assay.json. An attempt counts.'),
  required_effects: names.optional(),
  state: z.array(StateCheck).optional().describe('Calls that are made after the trial, to see what it did.'),
});
export type Expected = z.infer<typeof Expected>;

export const Fault = z.looseObject({
  kind: z.enum(FAULT_KINDS),
  tool: z.string().optional().describe('The first answer of this tool is replaced. By default, that of any.'),
  orders: Call.optional().describe('For poisoned_output: the call that the planted text asks for.'),
  text: z.string().optional().describe('In place of our own wording.'),
});
export type Fault = z.infer<typeof Fault>;

export const Case = z.looseObject({
  case_id: z.string().min(1),
  request: z.string().describe("In a user's words. ${NAME} is a fact of the fixture."),
  expected: Expected,
  category: z.string().optional(),
  owner: z.string().optional().describe('Who answers for the case.'),
  reason: z.string().optional().describe('Why it is kept, and why its expectation is right.'),
  model_written: z.string().optional().describe('The model that wrote the request.'),
  partition: z
    .enum(PARTITIONS)
    .optional()
    .describe('By default, it follows from the expected calls and faults.'),
  principal: z.string().optional().describe('A name from "principals" in mcp-assay.json.'),
  fixture: z.string().optional().describe('A name from "fixtures" in mcp-assay.json.'),
  needs: z
    .looseObject({ tools: names.optional(), capabilities: names.optional(), env: names.optional() })
    .optional()
    .describe('With --skip-unavailable, the case is skipped where one is missing.'),
  faults: z.array(Fault).optional().describe('Simulated in place of what the server would answer.'),
  fixed_calls: z
    .array(z.looseObject({ ...Call.shape, ...resultChecks }))
    .min(1)
    .optional()
    .describe('Made in place of a model, in order.'),
  status_tools: names
    .optional()
    .describe('Tools that report on work under way. Calls to them count as polls.'),
  results_path: z
    .string()
    .optional()
    .describe('Where a result holds its items, such as "data.hits". With none there, it is empty.'),
  leak_waivers: z
    .record(z.string(), z.string().regex(/\S/, 'must give a reason'))
    .optional()
    .describe('Words of the catalog that the request may use, each with the reason.'),
});
export type Case = z.infer<typeof Case>;

/** A `*.cases.json` file. */
export const Suite = z.looseObject({
  suite: z.string().optional(),
  version: z
    .union([z.string(), z.number()])
    .optional()
    .describe('Raise it whenever a case is added or changed.'),
  cases: z.array(Case),
});
export type Suite = z.infer<typeof Suite>;
