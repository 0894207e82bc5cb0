import type { Json } from './json.ts';
import type { Severity } from './names.ts';

/** In order of importance, which decides the order of findings of one severity. */
export const RULE_GROUPS = [
  'protocol',
  'valid',
  'safe',
  'behaviour',
  'runs',
  'use',
  'portable',
  'consistent',
  'files',
  'usable',
  'opinion',
] as const;
export type RuleGroup = (typeof RULE_GROUPS)[number];

export interface Citation {
  title: string;
  url: string;
}

/** What the rule pages, `explain` and the configuration's schema know of a lint rule or a probe's rule. */
export interface RuleInfo {
  /** Names the fault, in kebab case. */
  id: string;
  code: `AX${string}`;
  group: RuleGroup;
  /** The gravest that its findings get by default. */
  severity: Severity;
  /** One sentence. */
  summary: string;
  /** Markdown: what goes wrong for a host or model, and what the rule leaves alone. */
  rationale: string;
  /** An empty list reads "our judgement". */
  citations: readonly Citation[];
  /** What to change, where a finding says nothing more exact. */
  remedy: string;
  /** The remedy in the author's own terms, used once a finding is placed in such source. */
  remedyIn?: Partial<Record<SchemaLibrary, string>>;
  /** The first of each is shown on the rule's page. */
  examples?: { bad: readonly Json[]; good: readonly Json[] };
}

export type SchemaLibrary = 'zod' | 'pydantic' | 'go';
