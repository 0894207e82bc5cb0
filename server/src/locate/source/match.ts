// Finds the declaration of each tool, prompt and resource, with the served catalog as the evidence.
import type { Catalog } from '../../formats/catalog.ts';
import { member, type Json } from '../../formats/json.ts';
import { declarationsIn, type Declaration, type ItemKind } from './declaration.ts';
import { plainKey } from './fields.ts';
import { lastName, type SourceFile } from './model.ts';
import { distance, type Project } from './project.ts';
import { Spot } from './spot.ts';
import { Values } from './values.ts';
import {
  agreement,
  align,
  hasText,
  knownLength,
  plainText,
  squeeze,
  wordingOf,
  type Wording,
} from './wording.ts';

/** What is known of how the server was started. */
export interface Origin {
  /** The source file that it starts from. */
  entry?: string;
  /** It may come from elsewhere, so only source that says just what was served counts. */
  isDoubtful?: boolean;
  /** The file that declared each item at the last check, by pointer. Set once the source may have moved on. */
  homes?: Record<string, string>;
  /** Items that the file at hand has no part in, and that are passed over. */
  unaffected?: Set<string>;
}

interface Item {
  pointer: string;
  kind: ItemKind;
  served: Json;
  /** A resource also goes by its URI. */
  names: string[];
  description?: string;
}

interface Reading {
  declaration: Declaration;
  name: Wording;
}

interface Match {
  spot: Spot;
  score: number;
  agrees: boolean;
}

