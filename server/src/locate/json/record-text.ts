import type { Node } from 'jsonc-parser';
import type { Location, Patch, TextEdit } from '../../formats/finding.ts';
import { member, toPath, type Path } from '../../formats/json.ts';
import { exceedsDepth, tooDeep } from '../../formats/limits.ts';
import { JsoncFile, spanAt, withLikelyCause, type SyntaxFault } from '../jsonc.ts';
import type { Lines, Span, Unchanged } from '../lines.ts';
import { editsInPart, jsonEdits } from './edits.ts';
import { LastVersion } from './last-version.ts';
import { firstListOffset, skipBlank } from './scan.ts';
import { readToolList, ToolText, type ToolList } from './tool-list.ts';

/** One value; a list of cases, bare or under "cases"; or a case a line. */
export type Layout = 'single' | 'list' | 'lines';

/** A value that is parsed on its own, so that an edit or a fault elsewhere does not touch it. */
export interface Piece {
  /** The same object for as long as the text is the same. */
  parsed: ToolText;
  start: number;
  /** From the file's root. The lines of a JSON Lines file count as an array. */
  base: Path;
}

/** One version of a file of cases, probes or settings, read as far as it goes. */
export class RecordText {
  /** The entries of the list, the lines, or the single value. */
  readonly pieces: Piece[];
  /** What stands around a list, which is cut out of it. */
  readonly wrapper?: Piece;
  readonly faults: SyntaxFault[];
  private readonly list?: ToolList;
  private wholeFile?: JsoncFile;

  constructor(
    readonly lines: Lines,
    readonly layout: Layout,
    last?: RecordText,
    unchanged?: Unchanged,
  ) {
    const { text } = lines;
    const open = layout === 'list' ? firstListOffset(text, ['', '/cases']) : undefined;
    if (open === undefined) {
      this.pieces = layout === 'lines' ? this.readLines(last) : [this.readWhole(text)];
      this.faults = this.pieces.flatMap((piece) => this.faultsOf(piece));
    } else {
      const known = last?.list && new LastVersion(last.list, last.lines.length, lines, unchanged);
      const list = (this.list =
        known?.withEditedTool() ?? readToolList(lines, open, known?.knownTools(), Infinity));
      const within = open === skipBlank(text, 0) ? [] : ['cases'];
      this.pieces = list.entries.map(({ tool, start }, at) => ({
        parsed: tool,
        start,
        base: [...within, at],
      }));
      const rest = list.close === undefined ? (within.length > 0 ? ']}' : ']') : text.slice(list.close);
      this.wrapper = this.readWhole(text.slice(0, open + 1) + rest);
      this.faults = [...list.faults, ...this.faultsOf(this.wrapper)];
    }
    if (text.trim() === '') this.faults = [{ message: 'The file is empty.', span: { start: 0, end: 0 } }];
    this.faults = this.faults
      .map((fault) => withLikelyCause(fault, text))
      .sort((a, b) => a.span.start - b.span.start);
  }

  /** What to underline for a path from a piece. */
  spanAt(piece: Piece, path: Path, anchor?: 'key'): Span {
    const { tree } = piece.parsed;
    return this.fileSpan(piece, tree ? spanAt(tree, path, anchor) : { start: 0, end: 0 });
  }

  locate(piece: Piece, path: Path, anchor?: 'key'): Location {
    return this.lines.location(this.spanAt(piece, path, anchor));
  }

  fileSpan(piece: Piece, { start, end }: Span): Span {
    const isPastList = piece === this.wrapper && piece.start + start > this.list!.open;
    const shift = piece.start + (isPastList ? this.cutLength : 0);
    return { start: start + shift, end: end + shift };
  }

