import type { Node } from 'jsonc-parser';
import type { Catalog } from '../../formats/catalog.ts';
import { faultsError } from '../../formats/errors.ts';
import { isObject, member, valueAt, type Json, type JsonObject, type Path } from '../../formats/json.ts';
import { FORMATS } from '../../formats/names.ts';
import { otherFormat } from '../../formats/other-format.ts';
import { JsoncFile, nearestNode, spanAt, withLikelyCause, type SyntaxFault } from '../jsonc.ts';
import type { Lines, Span, Unchanged } from '../lines.ts';
import { LastVersion } from './last-version.ts';
import { firstListOffset, skipBlank } from './scan.ts';
import { isToolAt, readToolList, type ToolEntry, type ToolList } from './tool-list.ts';

const LIST_PLACES = ['', '/tools', '/result/tools'];
const SHAPES = 'Expected {"tools": […]}, an array of tools, a tools/list response or an MCPB manifest.';

/**
 * One version of a file that holds a catalog, read as far as it goes. Each tool is parsed on its own,
 * and the wrapper is parsed with the tools cut out, so an edit costs only the tool that it touches.
 */
export class CatalogText {
  readonly catalog: Catalog;
  readonly entries: readonly ToolEntry[];
  /** Why the file is no sound catalog, in the order of the text. */
  readonly faults: SyntaxFault[];
  /** An MCPB manifest, which lists no schemas. */
  readonly summariesOnly: boolean;
  /** From the file's root to the array of tools. */
  private readonly listPath: Path;
  private readonly list?: ToolList;
  private readonly wrapper: JsoncFile;

  constructor(
    readonly lines: Lines,
    last?: CatalogText,
    unchanged?: Unchanged,
  ) {
    const lastVersion = last?.list && new LastVersion(last.list, last.lines.length, lines, unchanged);
    this.list = lastVersion?.withEditedTool();
    if (last && this.list) {
      this.wrapper = last.wrapper;
    } else {
      const open = firstListOffset(lines.text, LIST_PLACES);
      this.list = open === undefined ? undefined : readToolList(lines, open, lastVersion?.knownTools());
      this.wrapper = this.readWrapper(last?.wrapper);
    }
    this.listPath = listPathOf(this.wrapper.value);
    // Of repeated "tools" keys the last counts.
    const open = this.listNode && this.fileOffset(this.listNode.offset);
    if (open !== this.list?.open) {
      this.list = open === undefined ? undefined : readToolList(lines, open);
      this.wrapper = this.readWrapper();
    }
    const root = this.wrapper.value;

    this.entries = this.list?.entries ?? [];
    const tools = this.entries.map((entry) => entry.tool.value);
    this.summariesOnly = isBundleManifest(root);
    this.catalog = this.summariesOnly
      ? { tools, server: serverOf(root) }
      : { ...otherParts(valueAt(root, this.listPath.slice(0, -1))), tools };
    this.faults = this.syntaxFaults();
    const kindFault = this.faults.length === 0 ? this.kindFault() : undefined;
    if (kindFault) this.faults.push(kindFault);
  }

  /** A path from the catalog as a path from the file's root. */
  filePath([first, ...rest]: Path): Path {
    if (first === undefined || first === 'tools') return [...this.listPath, ...rest];
    return [...this.listPath.slice(0, -1), first, ...rest];
  }

  /** What to underline for a path from the file's root that leads into no tool. */
  wrapperSpan(path: Path, anchor?: 'key'): Span {
    const { tree } = this.wrapper;
    return tree ? this.fileSpan(spanAt(tree, path, anchor)) : { start: 0, end: 0 };
  }

  private readWrapper(last?: JsoncFile): JsoncFile {
    const { file, text } = this.lines;
    const { open, close } = this.list ?? {};
    const rest = close === undefined ? ']' : text.slice(close);
    const wrapper = open === undefined ? text : text.slice(0, open + 1) + rest;
    return last?.lines.text === wrapper ? last : new JsoncFile(file, wrapper);
  }

  private get listNode(): Node | undefined {
    const found = this.wrapper.tree && nearestNode(this.wrapper.tree, this.listPath);
    return found?.missing.length === 0 && found.node.type === 'array' ? found.node : undefined;
  }

