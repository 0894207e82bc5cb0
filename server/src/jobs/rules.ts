import type { RuleInfo } from '../formats/rule.ts';
import { OPINION_RULES } from '../judge/opinions/rules.ts';
import { TRIAGE_RULES } from '../judge/rules/index.ts';
import { FILE_RULES } from '../lint/rules/files/index.ts';
import { USE_RULES } from '../transcripts/rules/index.ts';
import { SERVER_RULES } from './server-rules.ts';

/** Every rule that a finding can name. */
export const ALL_RULES: readonly RuleInfo[] = [
  ...SERVER_RULES,
  ...FILE_RULES,
  ...TRIAGE_RULES,
  ...USE_RULES,
  ...OPINION_RULES,
];
