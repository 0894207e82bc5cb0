import { spellOut, visible } from '../formats/words.ts';

/** One line that a terminal shows as it is: controls and invisible characters are spelt out. */
export function printable(text: string): string {
  return visible(text.replace(/[ \t]*\r?\n\s*|\t/g, ' '));
}

/** CI runners obey such text in a log, even when it is indented. */
export function withoutCiCommands(text: string): string {
  return text.replace(/^([ \t]*):(?=:)/gm, '$1: ').replace(/##(?=(vso)?\[)/g, '## ');
}

/** Parses to the same value, yet holds nothing that a terminal or a CI runner would obey. */
export function jsonText(document: unknown, indent: number = 2): string {
  const obeyed = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;
  return `${JSON.stringify(document, null, indent).replace(obeyed, spellOut)}\n`;
}
