// Small insertions and removals, laid out like the code around them.
import type { TextEdit } from '../../formats/finding.ts';
import type { Json } from '../../formats/json.ts';
import { encode } from './literals.ts';
import { sourceOf, type Call, type Module, type Place, type Rec } from './model.ts';
import { indentAt, lineBreakOf } from './rewrite.ts';

/** Stands in new code where the author goes on typing. `encode` escapes it in any text. */
export const CURSOR = '\u2063';

export function insertion(module: Module, offset: number, code: string): TextEdit {
  return replacement({ module, start: offset, end: offset }, code);
}

export function replacement(place: Place, code: string): TextEdit {
  const cursor = code.indexOf(CURSOR);
  return place.module.lines.edit(place, code.replaceAll(CURSOR, ''), cursor < 0 ? undefined : cursor);
}

function quoteOf({ language, source }: Module): string {
  if (language === 'go') return '"';
  const count = (pattern: RegExp): number => source.text.slice(0, 2000).match(pattern)?.length ?? 0;
  return count(/[\s(=]'/g) > count(/[\s(=]"/g) ? "'" : '"';
}

export function stringCode(module: Module, value: string, quote: string = quoteOf(module)): string {
  return `${quote}${encode(value.replace(/\p{Cs}/gu, '\uFFFD'), module.language, { quote })}${CURSOR}${quote}`;
}

export function keyCode(module: Module, key: string): string {
  if (module.language !== 'javascript') return stringCode(module, key).replace(CURSOR, '');
  if (key === '__proto__') return "['__proto__']";
  return /^[a-z_$][\w$]*$/i.test(key) ? key : stringCode(module, key).replace(CURSOR, '');
}

/** A JSON value as JavaScript or Python; as Go, only if it is no object or array. */
export function valueCode(module: Module, value: Json | undefined): string {
  const isPython = module.language === 'python';
  if (typeof value === 'string') return stringCode(module, value);
  if (Array.isArray(value)) return `[${value.map((item) => valueCode(module, item)).join(', ')}]`;
  if (typeof value === 'object' && value !== null) {
    const members = Object.entries(value).map(
      ([key, item]) => `${keyCode(module, key)}: ${valueCode(module, item)}`,
    );
    return isPython || members.length === 0 ? `{${members.join(', ')}}` : `{ ${members.join(', ')} }`;
  }
  if (typeof value === 'number') return String(value);
  if (isPython) return value === null ? 'None' : value ? 'True' : 'False';
  return value === null && module.language === 'go' ? 'nil' : String(value);
}

/** A further item in a list with commas, on a line of its own if `previous` has one. */
export function after(previous: Place, code: string): TextEdit | undefined {
  const { module, start, end } = previous;
  if (!/^\s*(?:[,)\]}]|\/\/|#)/.test(module.source.text.slice(end, end + 200))) return undefined;
  // The brackets of `("a")` are not part of its place.
  if (
    /^\s*\)/.test(module.source.text.slice(end, end + 200)) &&
    /[(,]\s*\(\s*$/.test(module.source.text.slice(Math.max(0, start - 200), start))
  ) {
    return undefined;
  }
  const indent = indentAt(module, start);
  const startsLine = module.lines.positionAt(start).column === indent.length + 1;
  return insertion(module, end, `,${startsLine ? lineBreakOf(module) + indent : ' '}${code}`);
}

/** A further member or argument: after `previous`, or else last. */
export function appended(holder: Rec | Call, code: string, previous?: Place): TextEdit | undefined {
  if (holder.damaged) return undefined;
  const last =
    previous ?? holder.entries.at(-1) ?? (holder.kind === 'call' ? holder.args : holder.bases).at(-1);
  if (last) return after(last, code);
  const isPadded = holder.kind === 'record' && holder.module.language === 'javascript';
  return insertion(holder.module, holder.end - 1, isPadded ? ` ${code} ` : code);
}

/** Removes an item from a list with commas, and its line if it has one to itself. */
export function removal(item: Place): TextEdit | undefined {
  const { module } = item;
  const { text } = module.source;
  const before = /(,?)(\s*)$/.exec(text.slice(Math.max(0, item.start - 200), item.start))!;
  const [comma, spaces = ''] = /^\s*,([ \t]*)/.exec(text.slice(item.end, item.end + 200)) ?? [];
  if (comma === undefined) {
    if (!/^\s*[)\]}]/.test(text.slice(item.end, item.end + 200))) return undefined;
    // A comma that ends the line before may be a comment's, and may stay in any case.
    const start = item.start - (before[2]!.includes('\n') ? 0 : before[1]!.length) - before[2]!.length;
    const endsLine = /^[ \t]*\r?\n/.test(text.slice(item.end, item.end + 200));
    return replacement(
      { module, start: before[2]!.includes('\n') && !endsLine ? item.start : start, end: item.end },
      '',
    );
  }
  const end = item.end + comma.length;
  const endsLine = /[\r\n]/.test(text[end] ?? '');
  if (!endsLine) return replacement({ module, start: item.start, end }, '');
  return replacement({ module, start: item.start - before[2]!.length, end: end - spaces.length }, '');
}

/** Python imports that the module lacks, as one edit; undefined if there is nowhere safe to put them. */
export function pythonImports(module: Module, statements: Record<string, string>): TextEdit[] | undefined {
  const missing = Object.entries(statements).filter(([name]) => !module.scope.bindings.has(name));
  if (missing.length === 0) return [];
  const first = module.imports.find(
    (link) => module.lines.positionAt(link.start).column === 1 && !sourceOf(link).includes('__future__'),
  );
  return (
    first && [insertion(module, first.start, missing.map(([, code]) => code + lineBreakOf(module)).join(''))]
  );
}
