import { member, type Json } from '../../formats/json.ts';
import type { Surface } from '../../formats/run-config.ts';
import { listOf } from '../../formats/words.ts';
import { Parameter } from './parameter.ts';

export interface KnownCatalog {
  /** How a message names it: "tools.json", "the catalog of tracker". */
  label: string;
  tools: readonly Json[];
}

export interface KnownSurface {
  surface: Surface;
  /** The catalog that its `routes` names, if that could be read. */
  routes?: KnownCatalog;
}

/** What a case can name as its tool: a tool, or an action behind a dispatching tool. */
export class Route {
  private schema?: Parameter;
  private narrowed?: Parameter;

  constructor(
    readonly name: string,
    readonly catalog: KnownCatalog,
    /** Of the tool in that catalog. */
    readonly index: number,
    private readonly narrow: (whole: Parameter) => Parameter = (whole) => whole,
  ) {}

  get tool(): Json {
    return this.catalog.tools[this.index]!;
  }

  get whole(): Parameter {
    return (this.schema ??= new Parameter(member(this.tool, 'inputSchema')));
  }

  /** The arguments that a case gives for it. */
  get input(): Parameter {
    return (this.narrowed ??= this.narrow(this.whole));
  }
}

/** Every route of some catalogs, under any of some surfaces. */
export class Routes {
  readonly label: string;
  readonly names: readonly string[];
  /** Several where servers share a name. */
  readonly byName = new Map<string, Route[]>();
  private readonly byTool = new Map<Json, string[]>();
  /** Any name with one of these prefixes may be a route that no catalog shows. */
  private readonly hidden: string[] = [];
  private readonly aliases: [string, string][];
  /** The arguments that hold an action's own. */
  private readonly wrappers: string[];

  constructor(
    catalogs: readonly KnownCatalog[],
    surfaces: readonly KnownSurface[] = [],
    bridges?: KnownCatalog,
  ) {
    const all = [...catalogs, ...surfaces.flatMap(({ routes }) => routes ?? [])];
    this.label = listOf(
      all.map(({ label }) => label),
      3,
    ).replace(/ and (?!.* and )/, ' or ');
    this.wrappers = surfaces.flatMap(({ surface }) =>
      surface.kind === 'individual' ? [] : (surface.params_field ?? 'params'),
    );
    for (const catalog of bridges ? [...all, bridges] : all) {
      catalog.tools.forEach((tool, index) => {
        const name = member(tool, 'name');
        if (typeof name === 'string') this.add(name, new Route(name, catalog, index));
      });
    }
    const tools = [...this.byName.values()].flat();
    for (const surface of surfaces) for (const tool of tools) this.addActions(tool, surface);
    this.aliases = surfaces.flatMap(({ surface }) => Object.entries(surface.aliases ?? {}));
    for (const [own, alias] of this.aliases) for (const route of this.get(own)) this.add(alias, route);
    this.names = [...this.byName.keys()];
  }

  get(name: string): readonly Route[] {
    return this.byName.get(name) ?? [];
  }

  /** An effect finds an argument inside a dispatching tool's wrapper, or beside it. */
  inputsAround({ input, whole }: Route): Parameter[] {
    const wrapped = this.wrappers.flatMap((field) => whole.properties.get(field) ?? []);
    return [...new Set([input, whole, ...wrapped])];
  }

  /** Whether the server may have this route without listing it. */
  mayHide(name: string): boolean {
    return this.spellingsOf(name).some((own) => this.hidden.some((prefix) => own.startsWith(prefix)));
  }

  /** The name, and what each surface calls it. */
  spellingsOf(name: string): string[] {
    return [name, ...this.aliases.filter(([, alias]) => alias === name).map(([own]) => own)];
  }

  /** The name of a route's tool, and those of the actions that it dispatches. */
  relativesOf({ tool }: Route): readonly string[] {
    return this.byTool.get(tool) ?? [];
  }

  private add(name: string, route: Route): void {
    this.byName.set(name, [...this.get(name), route]);
    if (!this.byTool.has(route.tool)) this.byTool.set(route.tool, []);
    this.byTool.get(route.tool)!.push(name);
  }

  private addActions(tool: Route, { surface, routes }: KnownSurface): void {
    const { kind, action_field = 'action', params_field = 'params', execute_tool = tool.name } = surface;
    if (kind === 'individual' || (kind === 'dynamic' && execute_tool !== tool.name)) return;
    const field = tool.whole.properties.get(action_field);
    if (!field) return;
    const prefix = kind === 'meta' ? `${tool.name}.` : '';
    if (field.choices.length === 0 && !routes) this.hidden.push(prefix);
    for (const action of field.choices) {
      const narrow = (whole: Parameter): Parameter =>
        whole.where(action_field, action).properties.get(params_field) ??
        whole.properties.get(params_field) ??
        whole;
      const name = `${prefix}${String(action)}`;
      if (!this.byName.has(name)) this.add(name, new Route(name, tool.catalog, tool.index, narrow));
    }
  }
}
