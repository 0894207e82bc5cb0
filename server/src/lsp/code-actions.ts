import {
  CodeActionKind,
  LSPErrorCodes,
  ResponseError,
  type ClientCapabilities,
  type CodeAction,
  type CodeActionParams,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { Finding, Patch } from '../formats/finding.ts';
import { patchCommands } from '../formats/inspector/quick-fixes.ts';
import { OPEN_PATCH } from '../formats/inspector/topic.ts';
import { count } from '../formats/words.ts';
import type { PatchPicker } from '../formats/patch-choice.ts';
import { isUnreadable } from '../jobs/file-kinds/kind.ts';
import { fixUntilSettled, isView, safePatch, withEdits } from '../jobs/fix.ts';
import { compose } from '../locate/splice.ts';
import { rulePage, toDiagnostic } from './diagnostics.ts';
import type { Analysis } from './document.ts';
import { spanOfRange } from './positions.ts';
import type { Session } from './session.ts';
import { configToEdit, suppressionSplices } from './suppress.ts';
import { EditWriter, toSplices } from './workspace-edit.ts';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.mcp-assay`;

/** A selection of the whole file should not make a menu of thousands. */
const MOST_FINDINGS = 50;

/** Names the patches of a fix in many places, whose edit is made only once it is wanted. */
interface Batch {
  uri: string;
  version: number;
  /** Without it, every safe patch. */
  alike?: Pick<Finding, 'rule' | 'cause'> & Pick<Patch, 'safety'>;
}

export class CodeActions {
  private readonly writer: EditWriter;

  constructor(
    private readonly session: Session,
    private readonly client: ClientCapabilities,
  ) {
    this.writer = new EditWriter(client);
  }

  async offer({ textDocument: { uri }, range, context: { only } }: CodeActionParams): Promise<CodeAction[]> {
    const analysis = await this.session.analyse(uri);
    if (!analysis) return [];
    const { lines, findings, version } = analysis;
    const wants = (kind: string): boolean => only?.some((one) => `${kind}.`.startsWith(`${one}.`)) ?? true;
    const asked = spanOfRange(lines, range);
    const here = findings.filter(({ location }) => {
      const { start, end } = lines.span(location!);
      return start <= asked.end && asked.start <= end;
    });

    const actions = wants(CodeActionKind.QuickFix)
      ? await this.quickFixes(analysis, here.slice(0, MOST_FINDINGS))
      : [];
    if (
      wants(FIX_ALL) &&
      (only ? findings : here).some((finding) => isEditable(finding) && safePatch(finding))
    ) {
      actions.push({ title: 'Apply all safe MCP Assay patches', kind: FIX_ALL, data: { uri, version } });
    }
    if (this.client.textDocument?.codeAction?.resolveSupport?.properties.includes('edit')) return actions;
    return Promise.all(
      actions.map(async (action) => ({ ...(await this.complete(action, analysis)), data: undefined })),
    );
  }

  async resolve(action: CodeAction): Promise<CodeAction> {
    const batch = action.data as Batch | undefined;
    if (!batch) return action;
    const analysis = await this.session.analyse(batch.uri);
    if (analysis?.version !== batch.version) {
      throw new ResponseError(
        LSPErrorCodes.ContentModified,
        'The file has changed since this fix was offered.',
      );
    }
    return this.complete(action, analysis);
  }

  private async complete(action: CodeAction, analysis: Analysis): Promise<CodeAction> {
    if (!action.data) return action;
    return { ...action, edit: await this.batchEdit(analysis, action.data as Batch, action.title) };
  }

  private async quickFixes(analysis: Analysis, here: readonly Finding[]): Promise<CodeAction[]> {
    const editable = here.filter(isEditable);
    const firstOfEach = (key: (finding: Finding) => string, findings: readonly Finding[]): Finding[] =>
      findings.filter(
        (finding, index) => findings.findIndex((other) => key(other) === key(finding)) === index,
      );
    const actions = [
      ...editable.flatMap((finding) => this.patchActions(analysis, finding)),
      ...firstOfEach(({ rule, cause }) => `${rule} ${cause}`, editable).flatMap((one) =>
        alikeActions(analysis, one),
      ),
      ...this.inspectorActions(analysis, editable),
      ...(await this.suppressActions(
        analysis,
        firstOfEach(({ rule, pointer }) => `${rule} ${pointer}`, here),
      )),
      ...firstOfEach(({ rule }) => rule, here).flatMap((finding) => this.pageActions(finding)),
    ];
    return actions.map((action) => ({ ...action, kind: CodeActionKind.QuickFix }));
  }

  private patchActions(analysis: Analysis, finding: Finding): CodeAction[] {
    const { lines } = analysis;
    return (withEdits(analysis.linted, finding).patches ?? []).flatMap(({ title, safety, edits = [] }) => {
      if (edits.length === 0 || edits.some(({ location }) => location.file !== lines.file)) return [];
      const splices = toSplices(lines, edits);
      // A patch that only makes room for the author's words has nothing to preview.
      const onlyMakesRoom =
        edits.some(({ cursor }) => cursor !== undefined) &&
        edits.every(({ old_text, new_text }) =>
          new_text.includes(old_text.replace(/^["'`\s]+|["'`\s]+$/g, '')),
        );
      const preview = safety === 'review' && !onlyMakesRoom ? title : undefined;
      const snippet = preview === undefined ? this.writer.snippet(analysis, splices) : undefined;
      const change = snippet ? { edit: snippet } : this.writer.thenShow(analysis, splices, preview);
      return { title, diagnostics: [toDiagnostic(finding)], isPreferred: safety === 'safe', ...change };
    });
  }

  /** Only for an editor that has the inspector. They open it, and start nothing. */
  private inspectorActions({ uri, kind, linted, workspace }: Analysis, here: Finding[]): CodeAction[] {
    const { commands } = (this.client.experimental ?? {}) as { commands?: unknown };
    if (!Array.isArray(commands) || !commands.includes(OPEN_PATCH)) return [];
    const file = { uri, isCatalog: kind !== workspace.sourceKind };
    return patchCommands(here, linted.tools, file).map((command) => ({ title: command.title, command }));
  }

  private async suppressActions({ workspace: { root } }: Analysis, here: Finding[]): Promise<CodeAction[]> {
    const findings = here.filter((finding) => !isUnreadable(finding));
    const config = findings.length > 0 && (await configToEdit(root, this.session.openConfig(root)));
    if (!config || (config.create && !this.writer.canCreate)) return [];
    return findings.flatMap((finding) => {
      const splices = suppressionSplices(config.lines, finding);
      if (splices.length === 0) return [];
      const title =
        findings.length > 1 ? `Suppress ${finding.rule} with a reason…` : 'Suppress with a reason…';
      return { title, diagnostics: [toDiagnostic(finding)], ...this.writer.thenShow(config, splices) };
    });
  }

  private pageActions(finding: Finding): CodeAction[] {
    const title = `Open the page of ${finding.rule}`;
    const command = this.writer.show(title, rulePage(finding.rule).href);
    return command ? [{ title, diagnostics: [toDiagnostic(finding)], command }] : [];
  }

  private async batchEdit(analysis: Analysis, { alike }: Batch, title: string): Promise<WorkspaceEdit> {
    const { workspace, kind } = analysis;
    // A linter of its own, so that the document's keeps to the text in the editor.
    const lint = await kind!.open(workspace);
    const { passes } = await fixUntilSettled(
      { ...analysis, lint, config: workspace.config },
      pickerFor(alike),
    );
    const [first = [], ...later] = passes;
    const splices = later.flatMap((pass) => pass.toReversed()).reduce(compose, first);
    return this.writer.plain(analysis, splices, alike?.safety === 'review' ? title : undefined);
  }
}

function isEditable({ location }: Finding): boolean {
  return !location!.read_only && !isView(location!.file);
}

function pickerFor(alike: Batch['alike']): PatchPicker {
  if (!alike) return (finding) => (isEditable(finding) ? safePatch(finding) : undefined);
  return (finding) => {
    if (finding.rule !== alike.rule || finding.cause !== alike.cause || !isEditable(finding))
      return undefined;
    // Where there is a choice of patches, or words to write, each place needs the author.
    const [patch, another] = finding.patches ?? [];
    if (alike.safety === 'safe') return safePatch(finding);
    return patch?.safety === 'review' && patch.cursor === undefined && !another ? patch : undefined;
  };
}

function alikeActions({ uri, version, findings }: Analysis, finding: Finding): CodeAction[] {
  const { rule, cause } = finding;
  const alike = { rule, cause, safety: safePatch(finding) ? ('safe' as const) : ('review' as const) };
  const pick = pickerFor(alike);
  const places = pick(finding) ? findings.filter(pick).length : 0;
  if (places < 2) return [];
  const data: Batch = { uri, version, alike };
  return [
    { title: `Fix ${rule} in all ${count(places, 'place')}`, diagnostics: [toDiagnostic(finding)], data },
  ];
}
