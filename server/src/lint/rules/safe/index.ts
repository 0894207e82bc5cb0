import type { Rule } from '../../rule.ts';
import { concealmentInstruction } from './concealment-instruction.ts';
import { destructiveMarkedAdditive } from './destructive-marked-additive.ts';
import { hazardousDefault } from './hazardous-default.ts';
import { injectedInstruction } from './injected-instruction.ts';
import { invisibleCharacters } from './invisible-characters.ts';
import { promotionalWording } from './promotional-wording.ts';
import { readMarkedAsWrite } from './read-marked-as-write.ts';
import { readOnlyAndDestructive } from './read-only-and-destructive.ts';
import { unmarkedReader } from './unmarked-reader.ts';
import { writeMarkedReadOnly } from './write-marked-read-only.ts';

export const SAFE_RULES: readonly Rule[] = [
  injectedInstruction,
  concealmentInstruction,
  invisibleCharacters,
  writeMarkedReadOnly,
  destructiveMarkedAdditive,
  hazardousDefault,
  readOnlyAndDestructive,
  readMarkedAsWrite,
  promotionalWording,
  unmarkedReader,
];
