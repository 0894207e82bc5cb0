import type { Node } from 'jsonc-parser';
import { isObject, type Json } from '../../formats/json.ts';
import { MAX_TOOLS, tooDeep, tooManyTools } from '../../formats/limits.ts';
import { JsoncFile, type SyntaxFault } from '../jsonc.ts';
import type { Lines, Span } from '../lines.ts';
import { lazyTree } from './lazy-tree.ts';
import { skipBlank, valueEnd } from './scan.ts';

/** The text of one entry of the tool list. It does not know its place, so it outlives edits elsewhere. */
export class ToolText {
  readonly value: Json;
  /** The first only: those after it are mostly its echoes. Offsets start at the entry. */
  readonly fault?: SyntaxFault;
  readonly tree: Node | undefined;

  constructor(
    file: string,
    readonly text: string,
  ) {
    try {
      this.value = JSON.parse(text) as Json;
      this.tree = lazyTree(text);
    } catch {
      const { value = null, tree, faults } = new JsoncFile(file, text);
      this.value = value;
      this.tree = tree;
      [this.fault] = faults;
    }
  }
}

export interface ToolEntry extends Span {
  tool: ToolText;
}

export interface ToolList {
  /** The offset of the opening bracket. */
  open: number;
  /** The offset of the closing bracket, unless a fault hides it. */
  close?: number;
  entries: ToolEntry[];
  faults: SyntaxFault[];
}

/** The sound tools of the file's last version. */
export interface KnownTools {
  /** Those that no edit touched, by the offset that they have now. */
  byOffset: Map<number, ToolText>;
  /** The others, which may turn up unchanged. */
  byText: Map<string, ToolText>;
}

/** What follows a tool that a stray brace has closed too early. */
const REST_OF_OBJECT = /\}|,?\s*"[^"\n]*"\s*:/y;
/** What can follow an entry in a sound list: its end, a comment or another entry. */
const REST_OF_LIST = /,?\s*(?:$|[[\]{]|\/[/*]|(?:"[^"\\]*(?:\\.[^"\\]*)*"|[-+.\w]+)\s*[,\]/])/y;
const NEXT_TOOL = /,\s*\{/y;
const END_OF_LIST = /,?\s*\]/y;

function isAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}

/** Reads the array at `open` one entry at a time, so that a fault stays inside its entry. */
export function readToolList(lines: Lines, open: number, known?: KnownTools, most = MAX_TOOLS): ToolList {
  const { text, file } = lines;
  const list: ToolList = { open, entries: [], faults: [] };
  const expected = (what: string, start: number): void => {
    list.faults.push({ message: `Not valid JSON: ${what} expected.`, span: { start, end: start + 1 } });
  };
  const cut = (start: number, end: number): ToolText => {
    const own = text.slice(start, end);
    const same = known?.byText.get(own);
    // Only once: the linter tells tools apart by identity.
    if (same) known?.byText.delete(own);
    // A slice would keep each edited version of the whole text alive.
    return same ?? new ToolText(file, known ? structuredClone(own) : own);
  };

  /** The entry at `start`, if its brackets show where it ends. */
  const delimited = (start: number): ToolText | undefined => {
    let tool = known?.byOffset.get(start);
    const end = tool ? start + tool.text.length : valueEnd(text, start);
    if (end === 'too-deep') throw tooDeep(file);
    if (end === 'unbalanced') return undefined;
    tool ??= cut(start, end);
    const next = skipBlank(text, end);
    const endsThere = tool.fault
      ? isAt(NEXT_TOOL, text, next) || isAt(END_OF_LIST, text, next)
      : !isAt(REST_OF_OBJECT, text, next) && (isTool(tool.value) || isAt(REST_OF_LIST, text, next));
    return endsThere ? tool : undefined;
  };

  let at = skipBlank(text, open + 1);
  while (at < text.length && (text[at] !== ']' || isAt(NEXT_TOOL, text, at + 1))) {
    const start = at;
    if (text[start] === ',' || text[start] === ']') {
      expected(text[start] === ',' ? 'value' : 'comma', start);
      at = skipBlank(text, start + (text[start] === ',' ? 1 : 2));
      continue;
    }
    let tool = delimited(start);
    if (tool) {
      at = skipBlank(text, start + tool.text.length);
      if (text[at] === ',') at = skipBlank(text, at + 1);
      else if (at < text.length && text[at] !== ']') expected('comma', at);
    } else {
      at = nextSoundPlace(lines, start);
      const broken = text.slice(start, at).trimEnd();
      tool = cut(start, start + broken.length - (broken.endsWith(',') ? 1 : 0));
    }
    if (list.entries.push({ start, end: start + tool.text.length, tool }) > most) throw tooManyTools(file);
    if (tool.fault) list.faults.push(placedFault(tool.fault, start));
  }
  if (at < text.length) list.close = at;
  else if (!list.entries.at(-1)?.tool.fault) expected('close bracket', text.length - 1);
  return list;
}

function placedFault({ message, span }: SyntaxFault, offset: number): SyntaxFault {
  return {
    message: message.replace('end of file', 'comma or close bracket'),
    span: { start: offset + span.start, end: offset + span.end },
  };
}

/**
 * Where to go on after an entry whose brackets or quotes do not match: at the next brace with the same
 * indentation, the bracket that closes the list, or the next object that is plainly a tool.
 */
function nextSoundPlace(lines: Lines, start: number): number {
  const { text } = lines;
  const indent = lines.indentAt(start).length;
  const opensLine = indent > 0 && lines.positionAt(start).column === indent + 1;
  const endOfList = opensLine ? `(\\n[ \\t]{0,${indent - 1}}\\])|` : '';
  const candidate = new RegExp(`${endOfList}[,}/\\n]\\s{0,200}\\{`, 'g');
  const isAligned = (at: number): boolean => opensLine && /^\n[ \t]*$/.test(text.slice(at - indent - 1, at));
  candidate.lastIndex = start;
  for (let match; (match = candidate.exec(text));) {
    const at = candidate.lastIndex - 1;
    // With no comma after a member's closing brace, it is more likely a stray one.
    if (match[1] || (isAligned(at) && !match[0].startsWith('}')) || isToolAt(text, at)) return at;
  }
  return text.length;
}

export function isToolAt(text: string, start: number): boolean {
  const end = valueEnd(text, start);
  if (typeof end !== 'number' || !text.slice(start, end).includes('"inputSchema"')) return false;
  return isTool(new ToolText('', text.slice(start, end)).value);
}

function isTool(value: Json): boolean {
  return isObject(value) && typeof value.name === 'string' && 'inputSchema' in value;
}
