import type { Node } from 'jsonc-parser';
import type { Operation, TextEdit } from '../../formats/finding.ts';
import { toPath, type Json, type Path } from '../../formats/json.ts';
import { childNode, isContainer, nearestNode, spanOf, JsoncFile } from '../jsonc.ts';
import { Lines } from '../lines.ts';
import { compose, type Splice } from '../splice.ts';
import { difference } from './difference.ts';
import { lazyTree } from './lazy-tree.ts';
import { skipBlank } from './scan.ts';
import { memberOf, opensLine, Splicer, type Style } from './splicer.ts';

/** Each step reads the container again, so a value that differs in more places is written anew. */
const MOST_STEPS = 50;

/** A JSON value inside a file. */
export interface JsonPart {
  lines: Lines;
  tree: Node;
  /** The offset in the file that the tree's offsets count from. */
  offset: number;
  /** The path from the root that pointers start at to this value. */
  rebase(path: Path): Path;
}

/**
 * The smallest edits that carry out the operations, in order, on a JSON file with comments. None if the
 * file has a syntax fault. `cursor` points at a string in the result; the author goes on at its end.
 */
export function jsonEdits(file: JsoncFile, operations: readonly Operation[], cursor?: string): TextEdit[] {
  const { lines, tree, faults } = file;
  if (!tree || faults.length > 0) return [];
  return editsInPart({ lines, tree, offset: 0, rebase: (path) => path }, operations, cursor);
}

export function editsInPart(part: JsonPart, operations: readonly Operation[], cursor?: string): TextEdit[] {
  const paths = operations.map(({ pointer }) => part.rebase(toPath(pointer)));
  const cursorPath = cursor === undefined ? undefined : part.rebase(toPath(cursor));
  const { node, depth } = commonContainer(part.tree, cursorPath ? [...paths, cursorPath] : paths);

  const draft = new Draft(part, node);
  operations.forEach((operation, index) => draft.apply(operation, paths[index]!.slice(depth)));
  return draft.edits(cursorPath?.slice(depth));
}

/** The deepest object or array that holds every path strictly inside it. */
function commonContainer(root: Node, paths: readonly Path[]): { node: Node; depth: number } {
  let node = root;
  for (let depth = 0; ; depth++) {
    const step = paths[0]?.[depth];
    const isShared = paths.every((path) => path[depth] === step && path.length > depth + 1);
    const child = isShared && step !== undefined ? childNode(node, step) : undefined;
    if (!child || !isContainer(child)) return { node, depth };
    node = child;
  }
}

/** A copy of one container, edited step by step so that each operation sees the result of the last. */
class Draft {
  private readonly style: Style;
  /** From offsets in the copy to offsets in the file. */
  private readonly shift: number;
  private lines: Lines;
  private parsed?: Node;
  /** All changes so far, in order, by their offsets in the first copy. */
  private splices: Splice[] = [];

  constructor(
    private readonly part: JsonPart,
    container: Node,
  ) {
    const start = part.offset + container.offset;
    const indent = part.lines.indentAt(start);
    this.lines = new Lines('', indent + part.lines.text.slice(start, start + container.length));
    this.shift = start - indent.length;
    this.style = styleAround(part, container);
  }

  apply(operation: Operation, path: Path): void {
    if (operation.op === 'set') return this.set(path, operation.value);
    if (operation.op === 'rename') {
      if (operation.to === path.at(-1) || this.find(path)?.parent?.type !== 'property') return;
      this.remove([...path.slice(0, -1), operation.to]);
      this.splice(this.splicer.rename(this.find(path)!, operation.to));
    }
    // After a rename, this takes out earlier members of the same name, which would now count.
    this.remove(path);
  }

  edits(cursorPath?: Path): TextEdit[] {
    const string = cursorPath && this.find(cursorPath);
    const cursor = string?.type === 'string' ? spanOf(string).end - 1 : -1;
    if (cursor >= 0) this.splice([{ start: cursor, end: cursor, text: '' }]);
    let growth = 0;
    return this.splices.map(({ start, end, text }) => {
      const within = cursor - (start + growth);
      growth += text.length - (end - start);
      const span = { start: start + this.shift, end: end + this.shift };
      return this.part.lines.edit(span, text, within >= 0 && within <= text.length ? within : undefined);
    });
  }

  private get tree(): Node {
    return (this.parsed ??= lazyTree(this.lines.text, skipBlank(this.lines.text, 0)));
  }

  private get splicer(): Splicer {
    return new Splicer(this.lines, this.style);
  }

  private find(path: Path): Node | undefined {
    const { node, missing } = nearestNode(this.tree, path);
    return missing.length === 0 ? node : undefined;
  }

  private set(path: Path, value: Json): void {
    const node = this.find(path);
    const old =
      node && new JsoncFile('The JSON', this.lines.slice(node.offset, node.offset + node.length)).value;
    const steps = difference(old, value, path);
    for (const step of steps.length > MOST_STEPS ? [{ path, value }] : steps) {
      if (step.value === undefined) this.remove(step.path);
      else this.splice(this.splicer.set(this.tree, step.path, step.value));
    }
  }

  private remove(path: Path): void {
    const node = this.find(path);
    if (!node?.parent) return;
    this.splice(this.splicer.remove(node));
    const key = node.parent.type === 'property' ? path.at(-1) : undefined;
    const isRepeated = node.parent.parent?.children?.some(
      (other) => other !== node.parent && key !== undefined && other.children?.[0]?.value === key,
    );
    if (isRepeated) this.remove(path);
  }

  private splice(splices: Splice[]): void {
    for (const splice of splices.sort((a, b) => b.start - a.start)) {
      this.splices = compose(this.splices, splice);
      this.lines = this.lines.replace(splice, splice.text);
      if (splice.text || splice.end > splice.start) this.parsed = undefined;
    }
  }
}

function styleAround({ lines, offset }: JsonPart, container: Node): Style {
  let unit: string | undefined;
  let gap: string | undefined;
  for (let node: Node | undefined = container; node && !unit; node = node.parent) {
    const [first] = isContainer(node) ? node.children! : [];
    if (!first) continue;
    const value = first.type === 'property' ? first.children?.[1] : undefined;
    if (value) gap ??= lines.text[offset + value.offset - 1] === ':' ? '' : ' ';
    if (opensLine(lines, offset + first.offset)) {
      unit = lines.indentAt(offset + first.offset).slice(lines.indentAt(offset + node.offset).length);
    }
  }
  const spread = opensLine(lines, offset + memberOf(container).offset);
  return { lineBreak: lines.lineBreak, unit: unit || '  ', gap: gap ?? ' ', spread };
}
