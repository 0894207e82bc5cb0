import type { RuleInfo } from '../../../formats/rule.ts';
import type { RecordRule } from '../../records/record.ts';
import { conflictingFields } from './conflicting-fields.ts';
import { duplicateId } from './duplicate-id.ts';
import { ignoredField } from './ignored-field.ts';
import { impossibleMatcher } from './impossible-matcher.ts';
import { invalidArgument } from './invalid-argument.ts';
import { invalidField } from './invalid-field.ts';
import { leakyRequest } from './leaky-request.ts';
import { namesNotChecked } from './names-not-checked.ts';
import { undeclaredName } from './undeclared-name.ts';
import { unknownArgument } from './unknown-argument.ts';
import { unknownFact } from './unknown-fact.ts';
import { unknownRule } from './unknown-rule.ts';
import { unknownTool } from './unknown-tool.ts';
import { unreadableFile } from './unreadable-file.ts';
import { unusedSuppression } from './unused-suppression.ts';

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
  conflictingFields,
  leakyRequest,
  unknownRule,
];

/** Rules about the files that users own, as opposed to the catalog in them. */
export const FILE_RULES: readonly RuleInfo[] = [
  unreadableFile,
  ...RECORD_RULES,
  duplicateId,
  unusedSuppression,
  namesNotChecked,
];
