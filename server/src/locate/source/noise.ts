// Finds the print statement behind a line of noise on stdout.
import type { Finding, Patch, TextEdit } from '../../formats/finding.ts';
import { lastName, sourceOf, type Call, type Node } from './model.ts';
import { locationOf } from './place.ts';
import type { Project } from './project.ts';
import { lineBreakOf } from './rewrite.ts';
import { appended, insertion, pythonImports, replacement } from './syntax.ts';
import { Values } from './values.ts';
import { agreement, isHole, withFields, wordingOf, type Wording } from './wording.ts';

const PRINTERS =
  'console\\.(?:log|info|debug|dir)|(?:process|sys)\\.stdout\\.write|print|fmt\\.Print(?:ln|f)?';
const PRINTS = new RegExp(`\\b(?:${PRINTERS})\\(`);
const IS_PRINTER = new RegExp(`^(?:${PRINTERS})$`);

const TAKES_A_STREAM =
  /^(?:(?:logging\.)?(?:basicConfig|StreamHandler)|logger\.add|(?:log|logrus)\.(?:SetOutput|New)|slog\.New\w+Handler)$/;
const LOG_LINE = /\b(?:debug|info|warn(?:ing)?|error|critical)\b|\d\d:\d\d:\d\d/i;
const STDOUT = /\b(?:sys\.stdout|os\.Stdout)\b/;

/** `entry` is the file that the server starts from. */
export function placeNoise(project: Project, finding: Finding, entry?: string): Finding {
  const reachable = entry === undefined ? undefined : project.reachableFrom(entry);
  /** Of copies, such as two builds of one source, the one that runs. */
  const running = <T extends Node>(nodes: T[]): T[] => {
    const reached = nodes.filter(({ module }) => reachable?.has(module.source.file));
    return reached.length > 0 ? reached : nodes;
  };
  const line = finding.evidence?.[0]?.text.replace(/…$/, '') ?? '';
  const words = line.match(/\p{L}{3,}/gu) ?? [];
  const values = new Values(project);
  for (const generated of [false, true]) {
    const calls = project.files
      .filter((source) => source.generated === generated && PRINTS.test(source.text))
      .filter(({ text }) => words.filter((word) => text.includes(word)).length * 3 >= words.length)
      .flatMap(({ file }) => project.module(file)?.sites ?? [])
      .filter((site): site is Call => site.kind === 'call' && printsToStdout(site))
      .map((call) => ({
        call,
        fit: Math.max(...printedLines(call, values).map((each) => agreement(each, line))),
      }));
    const fit = Math.max(1, ...calls.map((each) => each.fit));
    const [best, rival] = running(calls.filter((each) => each.fit === fit).map(({ call }) => call));
    if (rival) return finding;
    if (best) return placedOn(best, finding, 'Print to stderr', toStderr(best));
  }
  const [stream, other] = running(logStreams(project));
  if (!stream || other || !LOG_LINE.test(line)) return finding;
  const name = sourceOf(stream).replace(/out$/, 'err');
  return placedOn(stream, finding, 'Log to stderr', [replacement(stream, name)]);
}

function placedOn(node: Node, finding: Finding, title: string, edits: TextEdit[] | undefined): Finding {
  const patch: Patch = { title, safety: 'review', operations: [], edits };
  const canEdit = edits && !node.module.source.generated;
  return { ...finding, location: locationOf(node), patches: canEdit ? [patch] : finding.patches };
}

/** Each place where a logger is handed stdout. */
function logStreams(project: Project): Node[] {
  return project.files
    .filter(({ text }) => STDOUT.test(text))
    .flatMap(({ file }) => project.module(file)?.sites ?? [])
    .filter((site): site is Call => site.kind === 'call' && TAKES_A_STREAM.test(sourceOf(site.callee)))
    .flatMap(({ args, entries }) => [...args, ...entries.flatMap(({ value }) => value ?? [])])
    .filter((arg) => arg.kind === 'member' && STDOUT.exec(sourceOf(arg))?.[0] === sourceOf(arg));
}

function printsToStdout({ callee, entries }: Call): boolean {
  const isGoBuiltin = callee.module.language === 'go' && callee.kind === 'name';
  return IS_PRINTER.test(sourceOf(callee)) && !isGoBuiltin && !entries.some(({ name }) => name === 'file');
}

function printedLines({ args }: Call, values: Values): Wording[] {
  const lines: Wording[] = [[]];
  for (const piece of withFields(
    args.flatMap((arg) => wordingOf(arg, values)),
    /%[-+#\d.]*[sdvqfijoO]/g,
  )) {
    if (isHole(piece)) lines.at(-1)!.push(piece);
    else {
      const [first = '', ...rest] = piece.value.split('\n');
      lines.at(-1)!.push({ value: first });
      lines.push(...rest.map((value) => [{ value }]));
    }
  }
  return lines;
}

function toStderr(call: Call): TextEdit[] | undefined {
  const { callee, module } = call;
  const code = sourceOf(callee);
  if (code.includes('.stdout.')) return [replacement(callee, code.replace('stdout', 'stderr'))];
  if (module.language === 'javascript') return [replacement(callee, 'console.error')];
  if (module.language === 'python') {
    const [imports, edit] = [pythonImports(module, { sys: 'import sys' }), appended(call, 'file=sys.stderr')];
    return imports && edit && [...imports, edit];
  }
  const edit = replacement(
    { ...callee, end: callee.end + 1 },
    `fmt.F${lastName(callee).toLowerCase()}(os.Stderr, `,
  );
  if (module.scope.bindings.has('os')) return [edit];
  const fmt = module.imports.find(({ from }) => from === 'fmt');
  if (!fmt) return undefined;
  const isAlone = module.lines.lineText(module.lines.positionAt(fmt.start).line).startsWith('import');
  if (isAlone && module.source.text.slice(fmt.start - 7, fmt.start) !== 'import ') return undefined;
  return [insertion(module, fmt.end, `${lineBreakOf(module)}${isAlone ? 'import ' : '\t'}"os"`), edit];
}
