import { resolve } from 'node:path';
import { InputError } from '../../formats/errors.ts';
import type { Finding } from '../../formats/finding.ts';
import { member, valueAt, type Path } from '../../formats/json.ts';
import { asFinding, problemsOf, type Reported } from '../../lint/records/check.ts';
import { readRecord } from '../../lint/records/read.ts';
import { Part, type Known, type UserRecord } from '../../lint/records/record.ts';
import { Routes } from '../../lint/records/routes.ts';
import { CaseIds, duplicateId } from '../../lint/rules/files/duplicate-id.ts';
import { namesNotChecked } from '../../lint/rules/files/names-not-checked.ts';
import { casesIn, layoutOfCases, RecordText, type Piece } from '../../locate/json/record-text.ts';
import type { ToolText } from '../../locate/json/tool-list.ts';
import type { Lines, Unchanged } from '../../locate/lines.ts';
import { ALL_RULES } from '../rules.ts';
import { unusedSuppressions, workspaceCoverage } from '../suppressions.ts';
import { unreadable, type FileContext, type LintedFile } from './kind.ts';
import { RecordNavigator } from './record-navigator.ts';

export type RecordFileKind = 'cases' | 'manifest' | 'config';

interface Checked {
  kind: UserRecord['kind'];
  problems: Reported[];
  /** The first tool that it names. */
  toolPath?: Path;
}

/** Lints successive versions of a file of cases, probes or settings. A case whose text is the same is not checked again. */
export class RecordLinter {
  private readonly checked = new WeakMap<ToolText, Checked>();
  private known?: Known;
  /** Why there are no routes. */
  private gap = 'no catalog was found';
  private last?: RecordText;

  constructor(
    private readonly kind: RecordFileKind,
    private readonly context: FileContext,
  ) {}

  async lint(lines: Lines, unchanged?: Unchanged): Promise<LintedFile> {
    const { kind, context } = this;
    const known = (this.known ??= await this.findKnown(lines));
    const layout = kind === 'cases' ? layoutOfCases(lines) : 'single';
    const text = (this.last = new RecordText(lines, layout, this.last, unchanged));
    const { suite, cases } = kind === 'cases' ? casesIn(text) : { suite: undefined, cases: text.pieces };
    const kindOf = (piece: Piece): UserRecord['kind'] =>
      kind !== 'cases' ? kind : piece === suite ? 'suite' : 'case';
    const findings = text.faults.map((fault) => unreadable(lines, fault));
    const placed = (piece: Piece, reported: Reported): Finding => ({
      ...asFinding(reported, piece.base),
      location: text.locate(piece, reported.problem.path, reported.problem.anchor),
    });

    let firstTool: [Piece, Path] | undefined;
    for (const piece of suite ? [suite, ...cases] : cases) {
      const { problems, toolPath } = this.check(piece, kindOf(piece), known);
      for (const reported of problems)
        if (isSettled(text, piece, reported)) findings.push(placed(piece, reported));
      if (toolPath) firstTool ??= [piece, toolPath];
    }
    const repeats = (ids: CaseIds): Finding[] =>
      cases.flatMap((piece) =>
        idsIn(piece, kind).flatMap(({ text: id, path }) => {
          const problem = id ? ids.claim(id, path, () => text.locate(piece, path)) : undefined;
          return problem ? placed(piece, { rule: duplicateId, problem }) : [];
        }),
      );
    const more: Finding[][] = [];
    if (firstTool && !known.routes) {
      const problem = { path: firstTool[1], message: `Tools and arguments were not checked: ${this.gap}.` };
      more.push([placed(firstTool[0], { rule: namesNotChecked, problem })]);
    }
    // A command does these itself, across all its files.
    if (!context.job) more.push(repeats(new CaseIds()), await this.unused(lines));

    const navigator = new RecordNavigator(text, kindOf, known, context);
    return {
      findings: findings.concat(...more),
      repeats: (ids) => repeats(kind === 'cases' ? ids : new CaseIds()),
      withEdits: (finding) => ({
        ...finding,
        patches: finding.patches?.map((patch) => ({ ...patch, edits: text.edits(patch) })),
      }),
      hover: (offset) => navigator.hover(offset),
      completions: (offset) => navigator.completions(offset),
      definition: (offset) => navigator.definition(offset),
    };
  }

  private check({ parsed }: Piece, kind: UserRecord['kind'], known: Known): Checked {
    let checked = this.checked.get(parsed);
    if (checked?.kind !== kind) {
      const record = readRecord(kind, parsed.value);
      const tool = record.mentions.find((mention) => mention.kind === 'tool' && !mention.mayBeAbsent);
      this.checked.set(
        parsed,
        (checked = { kind, problems: problemsOf(record, known), toolPath: tool?.path }),
      );
    }
    return checked;
  }

  private async unused(lines: Lines): Promise<Finding[]> {
    const { config, survey } = this.context;
    return this.kind === 'config'
      ? unusedSuppressions(config, await workspaceCoverage(config, survey), survey, () => lines)
      : [];
  }

  private async findKnown({ file, text }: Lines): Promise<Known> {
    const { root, config, survey, job } = this.context;
    const path = resolve(root, file);
    const known: Known = { config, rules: ALL_RULES };
    // The text decides, since a faulty preset is not in the configuration.
    const namesCases = this.kind === 'config' && /"(?:cases|categories)"/.test(text);
    const cases = namesCases ? await survey.cases() : undefined;
    if (cases) {
      const categories = new Set(cases.flatMap((loaded) => loaded.case.category ?? []));
      known.cases = { case: cases.map((loaded) => loaded.case.case_id), category: [...categories] };
    }
    try {
      const catalogs = job?.live ? [job.live] : await survey.catalogsFor(path, job?.catalogs);
      if (catalogs.length === 0) return known;
      // A probe calls tools as they are listed.
      const isDirect = this.kind === 'manifest';
      known.routes = isDirect
        ? new Routes(catalogs)
        : await survey.routes(catalogs, Object.values(config.surfaces ?? {}));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.gap = error.message.replace(/\.$/, '');
    }
    return known;
  }
}

function idsIn({ parsed: { value } }: Piece, kind: RecordFileKind): Part[] {
  if (kind === 'cases') return [new Part(member(value, 'case_id'), ['case_id'])];
  return kind === 'manifest' ? new Part(value).at('probes').items.map((probe) => probe.at('id')) : [];
}

/** In a half-typed record, what is missing or stands past the fault may be about text that is yet to come. */
function isSettled(text: RecordText, piece: Piece, { problem: { path } }: Reported): boolean {
  const { fault, value } = piece.parsed;
  if (!fault) return true;
  const held = valueAt(value, path);
  if (held === undefined || typeof held === 'object') return false;
  return text.spanAt(piece, path).end < text.fileSpan(piece, fault.span).start;
}
