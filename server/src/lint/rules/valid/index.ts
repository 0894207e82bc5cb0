import type { Rule } from '../../rule.ts';
import { rootNotObject } from './root-not-object.ts';

export const VALID_RULES: readonly Rule[] = [rootNotObject];
