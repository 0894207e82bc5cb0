import type { TextDocumentContentChangeEvent, TextDocumentItem } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import { InputError, messageOf } from '../formats/errors.ts';
import type { Finding } from '../formats/finding.ts';
import { MAX_BYTES, tooLarge } from '../formats/limits.ts';
import { kindOf } from '../jobs/file-kinds/index.ts';
import { unreadable, type FileKind, type FileLinter, type LintedFile } from '../jobs/file-kinds/kind.ts';
import { applyPolicy } from '../lint/policy.ts';
import { Lines, type Unchanged } from '../locate/lines.ts';
import { acceptedIn } from '../workspace/baselines.ts';
import { workspacePath } from '../workspace/files.ts';
import { spanOfRange } from './positions.ts';
import type { Workspace } from './workspace.ts';

const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go)$/;
const JSON_FILE = /\.json[cl]?$/;

/** One version of a document, linted. */
export interface Analysis {
  /** Differs whenever the findings may. */
  id: string;
  uri: string;
  version: number;
  lines: Lines;
  workspace: Workspace;
  kind?: FileKind;
  linted: LintedFile;
  /** After levels and suppressions. */
  findings: Finding[];
}

let analyses = 0;

/** A document that is open in the editor. It is linted when asked, and at most once for each version. */
export class OpenDocument {
  readonly uri: string;
  /** Unless it is not on disk. */
  readonly path?: string;
  version: number;
  lines: Lines;
  readonly isJson: boolean;
  /** Since the version that `linter` last saw. */
  private unchanged?: Unchanged;
  private jsonKind?: FileKind;
  private linter?: { workspace: Workspace; lint: FileLinter };
  private latest?: Analysis;
  private queue: Promise<unknown> = Promise.resolve();

  constructor({ uri, version, text, languageId }: TextDocumentItem) {
    const parsed = URI.parse(uri);
    this.uri = uri;
    this.path = parsed.scheme === 'file' ? parsed.fsPath : undefined;
    this.version = version;
    this.lines = new Lines(parsed.path, withoutBom(text));
    this.isJson = JSON_FILE.test(parsed.path) || languageId.startsWith('json');
  }

  update(version: number, changes: readonly TextDocumentContentChangeEvent[]): void {
    this.version = version;
    for (const change of changes) {
      const { length } = this.lines;
      const span = 'range' in change ? spanOfRange(this.lines, change.range) : { start: 0, end: length };
      this.lines = this.lines.replace(span, span.start === 0 ? withoutBom(change.text) : change.text);
      this.unchanged &&= {
        head: Math.min(this.unchanged.head, span.start),
        tail: Math.min(this.unchanged.tail, length - span.end),
      };
    }
  }

  forgetOtherFiles(): void {
    if (!this.jsonKind?.readsOtherFiles) return;
    this.queue = this.queue.then(() => (this.linter = this.latest = undefined));
  }

  /** Requests wait their turn, since a linter builds on the version that it saw last. */
  analyse(workspace: Workspace): Promise<Analysis> {
    const analysis = this.queue.then(() => this.analyseNow(workspace));
    this.queue = analysis.catch(() => undefined);
    return analysis;
  }

  private async analyseNow(workspace: Workspace): Promise<Analysis> {
    if (this.latest?.lines === this.lines && this.latest.workspace === workspace) {
      return { ...this.latest, version: this.version };
    }
    const file = this.path ? workspacePath(workspace.root, this.path) : this.lines.file;
    if (file !== this.lines.file) this.lines = new Lines(file, this.lines.text);
    const { uri, version, lines } = this;
    const kind = this.kindIn(workspace);
    const linted: LintedFile = kind ? await this.lint(kind, workspace) : { findings: [] };
    const own = linted.findings.filter(({ location }) => location?.file === file);
    const findings = acceptedIn(workspace.baselines, linted.tools).lower(
      applyPolicy(own, workspace.config).findings,
    );
    return (this.latest = { id: String(++analyses), uri, version, lines, workspace, kind, linted, findings });
  }

  private kindIn(workspace: Workspace): FileKind | undefined {
    const { file } = this.lines;
    if (this.path && SOURCE_FILE.test(file)) return workspace.sourceKind;
    // Once the content has shown the kind, it holds while the text is half typed.
    return this.isJson ? (this.jsonKind ??= kindOf(file, this.lines.text)) : undefined;
  }

  private async lint(kind: FileKind, workspace: Workspace): Promise<LintedFile> {
    const { lines, unchanged } = this;
    this.unchanged = { head: Infinity, tail: Infinity };
    try {
      if (lines.length > MAX_BYTES) throw tooLarge(lines.file);
      if (this.linter?.workspace === workspace) return await this.linter.lint(lines, unchanged);
      this.linter = { workspace, lint: await kind.open(workspace) };
      return await this.linter.lint(lines);
    } catch (error) {
      this.linter = undefined;
      if (!(error instanceof InputError)) console.error(error);
      // A file that could not be linted must not look clean.
      const message = error instanceof InputError ? error.message : `Linting failed: ${messageOf(error)}`;
      return { findings: [unreadable(lines, { message, span: { start: 0, end: 0 } })] };
    }
  }
}

/** Some editors send the mark as text. A space keeps every position as they count it. */
function withoutBom(text: string): string {
  return text.startsWith('\uFEFF') ? ` ${text.slice(1)}` : text;
}
