import type { Config } from '../../formats/config.ts';
import type { Finding, Location } from '../../formats/finding.ts';
import type { Json } from '../../formats/json.ts';
import type { KnownCatalog } from '../../lint/records/routes.ts';
import type { CaseIds } from '../../lint/rules/files/duplicate-id.ts';
import { unreadableFile } from '../../lint/rules/files/unreadable-file.ts';
import type { SyntaxFault } from '../../locate/jsonc.ts';
import type { Lines, Span, Unchanged } from '../../locate/lines.ts';
import type { Survey } from '../../workspace/survey.ts';

export interface FileContext {
  root: string;
  config: Config;
  survey: Survey;
  /** The configuration's text, if it is open in the editor. */
  configText?(): string | undefined;
  /** What a command brings along: a live server's catalog, and the paths of the catalogs among its files. */
  job?: { live?: KnownCatalog; catalogs: readonly string[] };
}

export interface Hover {
  span: Span;
  markdown: string;
}

export interface Completion {
  label: string;
  detail?: string;
  /** The text that `newText` replaces. */
  span: Span;
  newText: string;
}

/** One version of a file. Offsets are into its text. */
export interface LintedFile {
  /** Each with a location, before levels and suppressions. The command line refuses an `unreadable` file. */
  findings: Finding[];
  tools?: readonly Json[];
  /** For a command: the ids that are taken already, in this file or an earlier one. */
  repeats?(ids: CaseIds): Finding[];
  /** Gives a finding's patches their edits, where that is too slow to do on every keystroke. */
  withEdits?(finding: Finding): Finding;
  hover?(offset: number): Hover | undefined;
  completions?(offset: number): Completion[];
  definition?(offset: number): Location | undefined | Promise<Location | undefined>;
}

/**
 * Lints successive versions of one file. It is opened anew after it throws, and when the configuration or
 * a last catalog changes.
 */
export type FileLinter = (lines: Lines, unchanged?: Unchanged) => LintedFile | Promise<LintedFile>;

export interface FileKind {
  /** Base names that settle the kind. A leading `*` stands for anything. */
  names: readonly string[];
  /** Base names that other programs use too, so that the content decides. */
  sharedNames?: readonly string[];
  /** A quick look at a file whose name settles nothing. */
  recognises?(text: string): boolean;
  /** Its findings depend on catalogs and cases on disk. */
  readsOtherFiles?: boolean;
  open(context: FileContext): FileLinter | Promise<FileLinter>;
}

export function unreadable(lines: Lines, { message, span }: SyntaxFault): Finding {
  const { id: rule, code, severity } = unreadableFile;
  return { rule, code, severity, message, location: lines.location(span) };
}

export function isUnreadable({ rule }: Finding): boolean {
  return rule === unreadableFile.id;
}