const ITEM_LISTS = {
  tools: 'tool',
  prompts: 'prompt',
  resources: 'resource',
  resourceTemplates: 'resource',
} as const;
/** Text that marks a file as declaring tools, whatever their names. */
export const DECLARES =
  /\b(?:register|add|define|create|new)_?(?:tool|prompt|resource)|[.@](?:tool|prompt|resource)\b|\bTool[({]|input_?schema/i;
const MAY_DECLARE = /tool|prompt|resource|descri|"""/i;
const POSSIBLE_NAMES = /["'`]([^"'`\n]{1,200})(?=["'`])|\bdef (\w+)|^[ \t]*(\w+): (?:\{|[\w.]+\()/gm;
/** Characters parsed in search of tools that the likeliest files do not declare. */
const SEARCH_BUDGET = { source: 600_000, generated: 100_000 };

const namesInFile = new WeakMap<SourceFile, Set<string>>();

function possibleNames(source: SourceFile): Set<string> {
  let names = namesInFile.get(source);
  if (!names) {
    const matches = MAY_DECLARE.test(source.text) ? source.text.matchAll(POSSIBLE_NAMES) : [];
    names = new Set(Array.from(matches, ([, quoted, defined, key]) => (quoted ?? defined ?? key)!));
    namesInFile.set(source, names);
  }
  return names;
}

/** Does what matching will ask of a file whatever the catalog: parses it and what its declarations name. */
export function readAhead(project: Project, source: SourceFile): void {
  possibleNames(source);
  const module = project.module(source.file);
  const values = new Values(project);
  for (const declaration of module ? declarationsIn(module, values) : []) {
    if (declaration.kind) Spot.ofItem(declaration, null, values).child('description');
  }
}

function spelling(items: Item[], files: SourceFile[]): SourceFile[] {
  const wanted = new Set(items.flatMap(({ names }) => names));
  return files.filter((source) => [...possibleNames(source)].some((name) => wanted.has(name)));
}

export function filesSpellingNames(catalog: Catalog, files: SourceFile[]): SourceFile[] {
  return spelling(
    itemsOf(catalog),
    files.filter(({ generated }) => !generated),
  );
}

function itemsOf(catalog: Catalog): Item[] {
  return Object.entries(ITEM_LISTS).flatMap(([list, kind]) =>
    (catalog[list as keyof typeof ITEM_LISTS] ?? []).map((served, index): Item => {
      const names = ['name', 'uri', 'uriTemplate']
        .map((key) => member(served, key))
        .filter((name) => typeof name === 'string');
      const description = member(served, 'description');
      const isDescribed = typeof description === 'string' && description.trim() !== '';
      return {
        pointer: `/${list}/${index}`,
        kind,
        served,
        names,
        description: isDescribed ? description : undefined,
      };
    }),
  );
}

/** The spots of the items that have a certain one, by pointer. */
export function matchItems(
  catalog: Catalog,
  project: Project,
  values: Values,
  origin: Origin,
): Map<string, Spot> {
  return new Matcher(itemsOf(catalog), project, values, origin).run();
}

class Matcher {
  private readonly spots = new Map<string, Spot>();
  private readonly servedNames: Set<string>;
  private byName = new Map<string, Reading[]>();
  /** Declarations whose names are computed, or are not in the catalog. */
  private strays: (Reading & { description: Wording })[] = [];
  private reachable?: Set<string>;

  constructor(
    private readonly items: Item[],
    private readonly project: Project,
    private readonly values: Values,
    private readonly origin: Origin,
  ) {
    this.servedNames = new Set(items.flatMap(({ names }) => names));
  }

  run(): Map<string, Spot> {
    const { files } = this.project;
    const homes =
      this.origin.homes && new Set(this.open.flatMap(({ pointer }) => this.origin.homes![pointer] ?? []));
    this.search(
      files.filter(({ generated }) => !generated),
      homes,
    );
    if (!homes) this.search(files.filter(({ generated }) => generated));
    return this.spots;
  }

  private get open(): Item[] {
    return this.items.filter(
      ({ pointer }) => !this.spots.has(pointer) && !this.origin.unaffected?.has(pointer),
    );
  }

  private search(files: SourceFile[], homes?: Set<string>): void {
    if (this.open.length === 0) return;
    [this.byName, this.strays] = [new Map(), []];
    const spelt = homes ? files.filter(({ file }) => homes.has(file)) : spelling(this.open, files);
    const first = new Set(spelt.filter(({ text }) => homes ?? DECLARES.test(text)));
    for (const source of first) this.index(source);
    for (const item of this.open) this.settle(item, this.named(item), true);
    if (this.open.length === 0) return;

    // After a check, a declaration may have been moved; one that was never found is not looked for again.
    const lost = this.open.filter(({ pointer }) => !homes || this.origin.homes![pointer]);
    const declaring = homes ? [] : files.filter(({ text }) => DECLARES.test(text));
    let room = SEARCH_BUDGET[files[0]?.generated ? 'generated' : 'source'];
    for (const source of new Set([...spelling(lost, files), ...declaring])) {
      if (first.has(source) || source.text.length > room) continue;
      room -= source.text.length;
      this.index(source);
    }
    for (const item of this.open) this.settle(item, this.named(item));
    for (const item of this.open) this.settle(item, this.unnamed(item));
  }

  private index({ file }: SourceFile): void {
    const module = this.project.module(file);
    for (const declaration of module ? declarationsIn(module, this.values) : []) {
      const { bareName } = declaration;
      const reading = {
        declaration,
        name: bareName ? [{ value: bareName }] : wordingOf(declaration.name, this.values),
      };
      const name = plainText(reading.name);
      if (name !== undefined && this.servedNames.has(name)) {
        this.byName.set(name, [...(this.byName.get(name) ?? []), reading]);
        continue;
      }
      const spot = Spot.ofItem(declaration, null, this.values);
      if (declaration.kind || this.looksDeclared(spot))
        this.strays.push({ ...reading, description: spot.child('description')?.wording ?? [] });
    }
  }

  private looksDeclared({ parts }: Spot): boolean {
    const keys = parts
      .flatMap(({ node }) => ('entries' in node ? node.entries : []))
      .map(({ name }) => plainKey(name ?? ''));
    const has = (pattern: RegExp): boolean => keys.some((key) => pattern.test(key));
    return (
      has(/^inputschema$/) || (has(/^description$/) && has(/schema|^param|^arg|^handler$|^execute$|^uri/))
    );
  }

  private named(item: Item): Match[] {
    return item.names
      .flatMap((name) => this.byName.get(name) ?? [])
      .flatMap(({ declaration }) => {
        const evidence = this.weigh(item, declaration);
        if (!evidence) return [];
        const { spot, agrees, contradicts, coverage, isDeclared } = evidence;
        if (agrees) return [evidence];
        const { file } = declaration.site.module.source;
        const hasParameters =
          Object.keys(member(member(item.served, 'inputSchema'), 'properties') ?? {}).length > 0;
        const fits = hasParameters
          ? coverage >= 0.5
          : declaration.args.length > 0 ||
            declaration.site.kind !== 'call' ||
            !!declaration.func ||
            /^new/i.test(lastName(declaration.site.callee)) ||
            this.looksDeclared(spot);
        if (this.origin.homes?.[item.pointer] === file) return isDeclared || coverage > 0 ? [evidence] : [];
        if (!isDeclared || this.origin.homes) return [];
        if (this.origin.isDoubtful) return fits && !contradicts && !item.description ? [evidence] : [];
        // Source that says something else is either newer than its build, or another server's.
        if (contradicts) return (this.isReachable(file) ?? fits) ? [evidence] : [];
        return fits || (this.looksDeclared(spot) && (this.isReachable(file) ?? true)) ? [evidence] : [];
      });
  }

  /** A name that is computed, that a framework has prefixed, or that has been changed since the check. */
  private unnamed(item: Item): Match[] {
    const [servedName = ''] = item.names;
    return this.strays.flatMap(({ declaration, name, description }) => {
      const isHome = this.origin.homes?.[item.pointer] === declaration.site.module.source.file;
      const fitsName = !!align(name, servedName);
      const isLikeName = fitsName && knownLength(name) >= 3;
      if (!isLikeName && !((fitsName || isHome) && hasText(description))) return [];
      const evidence = this.weigh(item, declaration);
      if (!evidence) return [];
      const written = evidence.spot.child('description')?.wording ?? [];
      const isTelling = evidence.agrees && knownLength(written) * 2 >= squeeze(item.description!).length;
      if (isLikeName) {
        return evidence.agrees ||
          (evidence.coverage === 1 && (isHome || !item.description) && !this.origin.isDoubtful)
          ? [evidence]
          : [];
      }
      return isTelling ? [evidence] : [];
    });
  }

  private weigh(
    item: Item,
    declaration: Declaration,
  ): (Match & { contradicts: boolean; coverage: number; isDeclared: boolean }) | undefined {
    const spot = Spot.ofItem(declaration, item.served, this.values);
    const written = spot.child('description')?.wording ?? [];
    const agreed = item.description ? agreement(written, item.description) : 0;
    const isOtherKind = declaration.kind !== undefined && declaration.kind !== item.kind;
    // `registerResourceTool` may well declare a tool.
    if (
      isOtherKind &&
      (agreed < 2 ||
        this.items.some(({ kind, names }) => kind === declaration.kind && names[0] === item.names[0]))
    ) {
      return undefined;
    }
    const contradicts =
      hasText(written) && knownLength(written) > 0 && !align(written, item.description ?? '');
    const coverage = spot.child(item.kind === 'tool' ? 'inputSchema' : 'arguments')?.coverage ?? 0;
    const isDeclared = declaration.kind === item.kind || this.looksDeclared(spot);
    const score =
      agreed * 4 +
      coverage * 3 +
      (isDeclared ? 2 : 0) +
      (declaration.kind ? 0.5 : 0) +
      (written.length > 0 ? 1 : 0);
    return { spot, score, agrees: agreed > 0, contradicts, coverage, isDeclared };
  }

  /** Undefined if the entry is not known. */
  private isReachable(file: string): boolean | undefined {
    const { entry } = this.origin;
    if (entry === undefined) return undefined;
    return file === entry || (this.reachable ??= this.project.reachableFrom(entry)).has(file);
  }

  private settle(item: Item, matches: Match[], onlyIfAgreed = false): void {
    const fileOf = ({ spot }: Match): string => spot.declaration!.site.module.source.file;
    const keep = (rank: (match: Match) => number): void => {
      const ranks = matches.map(rank);
      const top = Math.max(...ranks);
      matches = matches.filter((_, index) => ranks[index] === top);
    };
    if (this.origin.homes) keep((match) => Number(fileOf(match) === this.origin.homes![item.pointer]));
    if (new Set(matches.map(fileOf)).size > 1) keep((match) => Number(this.isReachable(fileOf(match)) ?? 0));
    keep(({ score }) => score);
    keep((match) => -distance(this.origin.entry ?? '', fileOf(match)));
    const [best] = matches;
    if (!best || (onlyIfAgreed && !best.agrees && item.description && !this.origin.homes)) return;
    // Two readings of one declaration are no tie. Of two builds of one source, either will do to read.
    const nameOf = ({ spot }: Match): unknown =>
      spot.declaration!.func ?? this.values.resolve(spot.declaration!.name);
    const isTie = matches.some(
      (match) =>
        nameOf(match) !== nameOf(best) && match.spot.declaration!.site !== best.spot.declaration!.site,
    );
    if (!isTie || best.spot.declaration!.site.module.source.generated)
      this.spots.set(item.pointer, best.spot);
  }
}
