/** One line that a terminal shows as it is: controls and invisible characters are spelt out. */
export function printable(text: string): string {
  return text.replace(/[ \t]*\r?\n\s*|\t/g, ' ').replace(/(?!\u200d)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, spellOut);
}

function spellOut(character: string): string {
  const units = Array.from({ length: character.length }, (_, index) => character.charCodeAt(index));
  return units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('');
}

/** CI runners obey such text in a log, even when it is indented. */
export function withoutCiCommands(text: string): string {
  return text.replace(/^([ \t]*):(?=:)/gm, '$1: ').replace(/##(?=(vso)?\[)/g, '## ');
}
