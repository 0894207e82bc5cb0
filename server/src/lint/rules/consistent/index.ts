import type { Rule } from '../../rule.ts';
import { choicesMismatch } from './choices-mismatch.ts';
import { copiedParameterDescription } from './copied-parameter-description.ts';
import { copiedToolDescription } from './copied-tool-description.ts';
import { defaultMismatch } from './default-mismatch.ts';
import { descriptionMisstatesTool } from './description-misstates-tool.ts';
import { rangeMismatch } from './range-mismatch.ts';
import { requiredWithDefault } from './required-with-default.ts';
import { requirementMismatch } from './requirement-mismatch.ts';
import { typeMismatch } from './type-mismatch.ts';
import { unknownParameterMention } from './unknown-parameter-mention.ts';
import { unknownToolMention } from './unknown-tool-mention.ts';

export const CONSISTENT_RULES: readonly Rule[] = [
  unknownToolMention,
  unknownParameterMention,
  descriptionMisstatesTool,
  copiedToolDescription,
  copiedParameterDescription,
  choicesMismatch,
  typeMismatch,
  defaultMismatch,
  rangeMismatch,
  requirementMismatch,
  requiredWithDefault,
];
