import type { RuleInfo } from '../../../formats/rule.ts';
import type { RecordRule } from '../../records/record.ts';
import { duplicateId } from './duplicate-id.ts';
import { ignoredField } from './ignored-field.ts';
import { impossibleMatcher } from './impossible-matcher.ts';
import { invalidArgument } from './invalid-argument.ts';
import { invalidField } from './invalid-field.ts';
import { undeclaredName } from './undeclared-name.ts';
import { unknownArgument } from './unknown-argument.ts';
import { unknownFact } from './unknown-fact.ts';
import { unknownTool } from './unknown-tool.ts';
import { unreadableFile } from './unreadable-file.ts';

/** Those that judge one record alone. */
export const RECORD_RULES: readonly RecordRule[] = [
  invalidField,
  ignoredField,
  unknownTool,
  unknownArgument,
  invalidArgument,
  undeclaredName,
  impossibleMatcher,
  unknownFact,
];

/** Rules about the files that users own, as opposed to the catalog in them. */
export const FILE_RULES: readonly RuleInfo[] = [unreadableFile, ...RECORD_RULES, duplicateId];
