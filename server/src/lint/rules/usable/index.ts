import type { Rule } from '../../rule.ts';
import { missingToolDescription } from './missing-tool-description.ts';

export const USABLE_RULES: readonly Rule[] = [missingToolDescription];
