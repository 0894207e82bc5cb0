import { visible } from '../formats/words.ts';

/** One line that a terminal shows as it is: controls and invisible characters are spelt out. */
export function printable(text: string): string {
  return visible(text.replace(/[ \t]*\r?\n\s*|\t/g, ' '));
}

/** CI runners obey such text in a log, even when it is indented. */
export function withoutCiCommands(text: string): string {
  return text.replace(/^([ \t]*):(?=:)/gm, '$1: ').replace(/##(?=(vso)?\[)/g, '## ');
}
