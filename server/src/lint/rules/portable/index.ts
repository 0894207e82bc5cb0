import type { Rule } from '../../rule.ts';
import { arrayWithoutItems } from './array-without-items.ts';
import { descriptionTooLong } from './description-too-long.ts';
import { emptyStringInEnum } from './empty-string-in-enum.ts';
import { nonStringEnum } from './non-string-enum.ts';
import { objectWithoutProperties } from './object-without-properties.ts';
import { outdatedKeywordForm } from './outdated-keyword-form.ts';
import { rootCombinator } from './root-combinator.ts';
import { tooManyTools } from './too-many-tools.ts';
import { toolNameTooLong } from './tool-name-too-long.ts';
import { unportableParameterName } from './unportable-parameter-name.ts';
import { unportableToolName } from './unportable-tool-name.ts';
import { untypedParameter } from './untyped-parameter.ts';

export const PORTABLE_RULES: readonly Rule[] = [
  unportableToolName,
  toolNameTooLong,
  unportableParameterName,
  rootCombinator,
  arrayWithoutItems,
  outdatedKeywordForm,
  objectWithoutProperties,
  untypedParameter,
  emptyStringInEnum,
  nonStringEnum,
  tooManyTools,
  descriptionTooLong,
];
