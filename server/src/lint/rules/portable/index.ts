import type { Rule } from '../../rule.ts';

export const PORTABLE_RULES: readonly Rule[] = [];
