import type { Rule } from '../../rule.ts';

export const CONSISTENT_RULES: readonly Rule[] = [];
