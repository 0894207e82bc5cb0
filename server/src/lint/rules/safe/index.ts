import type { Rule } from '../../rule.ts';

export const SAFE_RULES: readonly Rule[] = [];
