// Scores where findings are placed in the code of real servers.
//
//   tsx scripts/score-placement.ts CORPUS_FOLDER [--show SERVER]
//
// Each folder in the corpus is one server's code, with `assay-catalog.json` (its catalog) and
// `assay-command.json` (the command that starts it, as an array). Nothing is started. The judge reads
// only the text at each location, with no parser and none of the locator's code.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { Catalog } from '../server/src/formats/catalog.ts';
import type { Finding, Location } from '../server/src/formats/finding.ts';
import { toPath, toPointer, valueAt, type Json } from '../server/src/formats/json.ts';
import { Placer } from '../server/src/jobs/place.ts';
import { lintCatalog } from '../server/src/lint/engine.ts';
import { Tool } from '../server/src/lint/tool.ts';

type Verdict = 'right' | 'doubtful' | 'fallback' | 'another';

const letters = (text: string): string =>
  text
    .replace(/\\(?:[nrt]|u[\da-f]{4})/gi, '')
    .replace(/[^a-z\d]/gi, '')
    .toLowerCase();

/** A finding on every name, description and parameter. */
function synthetic(tools: Tool[]): Finding[] {
  return tools.flatMap((tool, index) => {
    const inputs = tool.nodes.filter(
      ({ side, propertyName }) => side === 'inputSchema' && propertyName !== undefined,
    );
    const paths = [
      ['name'],
      ...(tool.description ? [['description']] : []),
      ...inputs.flatMap(({ path, schema }) =>
        schema.description ? [path, [...path, 'description']] : [path],
      ),
    ];
    const finding = { rule: 'synthetic', code: '', severity: 'info', message: '', tool: tool.name } as const;
    return paths.map((path) => ({ ...finding, pointer: `/tools/${index}${toPointer(path)}` }));
  });
}

class Judge {
  private readonly files = new Map<string, string[]>();

  constructor(
    private readonly root: string,
    private readonly catalog: Catalog,
    private readonly tools: Tool[],
  ) {}

  lines(file: string): string[] {
    if (!this.files.has(file))
      this.files.set(file, readFileSync(join(this.root, file), 'utf8').split(/\r?\n/));
    return this.files.get(file)!;
  }

  verdict({ pointer = '', location, tool }: Finding): Verdict {
    if (!location || location.file.startsWith('.mcp-assay/')) return 'fallback';
    if (tool !== undefined && this.isInsideAnother(location, tool)) return 'another';
    const lines = this.lines(location.file);
    const text = letters(lines.slice(location.line - 1, location.end_line).join('\n'));
    const path = toPath(pointer);
    const value = valueAt(this.catalog as Json, path);
    if (typeof value === 'string' && /^(description|instructions)$/.test(path.at(-1)!) && value.trim()) {
      const served = letters(value);
      const size = Math.min(20, served.length);
      return Array.from({ length: served.length - size + 1 }, (_, at) => served.slice(at, at + size)).some(
        (part) => text.includes(part),
      )
        ? 'right'
        : 'doubtful';
    }
    // The line must spell the value, its key, or the parameter or tool that it belongs to.
    const parameter = path.findLast((_, index) => /^(properties|\$defs)$/.test(path[index - 1] ?? ''));
    const inSchemaRoot = parameter === undefined && path.length > 2 && path[2] !== 'name';
    const signs = [
      parameter ?? String(valueAt(this.catalog as Json, [...path.slice(0, 2), 'name'])),
      ...(inSchemaRoot ? path.slice(2) : []),
    ];
    if (value !== undefined && path.at(-1) !== parameter && path.at(-1) !== 'name') {
      signs.push(
        path.at(-1)!,
        ...(value === null ? ['null', 'None'] : typeof value === 'object' ? [] : [String(value)]),
      );
    }
    return signs.map(letters).some((sign) => sign && text.includes(sign)) ? 'right' : 'doubtful';
  }

  /** Whether the nearest declaration above is another tool's, and the indentation shows that it is still open. */
  private isInsideAnother({ file, line }: Location, own: string): boolean {
    const lines = this.lines(file);
    const indentOf = (text: string): number => text.search(/\S/);
    let least = Infinity;
    for (let at = line - 1; at >= 0; at--) {
      const text = lines[at]!;
      if (!text.trim()) continue;
      least = Math.min(least, indentOf(text));
      const name = /(?:\bname["']?\s*[:=]\s*|tool\w*\(\s*|^\s*)["']([^"']+)["']\s*[,;]|\bdef (\w+)\(/i.exec(
        text,
      );
      const declared = this.tools.find((tool) => tool.name === (name?.[1] ?? name?.[2]));
      if (!declared || (/^\s*["']/.test(text) && !/tool\w*\($/i.test(lines[at - 1] ?? ''))) continue;
      const opensBlock = /\bdef |tool\w*\(/i.test(text);
      const closed = lines
        .slice(at + 1, line)
        .some(
          (later) =>
            later.trim() && indentOf(later) < indentOf(text) + Number(opensBlock) && /^\s*[\w@}]/.test(later),
        );
      return declared.name !== own && !closed && indentOf(text) > 0 && least >= indentOf(text);
    }
    return false;
  }
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { show: { type: 'string' } } });
if (positionals.length !== 1) throw new Error('Usage: score-placement.ts CORPUS_FOLDER [--show SERVER]');
const corpus = resolve(positionals[0]!);
const rows: Record<string, Record<string, string | number>> = {};
const tally = (): Record<Verdict, number> => ({ right: 0, doubtful: 0, fallback: 0, another: 0 });
const totals = { lint: tally(), synthetic: tally() };
const summary = ({ right, doubtful, fallback, another }: Record<Verdict, number>): string =>
  `${right}/${right + doubtful + fallback + another} ?${doubtful} fb${fallback} other${another}`;

for (const name of readdirSync(corpus)) {
  const root = join(corpus, name);
  if (!existsSync(join(root, 'assay-catalog.json')) || (values.show && values.show !== name)) continue;
  const read = (file: string): unknown => JSON.parse(readFileSync(join(root, file), 'utf8'));
  const catalog = read('assay-catalog.json') as Catalog;
  const [command, ...args] = read('assay-command.json') as [string, ...string[]];
  const tools = catalog.tools.map((raw) => new Tool(raw));
  const judge = new Judge(root, catalog, tools);
  const launch = { transport: 'stdio', command, args, cwd: root, env: {} } as const;
  const placer = new Placer(root, { launch, secrets: [], unconfirmed: false });
  // A finding on the catalog as a whole has no line.
  const lint = lintCatalog(catalog).filter(({ pointer }) => /^\/(\w+\/\d|instructions)/.test(pointer ?? ''));
  rows[name] = { tools: tools.length };
  for (const [kind, findings] of [
    ['lint', lint],
    ['synthetic', synthetic(tools)],
  ] as const) {
    const counts = tally();
    for (const finding of await placer.place(findings, catalog)) {
      const verdict = judge.verdict(finding);
      counts[verdict]++;
      totals[kind][verdict]++;
      if (!values.show) continue;
      const { file, line } = finding.location!;
      const code =
        verdict === 'fallback' ? '' : `${file}:${line} ${judge.lines(file)[line - 1]!.trim().slice(0, 90)}`;
      console.log(verdict, finding.rule, finding.tool, finding.pointer, code);
    }
    rows[name][kind] = summary(counts);
  }
}
console.table({ ...rows, total: { lint: summary(totals.lint), synthetic: summary(totals.synthetic) } });
