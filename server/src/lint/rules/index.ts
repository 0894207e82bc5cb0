import type { Rule } from '../rule.ts';
import { CONSISTENT_RULES } from './consistent/index.ts';
import { PORTABLE_RULES } from './portable/index.ts';
import { SAFE_RULES } from './safe/index.ts';
import { USABLE_RULES } from './usable/index.ts';
import { VALID_RULES } from './valid/index.ts';

/** Most important first: findings of one severity are shown in this order. */
export const CATALOG_RULES: readonly Rule[] = [
  ...VALID_RULES,
  ...SAFE_RULES,
  ...PORTABLE_RULES,
  ...CONSISTENT_RULES,
  ...USABLE_RULES,
];
