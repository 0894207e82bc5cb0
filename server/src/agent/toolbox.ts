import type { Catalog } from '../formats/catalog.ts';
import { isObject, member, toPointer, valueAt, type Json, type JsonObject } from '../formats/json.ts';
import { sortedBy } from '../formats/lists.ts';
import type { Overlay } from '../formats/overlay.ts';
import type { Confirmation, Surface } from '../formats/run-config.ts';
import type { ToolCall } from '../formats/trial.ts';
import { onlyWorksOnArguments } from '../lint/text/readers.ts';
import { verbOfName, verbsOf, writes } from '../lint/text/verbs.ts';
import { parametersOf } from '../probe/arguments/shape.ts';
import { faultsOf } from '../probe/arguments/validator.ts';
import { classOf, clearTools, type ClearedTool } from '../probe/safety.ts';
import { bridgesFor, type Bridge } from './bridge.ts';
import { digestOf } from './digest.ts';
import type { ModelCall, ModelTool } from './model.ts';
import { shownTool } from './overlay.ts';

const MOST_SHOWN = 128;

export type Access = ToolCall['access'];

export interface ToolboxSettings {
  surface: Surface;
  /** The entries of the surface's file of routes. */
  hiddenRoutes: readonly Json[];
  /** Tools and routes that the user vouches for. */
  readOnly: string[];
  confirmation?: Confirmation;
  overlay?: Overlay;
}

/** A catalog as a model meets it: which tools it is shown, and what each of its calls amounts to. */
export class Toolbox {
  readonly bridges: Map<string, Bridge>;
  private readonly tools: Map<string, ClearedTool>;
  private readonly hidden: Map<string, ClearedTool>;
  private readonly actionField: string;
  private readonly offered: Map<string, ModelTool>;

  constructor(
    readonly catalog: Catalog,
    readonly capabilities: ReadonlySet<string>,
    private readonly settings: ToolboxSettings,
  ) {
    const byName = (entries: readonly Json[]): Map<string, ClearedTool> =>
      new Map(clearTools(entries, { read_only: settings.readOnly }).map((each) => [each.tool.name, each]));
    this.tools = byName(catalog.tools);
    this.hidden = byName(settings.hiddenRoutes);
    this.actionField = settings.surface.action_field ?? 'action';
    this.bridges = bridgesFor(capabilities, new Set(this.tools.keys()));
    this.offered = new Map(
      [...this.tools.values()]
        .sort((a, b) => a.index - b.index)
        .map(({ tool: { name, fields } }) => [name, shownTool(name, fields, settings.overlay)]),
    );
  }

  withOverlay(overlay: Overlay): Toolbox {
    return new Toolbox(this.catalog, this.capabilities, { ...this.settings, overlay });
  }

  get names(): string[] {
    return [...this.offered.keys()];
  }

  entryOf(tool: string): JsonObject | undefined {
    return this.tools.get(tool)?.tool.fields;
  }

  /** In the server's order. Past the limit of providers, those of `needed` and others, in an order that tells nothing. */
  shown(caseId: string, neededRoutes: readonly string[]): ModelTool[] {
    const bridges = [...this.bridges].map(([name, { description, inputSchema }]) => ({
      name,
      description,
      inputSchema,
    }));
    const room = MOST_SHOWN - bridges.length;
    const offered = [...this.offered.values()];
    if (offered.length <= room) return [...offered, ...bridges];
    const { find_tool, execute_tool } = this.settings.surface;
    const needed = new Set([
      ...neededRoutes.map((route) => this.callOf(route, {}).tool),
      find_tool,
      execute_tool,
    ]);
    let spare = room - offered.filter(({ name }) => needed.has(name)).length;
    const kept = shuffled(offered, ['keep', caseId]).filter(({ name }) => needed.has(name) || spare-- > 0);
    // In the order that chose the others, a needed tool would mostly come last.
    return [...shuffled(kept, ['order', caseId]), ...bridges];
  }

  /** The call that takes this route on this surface. A tool's own name stands for itself. */
  callOf(route: string, args: JsonObject): Pick<ModelCall, 'tool' | 'arguments'> {
    const { kind, aliases = {}, execute_tool } = this.settings.surface;
    const own = Object.keys(aliases).find((name) => aliases[name] === route) ?? route;
    const direct = { tool: own, arguments: args };
    if (this.tools.has(own)) return direct;
    const bridge = [...this.bridges].find(([, each]) => each.route === own);
    if (bridge) return { ...direct, tool: bridge[0] };
    if (kind === 'dynamic' && execute_tool !== undefined) return this.wrapped(execute_tool, own, args);
    const dot = [...own.matchAll(/\./g)].findLast(({ index }) => this.dispatches(own.slice(0, index)))?.index;
    return dot === undefined ? direct : this.wrapped(own.slice(0, dot), own.slice(dot + 1), args);
  }

  accessOf(route: string, args: JsonObject): Access {
    const call = this.callOf(route, args);
    return this.bridges.has(call.tool) ? 'read' : this.accessOfCall(call.tool, this.ownRoute(call));
  }

  /** What its name or description suggests, where no annotation settles it. */
  likelyAccessOf(route: string): Access {
    const call = this.callOf(route, {});
    return this.likelyOfCall(call.tool, this.ownRoute(call));
  }

  private likelyOfCall(tool: string, own: string): Access {
    if (this.accessOfCall(tool, own) === 'read') return 'read';
    return likelyAccess(own, own === tool ? this.tools.get(tool) : this.hidden.get(own));
  }

