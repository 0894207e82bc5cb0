import type { Rule } from '../../rule.ts';
import { booleanPropertySchema } from './boolean-property-schema.ts';
import { danglingRef } from './dangling-ref.ts';
import { duplicateToolName } from './duplicate-tool-name.ts';
import { inapplicableKeyword } from './inapplicable-keyword.ts';
import { invalidHeaderParameter } from './invalid-header-parameter.ts';
import { invalidPattern } from './invalid-pattern.ts';
import { invalidPrompt } from './invalid-prompt.ts';
import { invalidResource } from './invalid-resource.ts';
import { invalidSchema } from './invalid-schema.ts';
import { invalidToolEntry } from './invalid-tool-entry.ts';
import { invalidToolName } from './invalid-tool-name.ts';
import { misspeltField } from './misspelt-field.ts';
import { misspeltFormat } from './misspelt-format.ts';
import { misspeltKeyword } from './misspelt-keyword.ts';
import { refLoop } from './ref-loop.ts';
import { remoteRef } from './remote-ref.ts';
import { repeatedChoice } from './repeated-choice.ts';
import { rootNotObject } from './root-not-object.ts';
import { strayParameter } from './stray-parameter.ts';
import { unconvertedSchema } from './unconverted-schema.ts';
import { undeclaredRequired } from './undeclared-required.ts';
import { unknownDialect } from './unknown-dialect.ts';
import { unsatisfiableSchema } from './unsatisfiable-schema.ts';
import { valueOutsideSchema } from './value-outside-schema.ts';

export const VALID_RULES: readonly Rule[] = [
  invalidToolEntry,
  unconvertedSchema,
  rootNotObject,
  invalidToolName,
  duplicateToolName,
  invalidSchema,
  booleanPropertySchema,
  danglingRef,
  refLoop,
  invalidPattern,
  invalidHeaderParameter,
  invalidResource,
  invalidPrompt,
  misspeltKeyword,
  misspeltField,
  strayParameter,
  undeclaredRequired,
  unsatisfiableSchema,
  remoteRef,
  valueOutsideSchema,
  inapplicableKeyword,
  unknownDialect,
  repeatedChoice,
  misspeltFormat,
];
