import type { Node } from 'jsonc-parser';
import type { Finding, Patch, TextEdit } from '../../formats/finding.ts';
import { toPath } from '../../formats/json.ts';
import { childNode, isContainer, JsoncFile, spanAt, spanOf } from '../jsonc.ts';
import { Lines, type Span } from '../lines.ts';
import { CatalogText } from './catalog-text.ts';
import { editsInPart } from './edits.ts';
import type { ToolEntry, ToolText } from './tool-list.ts';

const TOOL_POINTER = /^\/tools\/(\d+)(?=\/|$)/;

/** Adds `location` to each finding that has a pointer, and `edits` to its patches. */
export function placeInCatalogText(file: string, text: string, findings: readonly Finding[]): Finding[] {
  const placer = new CatalogPlacer(new CatalogText(new Lines(file, text)));
  return findings.map((finding) => placer.withEdits(placer.withLocation(finding)));
}

/** Kept for as long as the tool's text is, since most findings outlive a keystroke. */
const knownSpans = new WeakMap<ToolText, Map<string, Span>>();

function spanInTool(tool: ToolText, pointer: string, anchor?: 'key'): Span {
  let spans = knownSpans.get(tool);
  if (!spans) knownSpans.set(tool, (spans = new Map()));
  const key = anchor ? `key ${pointer}` : pointer;
  let span = spans.get(key);
  if (!span) spans.set(key, (span = findInTool(tool, toPath(pointer).slice(2), anchor)));
  return span;
}

function findInTool({ tree }: ToolText, path: string[], anchor?: 'key'): Span {
  if (!tree) return { start: 0, end: 0 };
  // A lone brace is hard to see and to hover, so what concerns the whole tool is shown on its name.
  const isWholeTool = path[0] === undefined || !childNode(tree, path[0]);
  return isWholeTool && childNode(tree, 'name') ? spanAt(tree, ['name']) : spanAt(tree, path, anchor);
}

export class CatalogPlacer {
  private wholeFile?: Node;

  constructor(private readonly text: CatalogText) {}

  withLocation(finding: Finding): Finding {
    const { pointer, anchor } = finding;
    if (pointer === undefined) return finding;
    return { ...finding, location: this.text.lines.location(this.spanAt(pointer, anchor)) };
  }

  withEdits(finding: Finding): Finding {
    if (!finding.patches) return finding;
    // Worked out when first read, as text output shows few patches.
    const withEdits = (patch: Patch): Patch => {
      let edits: TextEdit[] | undefined;
      const get = (): TextEdit[] | undefined => (edits ??= this.edits(patch));
      return Object.defineProperty({ ...patch }, 'edits', { get, enumerable: true });
    };
    return { ...finding, patches: finding.patches.map(withEdits) };
  }

  /**
   * Whether a finding can be believed. In a half-typed tool that is only an error in a member that ends
   * before the fault: anything else may be about text that is yet to come.
   */
  isSettled({ pointer = '', severity }: Finding): boolean {
    const tool = this.entryAt(pointer)?.tool;
    if (!tool?.fault) return true;
    const { tree } = tool;
    const [, , key] = toPath(pointer);
    const node = tree && key !== undefined && childNode(tree, key);
    if (!node || severity !== 'error' || spanOf(node).end >= tool.fault.span.start) return false;
    // A stray brace closes a schema early, and shows as a fault only after the tool.
    return !isContainer(node) || spanOf(tree).end === tool.text.length;
  }

  private spanAt(pointer: string, anchor?: 'key'): Span {
    const entry = this.entryAt(pointer);
    if (!entry) return this.text.wrapperSpan(this.text.filePath(toPath(pointer)), anchor);
    const { start, end } = spanInTool(entry.tool, pointer, anchor);
    return { start: entry.start + start, end: entry.start + end };
  }

  private entryAt(pointer: string): ToolEntry | undefined {
    return this.text.entries[Number(TOOL_POINTER.exec(pointer)?.[1])];
  }

  private edits({ operations, cursor }: Patch): TextEdit[] | undefined {
    const { lines, faults } = this.text;
    const pointers = [...operations.map(({ pointer }) => pointer), ...(cursor ? [cursor] : [])];
    const entry = this.entryAt(pointers[0] ?? '');
    const isInside = (pointer: string): boolean =>
      this.entryAt(pointer) === entry && toPath(pointer).length > 2;
    if (entry && pointers.every(isInside)) {
      const { tree } = entry.tool;
      if (!tree || entry.tool.fault) return undefined;
      return editsInPart(
        { lines, tree, offset: entry.start, rebase: (path) => path.slice(2) },
        operations,
        cursor,
      );
    }
    if (faults.length > 0) return undefined;
    const tree = (this.wholeFile ??= new JsoncFile(lines.file, lines.text).tree);
    return editsInPart(
      { lines, tree: tree!, offset: 0, rebase: (path) => this.text.filePath(path) },
      operations,
      cursor,
    );
  }
}
