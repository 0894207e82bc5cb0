import { givenUpForSibling } from './given-up-for-sibling.ts';
import { oftenEmpty } from './often-empty.ts';
import { oftenFails } from './often-fails.ts';
import { oftenPolled } from './often-polled.ts';
import { oversizedInUse } from './oversized-in-use.ts';
import { retriedInVain } from './retried-in-vain.ts';
import type { UseRule } from './rule.ts';

export const USE_RULES: readonly UseRule[] = [
  oftenFails,
  retriedInVain,
  givenUpForSibling,
  oversizedInUse,
  oftenEmpty,
  oftenPolled,
];
