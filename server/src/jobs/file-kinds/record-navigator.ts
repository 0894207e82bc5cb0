import { resolve } from 'node:path';
import type { Location } from '../../formats/finding.ts';
import { valueAt, type Path } from '../../formats/json.ts';
import { meaningAt, type Caret } from '../../lint/records/caret.ts';
import { explainAt } from '../../lint/records/explain.ts';
import { sectionOf } from '../../lint/records/names.ts';
import { factOffers, offersAt } from '../../lint/records/offers.ts';
import { readRecord } from '../../lint/records/read.ts';
import type { Known, Mention, UserRecord } from '../../lint/records/record.ts';
import { tokenAt, typingAt } from '../../locate/json/caret.ts';
import type { Piece, RecordText } from '../../locate/json/record-text.ts';
import { JsoncFile } from '../../locate/jsonc.ts';
import type { Span } from '../../locate/lines.ts';
import { readTextIfPresent, workspacePath } from '../../workspace/files.ts';
import { CONFIG_FILE } from '../../formats/names.ts';
import type { Completion, FileContext, Hover } from './kind.ts';

interface Pointed {
  piece: Piece;
  record: UserRecord;
  caret: Caret;
  span: Span;
}

/** Hover, completion and go-to-definition in one version of a file. Each reads only the record at the offset. */
export class RecordNavigator {
  constructor(
    private readonly text: RecordText,
    private readonly kindOf: (piece: Piece) => UserRecord['kind'],
    private readonly known: Known,
    private readonly context: FileContext,
  ) {}

  hover(offset: number): Hover | undefined {
    const at = this.pointedAt(offset);
    const markdown = at && explainAt(at.record, this.known, at.caret);
    return markdown ? { span: at.span, markdown } : undefined;
  }

  completions(offset: number): Completion[] {
    const { piece, within = 0 } = this.text.pieceAt(offset) ?? {};
    // Blanks at the end of a half-typed record are not part of it.
    const own = piece?.parsed.text.padEnd(within) ?? '';
    const typing = piece && typingAt(own, within);
    if (!typing) return [];
    const record = readRecord(this.kindOf(piece), typing.value);
    const begun = /\$\{([\w.-]*)$/.exec(own.slice(typing.span.start, within))?.[1];
    if (begun !== undefined) {
      const span = {
        start: offset - begun.length,
        end: offset + /^(?:[\w.-]*\})?/.exec(own.slice(within))![0].length,
      };
      return factOffers(record, this.known).map(({ value, detail }) => ({
        label: String(value),
        detail,
        span,
        newText: `${String(value)}}`,
      }));
    }
    const span = this.text.fileSpan(piece, typing.span);
    return offersAt(record, this.known, typing).map(({ value, detail }) => ({
      label: typeof value === 'string' ? value : JSON.stringify(value),
      detail,
      span,
      newText: JSON.stringify(value) + (typing.isKey && !typing.hasColon ? ': ' : ''),
    }));
  }

  async definition(offset: number): Promise<Location | undefined> {
    const at = this.pointedAt(offset);
    if (!at) return undefined;
    const { mention, wanted, isArgument, fact } = meaningAt(at.record, this.known, at.caret);
    if (fact) return this.inConfig(fact.path);
    const tool = mention?.kind === 'tool' ? mention.name : isArgument && wanted!.source.tools[0];
    const [route] = tool ? (this.known.routes?.get(tool) ?? []) : [];
    if (!route) return mention && this.declarationOf(mention, at);
    const steps =
      isArgument && wanted!.source.role !== 'named'
        ? wanted!.path.slice(wanted!.source.path.length)
        : [wanted?.name ?? ''];
    const { locateTool } = await import('../locate-tool.ts');
    return locateTool(this.context.survey, route, isArgument ? String(steps[0]) : undefined);
  }

  private async declarationOf(
    { kind, name }: Mention,
    { piece, record }: Pointed,
  ): Promise<Location | undefined> {
    if (kind === 'case')
      return (await this.context.survey.cases())
        ?.find((one) => one.case.case_id === name)
        ?.locate(['case_id']);
    const section = kind === 'sandbox' ? 'sandboxes' : sectionOf(kind);
    if (!section) return undefined;
    const path = [section, name];
    if (record.kind === 'case') return this.inConfig(path);
    return valueAt(record.value, path) === undefined ? undefined : this.text.locate(piece, path, 'key');
  }

  private async inConfig(path: Path): Promise<Location | undefined> {
    const { root, survey, configText } = this.context;
    const file = resolve(survey.folder, CONFIG_FILE);
    const config = new JsoncFile(
      workspacePath(root, file),
      configText?.() ?? (await readTextIfPresent(file)) ?? '',
    );
    return valueAt(config.value, path) === undefined ? undefined : config.locate(path, 'key');
  }

  private pointedAt(offset: number): Pointed | undefined {
    const { piece, within = 0 } = this.text.pieceAt(offset) ?? {};
    const token = piece && tokenAt(piece.parsed.tree, within);
    if (!token) return undefined;
    const { start, end } = token.span;
    const caret = { ...token, within: { text: piece.parsed.text.slice(start, end), offset: within - start } };
    const record = readRecord(this.kindOf(piece), piece.parsed.value);
    return { piece, record, caret, span: this.text.fileSpan(piece, token.span) };
  }
}
