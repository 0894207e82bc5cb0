import * as z from 'zod';
import { READINESS_AREAS, READINESS_STANDARD } from './names.ts';

const points = z.int().min(0).max(100);

export const LostCheck = z.object({
  id: z.string().describe('AREA.CHECK'),
  tool: z.string().optional(),
  status: z.enum(['failed', 'not-measured']).describe('Neither earns its points.'),
  reason: z.string().describe("A fixed label: a rule's id, or why nothing was measured."),
  hint: z.string().describe('What to change, in fixed words.'),
});
export type LostCheck = z.infer<typeof LostCheck>;

export const ReadinessArea = z.object({
  name: z.enum(READINESS_AREAS),
  weight: z.int(),
  score: points,
  score_without_latency: points,
  not_measured: points.describe("How many of the area's lost points were not measured, rather than failed."),
  checks: z.array(LostCheck).describe('Only those that lost points.'),
});
export type ReadinessArea = z.infer<typeof ReadinessArea>;

/** Safe to share: it holds no payload, timestamp or timing. */
export const Readiness = z.object({
  standard: z.literal(READINESS_STANDARD).describe('Scores compare only within one standard.'),
  score: points,
  score_without_latency: points.describe('As if every tool were fast, so the same on every machine.'),
  not_measured: points.describe('How many of the lost points were not measured, rather than failed.'),
  badge: z.string().describe('The address of an image that shows the score.'),
  surface: z.object({
    tools: z.int(),
    writers: z.int().describe('Tools that are marked as writing. They are never called, and cost no points.'),
    callable: z.int().describe('Tools that are marked read-only or vouched for.'),
    exercised: z.int().describe('Tools with a successful call.'),
  }),
  areas: z.array(ReadinessArea),
});
export type Readiness = z.infer<typeof Readiness>;

export const ReadinessGate = z.object({
  passed: z.boolean(),
  exclude_latency: z.boolean(),
  floors: z.array(
    z.object({
      subject: z.enum(['readiness', ...READINESS_AREAS]),
      floor: z.number(),
      observed: points,
      passed: z.boolean(),
    }),
  ),
});
export type ReadinessGate = z.infer<typeof ReadinessGate>;
