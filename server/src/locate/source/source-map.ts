import type { Catalog } from '../../formats/catalog.ts';
import { isObject, member, toPath, toPointer, valueAt, type Json } from '../../formats/json.ts';
import { fieldsNamed } from './fields.ts';
import { filesSpellingNames, matchItems, type Origin } from './match.ts';
import type { Project } from './project.ts';
import { Spot } from './spot.ts';
import { Values } from './values.ts';
import { agreement } from './wording.ts';

/** How far a pointer could be followed in the source. */
export interface Reach {
  /** From the item to the last value that the source has. */
  trail: Spot[];
  spot: Spot;
  /** The steps that remain. */
  rest: string[];
}

type Surveyed = [pointer: string, served: Json | undefined, spot: Spot | undefined];

/** The pointer of the tool, prompt or resource that a pointer leads into. */
export function itemOf(pointer: string): string {
  return pointer.split('/', 3).join('/');
}

/** Where each value of one catalog comes from, in one state of the source. */
export class SourceMap {
  private readonly referrers = new Map<Spot, Map<string, string[]>>();
  private surveyed?: Surveyed[];
  private instructionsSpot?: { spot?: Spot };

  constructor(
    readonly catalog: Catalog,
    readonly project: Project,
    private readonly origin: Origin,
    private readonly values: Values = new Values(project),
    readonly items: Map<string, Spot> = matchItems(catalog, project, values, origin),
  ) {}

  /** Loads the grammars of the files that spell one of the catalog's names first. */
  static async load(catalog: Catalog, project: Project, origin: Origin): Promise<SourceMap> {
    await project.prepare(filesSpellingNames(catalog, project.files).map(({ file }) => file));
    return new SourceMap(catalog, project, origin);
  }

  /** The same declarations, for a catalog in which some values have changed. */
  showing(catalog: Catalog): SourceMap {
    if (catalog === this.catalog) return this;
    const items = [...this.items].map(([pointer, spot]): [string, Spot] => {
      const served = valueAt(catalog as Json, toPath(pointer))!;
      return [pointer, served === spot.served ? spot : Spot.ofItem(spot.declaration!, served, this.values)];
    });
    return new SourceMap(catalog, this.project, this.origin, this.values, new Map(items));
  }

  /** Whether any of the catalog is in source that the author edits. */
  get isInSource(): boolean {
    return [...this.items.values()].some(({ found }) => !found.label.module.source.generated);
  }

  reach(pointer: string): Reach | undefined {
    const path = toPath(pointer);
    const root = path[0] === 'instructions' ? this.instructions : this.items.get(itemOf(pointer));
    return root && this.follow([root], path.slice(2));
  }

  /** Visits every value of the catalog's items, with its spot if it has one. */
  survey(visit: (...value: Surveyed) => void): void {
    this.surveyed ??= this.walkAll();
    for (const value of this.surveyed) visit(...value);
  }

  private walkAll(): Surveyed[] {
    const all: Surveyed[] = [];
    const walk = (pointer: string, served: Json | undefined, trail: Spot[] | undefined): void => {
      all.push([pointer, served, trail?.at(-1)]);
      if (typeof served !== 'object' || served === null) return;
      for (const key of Object.keys(served)) {
        const [at, child] = [pointer + toPointer([key]), member(served, key)];
        const next = trail?.at(-1)!.child(key);
        if (next || !trail || !/^(\$defs|definitions)$/.test(key) || !isObject(child)) {
          walk(at, child, next && [...trail!, next]);
          continue;
        }
        for (const name of Object.keys(child)) {
          const reached = this.follow(trail, [key, name]);
          walk(at + toPointer([name]), child[name], reached.rest.length === 0 ? reached.trail : undefined);
        }
      }
    };
    for (const [list, served] of Object.entries(this.catalog)) {
      if (list === 'instructions')
        walk('/instructions', served as Json, this.instructions && [this.instructions]);
      if (!Array.isArray(served)) continue;
      served.forEach((item, index) => {
        const spot = this.items.get(`/${list}/${index}`);
        if (!this.origin.unaffected?.has(`/${list}/${index}`))
          walk(`/${list}/${index}`, item, spot && [spot]);
      });
    }
    return all;
  }

  private follow(start: Spot[], steps: string[], seen = new Set<string>()): Reach {
    const trail = [...start];
    let rest = steps;
    while (rest.length > 0) {
      const spot = trail.at(-1)!;
      const child = spot.child(rest[0]!);
      const next = child ?? this.definition(trail, rest, seen);
      if (!next) break;
      trail.push(next);
      rest = rest.slice(child ? 1 : 2);
    }
    return { trail, spot: trail.at(-1)!, rest };
  }

  /** A generated `$defs` entry has no key in the source: it is the type of whatever refers to it. */
  private definition(trail: Spot[], [holder, name]: string[], seen: Set<string>): Spot | undefined {
    const schema = trail.at(-1)!;
    const ref = `#${toPointer([holder!, name ?? ''])}`;
    if (name === undefined || !/^(\$defs|definitions)$/.test(holder!) || seen.has(ref)) return undefined;
    if (!this.referrers.has(schema)) this.referrers.set(schema, referrersIn(schema.served));
    const path = this.referrers.get(schema)!.get(ref);
    const reached = path && this.follow(trail, path, seen.add(ref));
    if (reached?.rest.length !== 0) return undefined;
    return reached.spot.asDefinition(name, valueAt(schema.served, [holder!, name]));
  }

  private get instructions(): Spot | undefined {
    return (this.instructionsSpot ??= { spot: this.findInstructions() }).spot;
  }

  private findInstructions(): Spot | undefined {
    const served = this.catalog.instructions;
    const home = this.origin.homes?.['/instructions'];
    if (!served || (this.origin.homes && !home) || this.origin.unaffected?.has('/instructions'))
      return undefined;
    const files = this.project.files
      .filter(({ file, text }) => (home ? file === home : /instructions["']?\s*[:=(,}]/i.test(text)))
      .sort((a, b) => Number(a.generated) - Number(b.generated));
    for (const { file } of files) {
      const parts = (this.project.module(file)?.sites ?? []).map((node) => ({ node, level: 0 }));
      const spots = fieldsNamed(parts, 'instructions', this.values, () => true).map((field) =>
        Spot.ofField(field, served, this.values),
      );
      const spot = spots.find(({ wording }) => agreement(wording, served) > 0);
      if (spot || home) return spot ?? (spots.length === 1 ? spots[0] : undefined);
    }
    return undefined;
  }
}

/** For each `$ref`, the path of the shallowest subschema that has it, those outside the definitions first. */
function referrersIn(schema: Json | undefined): Map<string, string[]> {
  const found = new Map<string, string[]>();
  const queue: [Json | undefined, string[]][] = [[schema, []]];
  const definitions: typeof queue = [];
  for (const pending of [queue, definitions]) {
    for (const [value, path] of pending) {
      if (typeof value !== 'object' || value === null) continue;
      const ref = member(value, '$ref');
      const isOwn = ref === `#${toPointer(path.slice(0, 2))}`;
      if (typeof ref === 'string' && !found.has(ref) && !isOwn) found.set(ref, path);
      for (const key of Object.keys(value)) {
        const isDefinitions = path.length === 0 && /^(\$defs|definitions)$/.test(key);
        (isDefinitions ? definitions : pending).push([member(value, key), [...path, key]]);
      }
    }
  }
  return found;
}
