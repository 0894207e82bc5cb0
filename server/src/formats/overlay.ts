import * as z from 'zod';
import { JsonRecord } from './matcher.ts';

/** Changed texts and schemas, shown to the model in place of the server's own. */
export const Overlay = z.looseObject({
  tools: z.record(z.string(), JsonRecord).describe("By a tool's name, a JSON Merge Patch for its entry."),
});
export type Overlay = z.infer<typeof Overlay>;