  /** The piece that holds an offset, and the offset within it. */
  pieceAt(offset: number): { piece: Piece; within: number } | undefined {
    const { list, wrapper } = this;
    if (list && wrapper && (offset <= list.open || offset > (list.close ?? Infinity))) {
      return { piece: wrapper, within: offset - wrapper.start - (offset > list.open ? this.cutLength : 0) };
    }
    const piece = this.pieces.findLast(({ start }) => start <= offset);
    const isInside = piece && (piece.parsed.fault || offset <= piece.start + piece.parsed.text.length);
    return isInside ? { piece, within: offset - piece.start } : undefined;
  }

  /** The patch as text. Its pointers start at the file's root, and stay within one piece. */
  edits({ operations, cursor }: Patch): TextEdit[] | undefined {
    const path = toPath(operations[0]?.pointer ?? '');
    const depth = this.pieces[0]?.base.length ?? 0;
    const isInPiece = path.length > depth && (depth < 2 || path[0] === 'cases');
    const piece = isInPiece ? this.pieces[depth === 0 ? 0 : Number(path[depth - 1])] : undefined;
    if (!piece)
      return jsonEdits((this.wholeFile ??= new JsoncFile(this.lines.file, this.lines.text)), operations);
    if (piece.parsed.fault) return undefined;
    const part = { lines: this.lines, tree: piece.parsed.tree as Node, offset: piece.start };
    const edits = editsInPart({ ...part, rebase: (full) => full.slice(depth) }, operations, cursor);
    if (this.layout !== 'lines') return edits;
    return edits.map((edit) => ({ ...edit, new_text: edit.new_text.replace(/\r?\n\s*/g, ' ') }));
  }

  private get cutLength(): number {
    return this.list?.close === undefined ? 0 : this.list.close - this.list.open - 1;
  }

  private readWhole(text: string): Piece {
    const start = skipBlank(text, 0);
    return { parsed: this.parse(text.slice(start).trimEnd()), start, base: [] };
  }

  private readLines(last?: RecordText): Piece[] {
    const known = new Map(last?.pieces.map(({ parsed }) => [parsed.text, parsed]));
    const pieces: Piece[] = [];
    for (const { 0: line, index } of this.lines.text.matchAll(/[^\r\n]+/g)) {
      const blank = skipBlank(line, 0);
      if (blank === line.length) continue;
      const own = line.slice(blank).trimEnd();
      // A slice would keep each edited version of the whole text alive.
      const parsed = known.get(own) ?? this.parse(last ? structuredClone(own) : own);
      pieces.push({ parsed, start: index + blank, base: [pieces.length] });
    }
    return pieces;
  }

  private parse(text: string): ToolText {
    const parsed = new ToolText(this.lines.file, text);
    if (exceedsDepth(parsed.value)) throw tooDeep(this.lines.file);
    return parsed;
  }

  private faultsOf(piece: Piece): SyntaxFault[] {
    const { fault } = piece.parsed;
    return fault ? [{ message: fault.message, span: this.fileSpan(piece, fault.span) }] : [];
  }
}

/** How a file of cases is laid out, by its name or else by its content. */
export function layoutOfCases({ file, text }: Lines): Layout {
  if (/\.(?:jsonl|ndjson)$/.test(file)) return 'lines';
  if (firstListOffset(text, ['', '/cases']) !== undefined) return 'list';
  return !file.endsWith('.json') && /^\{.*\}\s*\n\s*\{/.test(text.trimStart()) ? 'lines' : 'single';
}

/** The pieces of a file of cases that are cases, and the one that holds the suite's own fields. */
export function casesIn({ lines, layout, pieces, wrapper }: RecordText): { suite?: Piece; cases: Piece[] } {
  if (wrapper) return { suite: Array.isArray(wrapper.parsed.value) ? undefined : wrapper, cases: pieces };
  const has = (key: string): boolean => member(pieces[0]?.parsed.value, key) !== undefined;
  const isSuite = lines.file.endsWith('.cases.json') || has('cases') || has('suite');
  const isCase = layout === 'lines' || has('case_id') || has('request') || !isSuite;
  return isCase ? { cases: pieces } : { suite: pieces[0], cases: [] };
}
