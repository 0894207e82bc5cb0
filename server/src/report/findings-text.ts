import type { Colors } from 'picocolors/types.js';
import type { Evidence, Finding, Location, Patch } from '../formats/finding.ts';
import { groupFindings, type FindingGroup } from '../formats/groups.ts';
import type { Severity } from '../formats/names.ts';
import { needsWords } from '../formats/patch-choice.ts';
import { clip, count, listOf } from '../formats/words.ts';
import type { Lines } from '../locate/lines.ts';
import { codeFrame } from './code-frame.ts';
import { gistOf } from './gist.ts';
import { printable } from './printable.ts';
import { wrap } from './wrap.ts';

/** With the heading and the summary, two screens. */
const LINE_BUDGET = 64;
const NAMED_PLACES = 4;
const PATCH_LINES = 4;
const DECLARATION = /\.(?:json|toml|mod)$/;
/** A line runs past the width sooner than say less than this. */
const BRIEFEST = 40;
const EVIDENCE_LABELS: Record<Evidence['kind'], string> = {
  sent: 'sent',
  received: 'got',
  stdout: 'stdout',
  stderr: 'stderr',
  http: 'http',
  process: 'process',
};

export interface TextOptions {
  colors: Colors;
  width: number;
  /** Every place of every finding, however long that gets. */
  all: boolean;
  /** The text of a file that findings point into, for code frames. */
  sourceOf(file: string): Lines | undefined;
}

/** Most important first. As many groups as fit are shown in full, the next ones in a line each. */
export function findingsText(
  findings: readonly Finding[],
  options: TextOptions,
  budget: number = LINE_BUDGET,
): string[] {
  const groups = groupFindings(findings);
  if (options.all)
    return groups.flatMap(({ all }) => all.flatMap((first) => inFull({ first, all: [first] }, options)));

  const lines: string[] = [];
  let shown = 0;
  for (const group of groups) {
    const block = inFull(group, options);
    const keptForTheRest = Math.min(groups.length - shown - 1, budget / 3);
    if (shown > 0 && lines.length + block.length + keptForTheRest > budget) break;
    lines.push(...block);
    shown++;
  }
  if (shown === groups.length) return lines;
  const brief = groups.slice(shown, shown + Math.max(0, budget - lines.length));
  const hidden = groups.slice(shown + brief.length).flatMap(({ all }) => all).length;
  const more = `${hidden > 0 ? `${count(hidden, 'more finding')} not shown. ` : ''}--all shows every finding in full.`;
  return [...lines, ...brief.map((group) => inBrief(group, options)), options.colors.dim(more), ''];
}

function inFull({ first, all }: FindingGroup, options: TextOptions): string[] {
  const { colors, width } = options;
  const { severity, rule, location, remedy, evidence = [], patches = [] } = first;
  const paint = painter(severity, colors);
  const inner = width - 2;
  // A finding about the server as a whole points at its declaration, where tokens are often kept.
  const showsCode = location && (first.pointer !== undefined || !DECLARATION.test(location.file));
  const source = showsCode ? options.sourceOf(location.file) : undefined;
  // Any other fault may lie in the very envelope of a frame.
  const showsGist = first.tool !== undefined && rule !== 'malformed-result' && !options.all;
  const patch = patches.find(({ edits }) => edits?.length);
  const body = [
    ...wrap(headline(first), inner),
    ...(source && location ? codeFrame(source, location, inner, colors, paint) : []),
    ...evidence.flatMap((each) => evidenceLines(each.kind, showsGist ? gistOf(each) : each.text, options)),
    ...(remedy ? wrap(`Change: ${remedy}`, inner) : []),
    ...(patch ? patchLines(patch, inner).map(colors.green) : []),
    ...(all.length > 1 ? [colors.dim(clip(printable(otherPlaces(all.slice(1))), inner))] : []),
  ];
  const place = location ? `  ${colors.underline(printable(placeOf(location)))}` : '';
  return [
    `${paint(colors.bold(severity))}  ${colors.bold(printable(rule))}${place}`,
    ...body.map((line) => `  ${line}`),
    '',
  ];
}

/** A patch for review shows its text, so that it can be reviewed here. */
function patchLines(patch: Patch, width: number): string[] {
  const title = `Patch (${patch.safety}): ${patch.title}`;
  const edits = patch.safety === 'review' && !needsWords(patch) ? (patch.edits ?? []) : [];
  const changes = edits.flatMap(({ old_text, new_text }) => [
    ...(old_text ? [`- ${old_text.trim()}`] : []),
    ...(new_text ? [`+ ${new_text.trim()}`] : []),
  ]);
  return [title, ...changes.slice(0, PATCH_LINES)].map((line) => clip(printable(line), width));
}

/** A reply gets two lines, as it is what shows the fault. */
function evidenceLines(kind: Evidence['kind'], text: string, { colors, width, all }: TextOptions): string[] {
  const [whole, room] = [printable(text), all ? Infinity : width - 12];
  const lines =
    kind === 'received' && whole.length > room ? [whole.slice(0, room), whole.slice(room)] : [whole];
  return lines.map(
    (line, index) =>
      `${colors.dim(`${(index ? '' : EVIDENCE_LABELS[kind]).padEnd(6)} │`)} ${clip(line, room)}`,
  );
}

function inBrief({ first, all }: FindingGroup, { colors, width }: TextOptions): string {
  const rule = printable(all.length > 1 ? `${first.rule} ×${all.length}` : first.rule);
  const place = first.location ? printable(placeOf(first.location)) : '';
  const room = Math.max(BRIEFEST, width - first.severity.length - rule.length - place.length - 6);
  return `${painter(first.severity, colors)(first.severity)}  ${colors.bold(rule)}  ${place && `${colors.underline(place)}  `}${clip(printable(headline(first)), room)}`;
}

export function headline({ tool, message }: Finding): string {
  return tool === undefined || message.includes(tool) ? message : `${clip(tool, 80)}: ${message}`;
}

function otherPlaces(others: readonly Finding[]): string {
  const names = new Set(others.map(({ tool, location }) => tool ?? (location && placeOf(location))));
  const named = listOf(
    [...names].filter((name) => name !== undefined),
    NAMED_PLACES,
  );
  return `${count(others.length, 'more place')}${named && `, in ${named}`}`;
}

function placeOf({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}

export function painter(severity: Severity, colors: Colors): (text: string) => string {
  return { error: colors.red, warning: colors.yellow, info: colors.blue }[severity];
}
