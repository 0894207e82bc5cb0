import * as z from 'zod';
import type { Json, JsonObject } from './json.ts';

export const JsonValue = z.unknown() as z.ZodType<Json>;
export const JsonRecord = z.record(z.string(), z.unknown()) as z.ZodType<JsonObject>;

/**
 * An object whose keys are all of these is a test on a value, and all of them must hold. Any other object
 * is a subset to find in it, and any other value must be equal: 42, "42" and 42.0 are; null is absent.
 */
export const Matcher = z.strictObject({
  equals: JsonValue.optional().describe('This very value, even if it looks like a matcher.'),
  pattern: z
    .string()
    .optional()
    .describe('A regular expression found in the text, or in any item of a list.'),
  any_of: z.array(JsonValue).optional().describe('Any of these values or matchers.'),
  contains: JsonValue.optional().describe('Text that holds this, or a list with an item that matches it.'),
  not: JsonValue.optional(),
  present: z.boolean().optional().describe('true: any value will do. false: it must be left out.'),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  min_items: z.int().min(0).optional(),
  max_items: z.int().min(0).optional(),
  from: z.string().optional().describe('A value in the result of an earlier step, as "STEP.path.0.id".'),
});
export type Matcher = z.infer<typeof Matcher>;
