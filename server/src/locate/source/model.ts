// What the front ends make of a source file: only as much as it takes to follow a value to its literals.
import type { Lines, Span } from '../lines.ts';

export type Language = 'javascript' | 'python' | 'go';

export interface SourceFile {
  /** As findings name it. */
  file: string;
  text: string;
  /** Build output or otherwise not the author's to edit. */
  generated: boolean;
}

export interface Module {
  source: SourceFile;
  language: Language;
  lines: Lines;
  scope: Scope;
  /** Every call, record and function: what might declare a tool. */
  sites: Site[];
  imports: Import[];
  /** Modules whose names this one takes over whole. */
  starImports: Import[];
}

export interface Scope {
  /** Each name's values, in the order of assignment. */
  bindings: Map<string, Node[]>;
  parent?: Scope;
}

export interface Place extends Span {
  module: Module;
}

export interface Quoting {
  /** The delimiter. */
  quote: string;
  /** Python's letters before the delimiter. */
  prefix?: string;
  /** Backslashes mean nothing. */
  raw?: boolean;
  /** A value in a Go struct tag; in a `list`, commas part it from other settings. */
  tag?: 'whole' | 'list';
}

/** A string literal, or a stretch of one: between a template's holes, or a docstring's section. */
export interface Text extends Place {
  kind: 'text';
  value: string;
  /** The characters that spell `value`. */
  body: Span;
  quoting: Quoting;
  isStretch: boolean;
}

interface Join extends Place {
  kind: 'join';
  parts: Node[];
}

interface Atom extends Place {
  kind: 'atom';
  value: number | boolean | null;
}

export interface Name extends Place {
  kind: 'name';
  name: string;
  scope: Scope;
}

/** A module, or with `name` one of its exports. */
export interface Import extends Place {
  kind: 'import';
  from: string;
  name?: string;
}

export interface Member extends Place {
  kind: 'member';
  object: Node;
  name: string;
}

/** Also stands for a type with arguments, such as `list[str]` or `[]Issue`. */
export interface Call extends Place {
  kind: 'call';
  callee: Node;
  args: Node[];
  /** Keyword arguments. */
  entries: Entry[];
  decorates?: Func;
  /** The call that this one is an argument or the callee of. */
  outer?: Call;
  damaged?: boolean;
}

/** An object, dictionary or struct literal, or the members of a class, enum or struct type. */
export interface Rec extends Place {
  kind: 'record';
  form: 'literal' | 'type';
  entries: Entry[];
  /** Spread, inherited or embedded. */
  bases: Node[];
  name?: Name;
  doc?: Text;
  outer?: Call;
  damaged?: boolean;
}

export interface List extends Place {
  kind: 'list';
  items: Node[];
}

export interface Func extends Place {
  kind: 'function';
  name?: Name;
  /** Parameters. */
  entries: Entry[];
  returns: Node[];
  resultType?: Node;
  doc?: Text;
  decorators: Node[];
  /** Where the first statement starts. */
  bodyStart?: number;
}

/** One of several values, as in `a ? b : c` or `str | None`. */
interface Either extends Place {
  kind: 'either';
  options: Node[];
}

interface Unknown extends Place {
  kind: 'unknown';
}

export type Site = Call | Rec | Func;
export type Node = Text | Join | Atom | Name | Import | Member | List | Either | Unknown | Site;

/** A member, keyword argument, parameter or field. */
export interface Entry extends Place {
  /** Missing where the key is computed. */
  name?: string;
  key: Node;
  value?: Node;
  type?: Node;
  /** Its line in a docstring, or the description in its struct tag. */
  doc?: Text;
  /** A Go field's whole tag. */
  tag?: Text;
}

const LANGUAGES: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, 'javascript'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
];

export function languageOf(file: string): Language | undefined {
  return LANGUAGES.find(([pattern]) => pattern.test(file))?.[1];
}

export function sourceOf({ module, start, end }: Place): string {
  return module.source.text.slice(start, end);
}

export function contains(outer: Place, inner: Place): boolean {
  return outer.module === inner.module && outer.start <= inner.start && inner.end <= outer.end;
}

/** The last word of a name or of a chain of members. */
export function lastName(node: Node | undefined): string {
  return node?.kind === 'name' || node?.kind === 'member' ? node.name : '';
}