  private fileOffset(wrapperOffset: number): number {
    if (!this.list || wrapperOffset <= this.list.open) return wrapperOffset;
    return wrapperOffset + this.lines.length - this.wrapper.lines.length;
  }

  private fileSpan({ start, end }: Span): Span {
    const moved = this.fileOffset(start);
    return { start: moved, end: moved + end - start };
  }

  private syntaxFaults(): SyntaxFault[] {
    if (!this.list && this.lines.text.trim() === '')
      return [{ message: `The file is empty. ${SHAPES}`, span: { start: 0, end: 0 } }];
    const faults = [...(this.list?.faults ?? [])];
    const [fault] = this.wrapper.faults;
    const isEcho = this.list && this.list.close === undefined && fault && fault.span.start > this.list.open;
    if (fault && !isEcho) faults.push({ message: fault.message, span: this.fileSpan(fault.span) });
    return faults
      .map((each) => withLikelyCause(each, this.lines.text))
      .sort((a, b) => a.span.start - b.span.start);
  }

  private kindFault(): SyntaxFault | undefined {
    const root = this.wrapper.value;
    const at = (path: Path, message: string): SyntaxFault => ({ message, span: this.wrapperSpan(path) });
    const format = member(root, 'format');
    if (typeof format === 'string' && format.startsWith('mcp-assay.') && format !== FORMATS.catalog) {
      return at(['format'], `The file ${otherFormat(format, [FORMATS.catalog])}`);
    }
    if (this.list) {
      const { tools } = this.catalog;
      const isOtherArray = Array.isArray(root) && tools.length > 0 && !tools.some(resemblesTool);
      return isOtherArray ? at([], `Not a catalog: the array holds no tools. ${SHAPES}`) : undefined;
    }
    if (valueAt(root, this.listPath) !== undefined) return at(this.listPath, '"tools" must be an array.');
    if (member(root, 'jsonrpc') && member(root, 'error')) {
      return at(['error'], 'Not a catalog: the response holds an error, and no list of tools.');
    }
    return this.summariesOnly ? undefined : at([], `Not a catalog: there is no "tools" array. ${SHAPES}`);
  }
}

/** A quick look: is it a bundle's manifest, a "tools" list, or an array that opens with a tool? */
export function looksLikeCatalog(text: string): boolean {
  if (/"(?:manifest|dxt)_version"\s*:\s*"/.test(text)) return true;
  const open = text.includes('"inputSchema"') ? firstListOffset(text, LIST_PLACES) : undefined;
  if (open === undefined) return false;
  return open > skipBlank(text, 0) || isToolAt(text, skipBlank(text, open + 1));
}

function listPathOf(root: Json | undefined): Path {
  if (Array.isArray(root)) return [];
  return member(root, 'tools') === undefined && member(root, 'result') ? ['result', 'tools'] : ['tools'];
}

function isBundleManifest(root: Json | undefined): boolean {
  // Browser extensions have a manifest_version too, but a number.
  return typeof (member(root, 'manifest_version') ?? member(root, 'dxt_version')) === 'string';
}

function resemblesTool(entry: Json): boolean {
  return isObject(entry) && ['name', 'description', 'inputSchema'].some((key) => key in entry);
}

function serverOf(holder: Json | undefined): Catalog['server'] {
  const name = member(holder, 'name');
  return typeof name === 'string' ? { name } : undefined;
}

function otherParts(holder: Json | undefined): Omit<Catalog, 'tools'> {
  const parts: JsonObject = isObject(holder) ? holder : {};
  const text = (value?: Json): string | undefined => (typeof value === 'string' ? value : undefined);
  const list = (value?: Json): Json[] | undefined => (Array.isArray(value) ? value : undefined);
  return {
    server: serverOf(parts.server),
    protocol: text(parts.protocol),
    instructions: text(parts.instructions),
    resources: list(parts.resources),
    resourceTemplates: list(parts.resourceTemplates),
    prompts: list(parts.prompts),
  };
}

/** For a command that needs the whole catalog: a fault in the text is an input error. */
export function soundCatalog(lines: Lines): CatalogText {
  const text = new CatalogText(lines);
  if (text.faults.length === 0) return text;
  throw faultsError(text.faults.map(({ message, span }) => ({ message, location: lines.location(span) })));
}