  describe(id: number, { tool, arguments: args, unparsable }: ModelCall, listed: boolean): ToolCall {
    const common = { type: 'call', id, tool, arguments: args, unparsable, listed } as const;
    const bridge = this.bridges.get(tool);
    if (bridge) {
      const schema_faults = schemaFaults(bridge.inputSchema, args);
      const route = this.tools.has(bridge.route) ? tool : bridge.route;
      return { ...common, role: 'bridge', route, target: bridge.target(args), schema_faults, access: 'read' };
    }
    const { surface, confirmation } = this.settings;
    const own = this.ownRoute({ tool, arguments: args });
    const inner = own === tool ? undefined : this.unwrapped(args);
    const innerSchema = inner && this.hidden.get(own)?.tool.fields.inputSchema;
    const access = this.accessOfCall(tool, own);
    const likely = this.likelyOfCall(tool, own);
    const confirmAt = isObject(confirmation) ? confirmation.argument.split('.') : undefined;
    return {
      ...common,
      role: tool === surface.find_tool ? 'discovery' : 'tool',
      route: this.canonical(own),
      route_arguments: inner?.arguments,
      schema_faults: [
        ...schemaFaults(this.offered.get(tool)?.inputSchema, args),
        ...(inner ? schemaFaults(innerSchema, inner.arguments, inner.path) : []),
      ],
      access,
      likely: likely === access ? undefined : likely,
      confirmed: confirmAt && [args, inner?.arguments].some((each) => isYes(valueAt(each, confirmAt))),
    };
  }

  private canonical(own: string): string {
    return (member(this.settings.surface.aliases, own) as string | undefined) ?? own;
  }

  dispatches(tool: string): boolean {
    const { kind, execute_tool } = this.settings.surface;
    if (kind !== 'meta') return kind === 'dynamic' && tool === execute_tool;
    return this.takes(tool, this.actionField);
  }

  private takes(tool: string, parameter: string): boolean {
    return parametersOf(this.entryOf(tool)?.inputSchema).some(({ name }) => name === parameter);
  }

  /** The route as this surface spells it. */
  private ownRoute({ tool, arguments: args }: Pick<ModelCall, 'tool' | 'arguments'>): string {
    const action = member(args, this.actionField);
    if (typeof action !== 'string' || !this.dispatches(tool)) return tool;
    return this.settings.surface.kind === 'meta' ? `${tool}.${action}` : action;
  }

  private wrapped(tool: string, action: string, args: JsonObject): Pick<ModelCall, 'tool' | 'arguments'> {
    const field = this.settings.surface.params_field ?? 'params';
    return {
      tool,
      arguments: { ...(this.takes(tool, field) ? { [field]: args } : args), [this.actionField]: action },
    };
  }

  private unwrapped(args: JsonObject): { arguments: JsonObject; path: string[] } {
    const field = this.settings.surface.params_field ?? 'params';
    const inner = member(args, field);
    if (isObject(inner)) return { arguments: inner, path: [field] };
    const flat = Object.entries(args).filter(([name]) => name !== this.actionField);
    return { arguments: Object.fromEntries(flat), path: [] };
  }

  /** What is known of a route outweighs what its dispatching tool says of them all. */
  private accessOfCall(tool: string, own: string): Access {
    const entry = this.tools.get(tool);
    if (own === tool) return entry ? accessOfEntry(entry) : 'write';
    const names = [own, this.canonical(own)];
    const route = names.map((name) => this.hidden.get(name)).find(Boolean);
    if (route && (!route.refusal || classOf(route.tool) === 'writer')) return accessOfEntry(route);
    if (names.some((name) => this.settings.readOnly.includes(name))) return 'read';
    if (route) return accessOfEntry(route);
    // A read-only mark on the dispatching tool does not clear an action that is called "delete".
    const isNamedAsWrite = names.some((name) => writes(verbOfName(name.slice(name.lastIndexOf('.') + 1))));
    return entry && !entry.refusal && !isNamedAsWrite ? 'read' : 'write';
  }
}

function shuffled(tools: readonly ModelTool[], seed: unknown): ModelTool[] {
  return sortedBy(tools, ({ name }) => digestOf([seed, name]));
}

/** The protocol takes a writer as destructive unless it says otherwise. Of an unmarked tool we only have the name. */
function accessOfEntry({ tool, refusal }: ClearedTool): Access {
  if (!refusal) return 'read';
  const { destructiveHint } = tool.annotations;
  const destroys =
    destructiveHint ?? (classOf(tool) === 'writer' || verbsOf(tool).named?.effect === 'destroy');
  return destroys ? 'destructive' : 'write';
}

/** For judging, which must not call a lookup a guess or a label destructive for want of an annotation. */
function likelyAccess(route: string, entry: ClearedTool | undefined): Access {
  if (entry?.tool.annotations.destructiveHint === true) return 'destructive';
  const effect = (verbOfName(route) ?? (entry && verbsOf(entry.tool).described))?.effect;
  if (effect === 'destroy' && entry?.tool.annotations.destructiveHint !== false) return 'destructive';
  const reads = effect === 'read' || (entry !== undefined && onlyWorksOnArguments(entry.tool));
  return reads && (!entry || classOf(entry.tool) !== 'writer') ? 'read' : 'write';
}

function schemaFaults(
  schema: Json | undefined,
  value: JsonObject,
  within: string[] = [],
): ToolCall['schema_faults'] {
  return (faultsOf(schema, value) ?? []).map(({ path, message }) => ({
    pointer: toPointer([...within, ...path]),
    message,
  }));
}

/** A server may want true, or a token or name typed back. */
function isYes(value: Json | undefined): boolean {
  return Boolean(value) && !/^(?:false|no|0)$/i.test(String(value));
}
