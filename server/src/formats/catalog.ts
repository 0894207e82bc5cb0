import * as z from 'zod';
import type { Json } from './json.ts';
import { FORMATS } from './names.ts';

const rawList = (description: string): z.ZodType<Json[]> =>
  (z.array(z.unknown()) as z.ZodType<Json[]>).describe(description);

/** Entries stay exactly as the server sent them, however broken: judging them is the linter's job. */
export const Catalog = z.object({
  server: z.object({ name: z.string(), version: z.string().optional() }).optional(),
  protocol: z.string().optional().describe('The protocol revision that the catalog was listed under.'),
  instructions: z.string().optional(),
  tools: rawList('The entries of tools/list.'),
  resources: rawList('The entries of resources/list.').optional(),
  resourceTemplates: rawList('The entries of resources/templates/list.').optional(),
  prompts: rawList('The entries of prompts/list.').optional(),
});
export type Catalog = z.infer<typeof Catalog>;

/** What `snapshot` writes. */
export const Snapshot = z.object({ format: z.literal(FORMATS.catalog), ...Catalog.shape });
export type Snapshot = z.infer<typeof Snapshot>;
