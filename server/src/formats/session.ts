import * as z from 'zod';
import { Catalog } from './catalog.ts';
import { Evidence } from './finding.ts';
import type { JsonObject } from './json.ts';
import { JsonRecord, JsonValue } from './matcher.ts';

// The lasting job that manual calls share: what it is told, and what it tells.

export const ItemKind = z.enum(['tool', 'resource', 'template', 'prompt']);
export type ItemKind = z.infer<typeof ItemKind>;

/** Something that the server lists. A resource's name is its URI, and a template's is its URI template. */
export interface ItemName {
  kind: ItemKind;
  name: string;
}

export type ElicitAction = 'accept' | 'decline' | 'cancel';

/** The sender chooses each `id`, and the events about it carry that. */
export type SessionCommand =
  | { type: 'connect' }

  /** Restarts a running server if its code has changed. */
  | { type: 'refresh' }
  | ({ type: 'call'; id: string; arguments: JsonObject } & ItemName)
  | { type: 'cancel'; id: string }
  /** Its reply is a list of values. `arguments` are the other ones so far. */
  | ({ type: 'complete'; argument: string; value: string; arguments: JsonObject } & ItemName)
  /** Its reply lists the faults, if the content does not fit the question's schema. */
  | { type: 'answer'; question: number; action: ElicitAction; content?: JsonObject };

const label = z.string().optional().describe("A message's role, or a resource's URI.");

export const Block = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('text'),
    label,
    text: z.string(),
    full_length: z.int().optional().describe('There when the text was cut short.'),
  }),
  z.object({
    kind: z.enum(['image', 'audio']),
    label,
    mime: z.string(),
    data: z.string().describe('Base64.'),
  }),
  z.object({ kind: z.literal('link'), label, uri: z.string(), name: z.string().optional() }),
  z.object({ kind: z.literal('binary'), label, mime: z.string().optional(), bytes: z.int() }),
]);
export type Block = z.infer<typeof Block>;

export const CallOutcome = z.object({
  status: z.enum(['result', 'error', 'lost', 'cancelled', 'not-sent']),
  message: z.string().optional().describe('What went wrong, as a sentence.'),
  blocks: z.array(Block),
  faults: z
    .array(z.string())
    .optional()
    .describe('Where the result misses its output schema; none if it fits.'),
  evidence: z.array(Evidence).optional(),
  duration_ms: z.number().optional(),
  bytes: z.int().optional(),
  tokens: z.int().optional().describe('An estimate for the text that a model would be given.'),
  seq: z.int().optional().describe("The reply's frame, or else the request's."),
});
export type CallOutcome = z.infer<typeof CallOutcome>;

const id = z.string();

export const SESSION_EVENTS = [
  z.object({
    type: z.literal('link'),
    state: z.enum(['connecting', 'connected', 'lost', 'failed']),
    message: z.string().optional(),
    remedy: z.string().optional(),
    evidence: z.array(Evidence).optional(),
  }),
  z.object({
    type: z.literal('listed'),
    catalog: Catalog,
    tokens: z.array(z.int()).describe('An estimate for each tool.'),
  }),
  z.object({
    type: z.literal('calling'),
    id,
    kind: ItemKind,
    name: z.string(),
    arguments: JsonRecord.describe('Without the secret ones.'),
  }),
  z.object({
    type: z.literal('sending'),
    id,
    faults: z.array(z.string()).describe('Where the arguments miss the input schema.'),
  }),
  z.object({
    type: z.literal('progress'),
    id,
    progress: z.number(),
    total: z.number().optional(),
    message: z.string().optional(),
  }),
  z.object({ type: z.literal('called'), id, outcome: CallOutcome }),
  z
    .object({
      type: z.literal('question'),
      question: z.int(),
      message: z.string(),
      schema: JsonValue.optional(),
      url: z.string().optional(),
    })
    .describe('The server asks the user to fill in a form, or to open an address.'),
  z.object({ type: z.literal('answered'), question: z.int() }).describe('Or withdrawn.'),
] as const;
