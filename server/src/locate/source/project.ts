import { posix } from 'node:path';
import { Lines } from '../lines.ts';
import { FRONT_ENDS } from './languages/index.ts';
import type { FrontEnd, Parse } from './languages/reader.ts';
import { languageOf, type Language, type Module, type SourceFile } from './model.ts';

/** Characters parsed in all. Past this, further files count as unreadable and their findings fall back. */
const PARSE_BUDGET = 4_000_000;

/** A file's path as imports name it: no extension, and a folder for its index file. */
function stemOf(file: string): string {
  if (file.endsWith('.go')) return posix.dirname(file);
  return file.replace(/\.([cm]?[jt]sx?|py)$/, '').replace(/(^|\/)(index|__init__)$/, '') || '.';
}

/** The steps from one file's folder up to the first that also holds the other. */
export function distance(from: string, to: string): number {
  const [here, there] = [from.split('/').slice(0, -1), to.split('/')];
  const fork = here.findIndex((folder, index) => folder !== there[index]);
  return fork < 0 ? 0 : here.length - fork;
}

/** A server's source files, each parsed when it is first needed. */
export class Project {
  private readonly sources = new Map<string, SourceFile>();
  private readonly byStem = new Map<string, string[]>();
  private readonly modules = new Map<string, Module>();
  private readonly parses = new Map<string, Parse>();
  private readonly frontEnds = new Map<Language, FrontEnd>();
  private readonly resolved = new Map<string, string[]>();
  private readonly importPaths = new WeakMap<SourceFile, string[]>();
  private parsed = 0;

  constructor(files: readonly SourceFile[]) {
    for (const source of files) this.update(source);
  }

  get files(): SourceFile[] {
    return [...this.sources.values()];
  }

  source(file: string): SourceFile | undefined {
    return this.sources.get(file);
  }

  /** Loads the grammars for these files. Those of other languages stay unread. */
  async prepare(files: readonly string[]): Promise<void> {
    for (const language of new Set(files.map(languageOf))) {
      if (language) this.frontEnds.set(language, (await FRONT_ENDS[language]()).frontEnd);
    }
  }

  update(source: SourceFile): void {
    const { file } = source;
    if (!this.sources.has(file)) {
      this.byStem.set(stemOf(file), [...(this.byStem.get(stemOf(file)) ?? []), file]);
      this.resolved.clear();
    }
    this.sources.set(file, source);
    this.modules.delete(file);
  }

  module(file: string): Module | undefined {
    const known = this.modules.get(file);
    if (known) return known;
    const [source, language, last] = [this.sources.get(file), languageOf(file)!, this.parses.get(file)];
    const frontEnd = this.frontEnds.get(language);
    if (!source || !frontEnd || (!last && this.parsed > PARSE_BUDGET)) return undefined;
    if (!last) this.parsed += source.text.length;
    const module: Module = {
      source,
      language,
      lines: new Lines(file, source.text),
      scope: { bindings: new Map() },
      sites: [],
      imports: [],
      starImports: [],
    };
    try {
      this.parses.set(file, frontEnd.reader(module).parse(frontEnd.parserFor(file), last));
    } catch (error) {
      // Code nested deeper than the stack: what was read up to there still holds.
      if (!(error instanceof RangeError)) throw error;
    }
    this.modules.set(file, module);
    return module;
  }

  /** The files that an import names: one, or all of a Go package. */
  filesOf(file: string, from: string): string[] {
    const language = languageOf(file)!;
    const key = `${file}\n${from}`;
    let files = this.resolved.get(key);
    if (!files) {
      files = this.findFiles(file, language, from).filter((found) => languageOf(found) === language);
      // Where `x.js` was built beside `x.ts`, the source comes first.
      files.sort((a, b) => Number(this.sources.get(a)!.generated) - Number(this.sources.get(b)!.generated));
      this.resolved.set(key, (files = language === 'go' ? files : files.slice(0, 1)));
    }
    return files;
  }

  private findFiles(importer: string, language: Language, from: string): string[] {
    const path =
      language === 'python'
        ? from.replace(/^\.+|\./g, (dots, at) => (at > 0 ? '/' : `./${'../'.repeat(dots.length - 1)}`))
        : from;
    if (path.startsWith('.')) {
      const target = posix.join(posix.dirname(importer), path).replace(/\/$/, '');
      return this.byStem.get(stemOf(target)) ?? [];
    }
    const stems = [...this.byStem.keys()];
    if (language === 'go') {
      const matches = stems.filter(
        (stem) => path.endsWith(`/${stem}`) || stem.endsWith(`/${path.split('/').slice(-2).join('/')}`),
      );
      const named =
        matches.length > 0 ? matches : stems.filter((stem) => posix.basename(stem) === posix.basename(path));
      const isLibrary = /modelcontextprotocol\/go-sdk|mark3labs\/mcp-go/.test(path) || !path.includes('/');
      return isLibrary ? [] : (this.byStem.get(named.sort((a, b) => b.length - a.length)[0] ?? '') ?? []);
    }
    // A Python package's own name, or a path alias such as `@/tools`: the nearest file that ends so.
    if (language === 'javascript' && !/^[@~#$]|^src\//.test(path)) return [];
    const tail = language === 'python' ? path : stemOf(path.replace(/^[@~#$]\/?/, ''));
    const endings = language === 'python' ? [tail] : [tail, `${posix.basename(tail)}/src`];
    const [nearest] = stems
      .filter((stem) => endings.some((ending) => `/${stem}`.endsWith(`/${ending}`)))
      .sort((a, b) => distance(importer, `${a}/`) - distance(importer, `${b}/`));
    return this.byStem.get(nearest ?? '') ?? [];
  }

  /** The files that `entry` imports, directly or not, and itself. */
  reachableFrom(entry: string): Set<string> {
    const reached = new Set([entry]);
    for (const file of reached) {
      const source = this.sources.get(file);
      if (!source) continue;
      if (!this.importPaths.has(source))
        this.importPaths.set(source, importPaths(source.text, languageOf(file)));
      for (const from of this.importPaths.get(source)!)
        for (const next of this.filesOf(file, from)) reached.add(next);
    }
    return reached;
  }
}

/** Read from the text, as this only ranks candidates and must not cost a parse of the whole server. */
function importPaths(text: string, language: Language | undefined): string[] {
  const captured = (pattern: RegExp): string[] => Array.from(text.matchAll(pattern), ([, path]) => path!);
  if (language === 'javascript') return captured(/\b(?:from|import|require)\s*\(?['"]([^'"\n]+)['"]/g);
  if (language === 'go') return ['.', ...captured(/^(?:import|\t) ?(?:[\w.]+ )?"([^"\n]+)"/gm)];
  const statements = text.matchAll(/^[ \t]*(?:from ([\w.]+) )?import (\([^)]*|.*)/gm);
  return [...statements].flatMap(([, from, list]) => {
    const names = list!.match(/[\w.]+/g) ?? [];
    return from ? [from, ...names.map((name) => submodule(from, name))] : names;
  });
}

/** In Python, `from a import b` may name the module `a.b`. */
export function submodule(from: string, name: string): string {
  return from.endsWith('.') ? from + name : `${from}.${name}`;
}
