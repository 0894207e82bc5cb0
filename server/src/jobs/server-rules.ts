import type { RuleInfo } from '../formats/rule.ts';
import { CATALOG_RULES } from '../lint/rules/index.ts';
import { MANIFEST_RULES } from '../probe/manifest/rules.ts';
import { PROBE_RULES } from '../probe/rules/index.ts';

/** The rules about a server. Apart from those about files, which load every format. */
export const SERVER_RULES: readonly RuleInfo[] = [...CATALOG_RULES, ...PROBE_RULES, ...MANIFEST_RULES];
