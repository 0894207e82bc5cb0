import type { Rule } from '../../rule.ts';
import { choicesWithoutEnum } from './choices-without-enum.ts';
import { confusableSiblings } from './confusable-siblings.ts';
import { generatorLeftover } from './generator-leftover.ts';
import { indentedDescription } from './indented-description.ts';
import { missingEntryDescription } from './missing-entry-description.ts';
import { missingToolDescription } from './missing-tool-description.ts';
import { neededParameterNotRequired } from './needed-parameter-not-required.ts';
import { oversizedCatalog } from './oversized-catalog.ts';
import { oversizedDescription } from './oversized-description.ts';
import { oversizedTool } from './oversized-tool.ts';
import { redundantTools } from './redundant-tools.ts';
import { thinDescription } from './thin-description.ts';
import { unboundedList } from './unbounded-list.ts';
import { undescribedOptionalParameter } from './undescribed-optional-parameter.ts';
import { undescribedRequiredParameter } from './undescribed-required-parameter.ts';
import { undocumentedCoupling } from './undocumented-coupling.ts';
import { unexplainedRequiredParameter } from './unexplained-required-parameter.ts';
import { unstatedFormat } from './unstated-format.ts';
import { unstatedUnit } from './unstated-unit.ts';
import { unusedDefinitions } from './unused-definitions.ts';

export const USABLE_RULES: readonly Rule[] = [
  missingToolDescription,
  confusableSiblings,
  undocumentedCoupling,
  neededParameterNotRequired,
  undescribedRequiredParameter,
  unexplainedRequiredParameter,
  unstatedUnit,
  generatorLeftover,
  oversizedCatalog,
  oversizedDescription,
  unusedDefinitions,
  oversizedTool,
  unboundedList,
  choicesWithoutEnum,
  unstatedFormat,
  thinDescription,
  redundantTools,
  undescribedOptionalParameter,
  missingEntryDescription,
  indentedDescription,
];
