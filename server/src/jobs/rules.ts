import type { RuleInfo } from '../formats/rule.ts';
import { TRIAGE_RULES } from '../judge/rules/index.ts';
import { FILE_RULES } from '../lint/rules/files/index.ts';
import { CATALOG_RULES } from '../lint/rules/index.ts';
import { MANIFEST_RULES } from '../probe/manifest/rules.ts';
import { PROBE_RULES } from '../probe/rules/index.ts';

/** Every rule that a finding can name. */
export const ALL_RULES: readonly RuleInfo[] = [
  ...CATALOG_RULES,
  ...FILE_RULES,
  ...PROBE_RULES,
  ...MANIFEST_RULES,
  ...TRIAGE_RULES,
];
