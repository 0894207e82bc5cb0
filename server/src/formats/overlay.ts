import * as z from 'zod';
import type { JsonObject } from './json.ts';
import { JsonRecord } from './matcher.ts';
import { FORMATS } from './names.ts';

const ShownFields = z.looseObject({
  description: z.string().nullable().optional().describe('null removes it.'),
  inputSchema: JsonRecord.optional().describe("Merged into the tool's own. A null removes that member."),
});

/** Changed texts and schemas, shown to the model in place of the server's own. */
export const Overlay = z.looseObject({
  format: z.literal(FORMATS.overlay).optional(),
  tools: z
    .record(z.string(), ShownFields as z.ZodType<JsonObject>)
    .describe("By a tool's name, a JSON Merge Patch for its entry."),
});
export type Overlay = z.infer<typeof Overlay>;
