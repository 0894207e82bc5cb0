import type { Finding, NotMeasured } from '../formats/finding.ts';
import { groupFindings } from '../formats/groups.ts';
import { count } from '../formats/words.ts';
import { printable } from './printable.ts';

/** No markup, link or mention comes of it. */
export function plain(text: string): string {
  return (
    printable(text)
      // Within a word, as in a tool's name, an underscore is no markup.
      .replace(/[\\`*[\]<>|~&$#]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
      .replace(/@|#(?=\d)|:(?=\/\/)|(?<=www)\./gi, '$&&#8203;')
      // At the start of a paragraph or an item, these would begin a list or a rule.
      .replace(/^(\s*)([-+])(?=\s|-[-\s]*$)|^(\s*\d+)([.)])(?=\s|$)/, '$1$3\\$2$4')
  );
}

export function table(heads: string[], rows: string[][]): string {
  const lines = [heads, heads.map(() => '---'), ...rows.map((row) => row.map(plain))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function findingsTable(findings: readonly Finding[]): string {
  const rows = groupFindings(findings).map(
    ({ first: { severity, rule, location, tool, message, remedy = '' }, all }) => {
      const place = location && !location.read_only ? `${location.file}:${location.line}` : (tool ?? '');
      const more = all.length > 1 ? ` and ${count(all.length - 1, 'more place')}` : '';
      return [severity, rule, place + more, message, remedy];
    },
  );
  return table(['Level', 'Rule', 'Where', 'What', 'Change'], rows);
}

export function notMeasuredBlocks(entries: readonly NotMeasured[]): string[] {
  const rows = entries.map(({ tool = '', message }) => [tool, message]);
  return rows.length > 0 ? ['## Not measured', table(['Tool', 'Why'], rows)] : [];
}
