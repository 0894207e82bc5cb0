import type { Node } from 'jsonc-parser';
import { isObject, type Json, type Path } from '../../formats/json.ts';
import { childNode, isContainer, nearestNode, spanOf } from '../jsonc.ts';
import type { Lines } from '../lines.ts';
import type { Splice } from '../splice.ts';
import { skipBlank } from './scan.ts';

/** How the file around an edit is written. */
export interface Style {
  lineBreak: string;
  /** One level of indentation. */
  unit: string;
  /** What follows a colon or comma within a line. */
  gap: string;
  /** Whether the surroundings give each member a line, which an empty container cannot show. */
  spread: boolean;
}

const TRAILING_COMMENTS = /(?:[ \t]*(?:\/\/[^\r\n]*|\/\*[^]*?\*\/))*/y;
const STRING_OR_COMMENT = /"[^"\\]*(?:\\.[^"\\]*)*"|\/\/[^\r\n]*|\/\*[^]*?\*\//g;
const endOf = (node: Node): number => node.offset + node.length;
const insert = (at: number, text: string): Splice => ({ start: at, end: at, text });
const cut = (start: number, end: number): Splice => ({ start, end, text: '' });

/** Turns one change to a syntax tree into splices of its text that leave all else as it is. */
export class Splicer {
  constructor(
    private readonly lines: Lines,
    private readonly style: Style,
  ) {}

  set(root: Node, path: Path, value: Json): Splice[] {
    const { node, missing } = nearestNode(root, path);
    const [step, ...rest] = missing;
    const appends = node.type === 'array' && /^(-|\d+)$/.test(String(step));
    if (step !== undefined && (node.type === 'object' || appends)) {
      return this.add(node, appends ? undefined : String(step), nest(rest, value));
    }
    const spread = isContainer(node) && node.children?.length ? this.isSpread(node) : this.opensLine(node);
    const indent = spread ? this.lines.indentAt(node.offset) : undefined;
    return [{ ...spanOf(node), text: this.commentsIn(node) + this.print(nest(missing, value), indent) }];
  }

  /** Takes out a member and its comma, but none of the comments in or around it. */
  remove(value: Node): Splice[] {
    const { text } = this.lines;
    const member = memberOf(value);
    const siblings = member.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(member) - 1];
    const comma = this.commaAfter(member);
    const { start } = spanOf(member);
    const end = comma === endOf(member) ? comma + 1 : endOf(member);
    const splices: Splice[] = [];
    const strayComma = comma === undefined && previous ? this.commaAfter(previous) : comma;
    if (strayComma !== undefined && strayComma !== endOf(member))
      splices.push(cut(strayComma, strayComma + 1));

    const comments = this.commentsIn(member);
    if (comments) {
      const endsLine = /[\r\n]/.test(text[end] ?? '');
      return [...splices, { start, end, text: endsLine ? comments.trimEnd() : comments }];
    }
    const before = text.slice(previous ? endOf(previous) : member.parent!.offset + 1, start);
    const blanksBefore = before.length - before.trimEnd().length;
    const [after = ''] = /^\s*/.exec(text.slice(end))!;
    const followsLineComment = /\/\/[^\r\n]*$/.test(before.trimEnd());
    const closes = /[\]}]/.test(text[end + after.length]!);
    if (siblings.length === 1 && closes && blanksBefore === before.length) {
      splices.push(cut(start - blanksBefore, end + after.length));
    } else if (/[\r\n]/.test(after) || (closes && !followsLineComment)) {
      splices.push(cut(start - blanksBefore, end));
    } else {
      splices.push(cut(start, end + after.length));
    }
    return splices;
  }

  rename(value: Node, name: string): Splice[] {
    return [{ ...spanOf(memberOf(value).children![0]!), text: JSON.stringify(name) }];
  }

  private add(container: Node, key: string | undefined, value: Json): Splice[] {
    const { lineBreak, unit, gap } = this.style;
    const label = key === undefined ? '' : `${JSON.stringify(key)}:${gap}`;
    const last = container.children?.at(-1);
    if (!last) return [this.fill(container, label, value)];

    // A description reads best beside the name or type, not after a long schema.
    const lead = key === 'description' && (childNode(container, 'name') ?? childNode(container, 'type'));
    const after = lead ? memberOf(lead) : last;
    const comma = this.commaAfter(after);
    const end = comma === undefined ? endOf(after) : comma + 1;
    const trailing = comma === undefined ? '' : ',';
    const leading = comma === undefined ? ',' : '';
    if (!this.opensLine(after)) return [insert(end, leading + gap + label + this.print(value) + trailing)];

    const indent = this.lines.indentAt(after.offset) || (this.opensLine(container) ? '' : unit);
    const line = lineBreak + indent + label + this.print(value, indent) + trailing;
    TRAILING_COMMENTS.lastIndex = end;
    TRAILING_COMMENTS.test(this.lines.text);
    const lineEnd = TRAILING_COMMENTS.lastIndex;
    if (lineEnd === end || !leading) return [insert(lineEnd, leading + line)];
    return [insert(end, leading), insert(lineEnd, line)];
  }

  /** The first member of an empty container, which may hold comments. */
  private fill(container: Node, label: string, value: Json): Splice {
    const { lineBreak, unit } = this.style;
    const end = endOf(container) - 1;
    const inside = this.lines.text.slice(container.offset + 1, end);
    const start = container.offset + 1 + inside.trimEnd().length;
    if (!/[\r\n]/.test(inside) && !this.opensLine(container))
      return { start, end, text: label + this.print(value) };
    const outer = this.lines.indentAt(container.offset);
    const line = outer + unit + label + this.print(value, outer + unit);
    return { start, end, text: lineBreak + line + lineBreak + outer };
  }

  /** On one line, unless there is an indentation to spread it under. Short lists of plain values stay. */
  private print(value: Json, indent?: string): string {
    const { lineBreak, unit, gap } = this.style;
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    const inner = indent === undefined ? undefined : indent + unit;
    const parts = Array.isArray(value)
      ? value.map((item) => this.print(item, inner))
      : Object.entries(value).flatMap(([key, item]) =>
          item === undefined ? [] : `${JSON.stringify(key)}:${gap}${this.print(item, inner)}`,
        );
    const [open, close] = Array.isArray(value) ? '[]' : '{}';
    const oneLine = open + parts.join(`,${gap}`) + close;
    const isShortList = Array.isArray(value) && !value.some(isObject) && /^.{0,80}$/.test(oneLine);
    if (inner === undefined || parts.length === 0 || isShortList) return oneLine;
    return open + parts.map((part) => lineBreak + inner + part).join(',') + lineBreak + indent + close;
  }

  /** The comments in a node that is about to go, each followed by what it needs before more text. */
  private commentsIn(node: Node): string {
    const lineBreak = this.style.lineBreak + this.lines.indentAt(node.offset);
    const comments = this.lines.text.slice(node.offset, endOf(node)).match(STRING_OR_COMMENT) ?? [];
    return comments
      .filter((found) => found.startsWith('/'))
      .map((comment) => comment + (comment.startsWith('//') ? lineBreak : ' '))
      .join('');
  }

  private commaAfter(member: Node): number | undefined {
    const next = skipBlank(this.lines.text, endOf(member));
    return this.lines.text[next] === ',' ? next : undefined;
  }

  private isSpread(container: Node): boolean {
    return this.opensLine(container.children![0]!);
  }

  private opensLine(node: Node): boolean {
    return node.parent ? opensLine(this.lines, memberOf(node).offset) : this.style.spread;
  }
}

export function opensLine(lines: Lines, offset: number): boolean {
  return lines.positionAt(offset).column === lines.indentAt(offset).length + 1;
}

/** A value with its key, if it has one. */
export function memberOf(value: Node): Node {
  return value.parent?.type === 'property' ? value.parent : value;
}

function nest(path: Path, value: Json): Json {
  return path.reduceRight<Json>((inner, step) => (step === '-' ? [inner] : { [step]: inner }), value);
}
