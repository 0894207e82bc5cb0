// Follows names, imports and calls to what they stand for, without running anything.
import {
  lastName,
  type Call,
  type Entry,
  type Import,
  type Member,
  type Module,
  type Name,
  type Node,
} from './model.ts';
import { submodule, type Project } from './project.ts';

/** One of the nodes that together make a value. */
export interface Part {
  node: Node;
  /** How many arrays, maps or unions lie between the value and this node. */
  level: number;
}

const MAX_DEPTH = 40;
const MAX_PARTS = 400;
/** Calls whose arguments are subschemas, not more of the same schema. */
const CONTAINER =
  /^(array|record|tuple|union|discriminatedUnion|or|set|map|list|dict|sequence|mapping|items|catchall)$/i;
/** Calls whose arguments are a keyword's value or code. */
const SETTING =
  /^(describe|description|default\w*|prefault|catch|enum|nativeEnum|literal|pick|omit|partial|required|refine|superRefine|check|transform|regex|min|max|length|gte?|lte?|int|url|email|uuid|nonempty|positive|properties)$/i;

/** An option of mcp-go, such as `WithString`: it makes a member, and is not more of its parent. */
export function isOption(call: Call): boolean {
  return call.module.language === 'go' && /^With[A-Z]/.test(lastName(call.callee));
}

export class Values {
  private depth = 0;
  private readonly resolved = new Map<Node, Node>();

  constructor(private readonly project: Project) {}

  /** What a name, import or member stands for; the last step that was understood, otherwise. */
  resolve(node: Node): Node {
    if (node.kind !== 'name' && node.kind !== 'member' && node.kind !== 'import') return node;
    const known = this.resolved.get(node);
    if (known || this.depth > MAX_DEPTH) return known ?? node;
    // A definition that leads back to itself ends here.
    this.resolved.set(node, node);
    this.depth++;
    const next = this.follow(node);
    const result = next ? this.resolve(next) : node;
    this.depth--;
    this.resolved.set(node, result);
    return result;
  }

  keyOf(entry: Entry): string | undefined {
    if (entry.name !== undefined) return entry.name;
    const key = this.resolve(entry.key);
    return key.kind === 'text' ? key.value : undefined;
  }

  /** Everything that goes into these nodes' value, what overrides first. */
  parts(roots: readonly (Node | undefined)[]): Part[] {
    const parts: Part[] = [];
    const seen = new Set<Node>();
    const visit = (reference: Node | undefined, level: number): void => {
      const node = reference && this.resolve(reference);
      if (!node || seen.has(node) || seen.size > MAX_PARTS) return;
      seen.add(node);
      parts.push({ node, level });
      if (node.kind === 'call') {
        const name = lastName(node.callee);
        const argsLevel = CONTAINER.test(name) ? level + 1 : level;
        if (!SETTING.test(name) && !isOption(node)) {
          for (const arg of node.args) {
            if (name === 'lazy' && arg.kind === 'function') visit(arg.returns[0], level);
            else visit(arg, argsLevel);
          }
        }
        // A chained call, as zod has, is a library's: looking each one up would cost the chain's length again.
        const isChained = node.callee.kind === 'member' && node.callee.object.kind === 'call';
        const callee = isChained ? (node.callee as Member).object : this.resolve(node.callee);
        if (callee.kind === 'function') for (const result of callee.returns) visit(result, level);
        else visit(callee, name === 'array' && node.args.length === 0 ? level + 1 : level);
      } else {
        for (const inner of sameValue(node)) visit(inner, level);
      }
    };
    for (const root of roots) visit(root, 0);
    return parts;
  }

  private follow(node: Node): Node | undefined {
    if (node.kind === 'name') return this.binding(node);
    if (node.kind === 'import') return node.name === undefined ? undefined : this.exported(node, node.name);
    if (node.kind !== 'member') return undefined;
    const { object, name, module } = node;
    if (object.kind === 'name' && object.name === 'exports') return this.topLevel(module, name);
    for (const { node: part } of this.parts([object])) {
      const found =
        part.kind === 'record'
          ? part.entries.findLast((entry) => entry.name === name)?.value
          : part.kind === 'call'
            ? part.entries.find((entry) => entry.name === name)?.value
            : part.kind === 'import'
              ? this.exported(part, name)
              : part.kind === 'function' && name === '__doc__'
                ? part.doc
                : undefined;
      if (found) return found;
    }
    if (module.language === 'go') return this.inFiles({ module, from: '.' }, `.${name}`);
    // An enum member's `.value`.
    return name === 'value' && this.resolve(object).kind === 'text' ? object : undefined;
  }

  private binding({ name, scope, module, start }: Name): Node | undefined {
    for (let at: Name['scope'] | undefined = scope; at; at = at.parent) {
      const values = at.bindings.get(name);
      if (values) return values.findLast(({ end }) => end <= start) ?? values.at(-1);
    }
    return module.language === 'go' ? this.inFiles({ module, from: '.' }, name) : this.topLevel(module, name);
  }

  private topLevel(module: Module, name: string, seen = new Set<Module>()): Node | undefined {
    if (seen.has(module)) return undefined;
    seen.add(module);
    let found = module.scope.bindings.get(name)?.at(-1);
    for (const link of module.starImports) found ??= this.inFiles(link, name, seen);
    return found;
  }

  private exported(link: Import, name: string): Node | undefined {
    const found = this.inFiles(link, name);
    if (found && found !== link) return found;
    if (link.module.language === 'python') {
      const inner: Import = { ...link, from: submodule(link.from, name), name: undefined };
      return this.filesOf(inner).length > 0 ? inner : undefined;
    }
    if (this.filesOf(link).length === 0 || link.module.language === 'go') return undefined;
    // CommonJS: the default export is the module, and the module's names are those of `module.exports`.
    if (name === 'default') return { ...link, name: undefined };
    const whole = this.inFiles(link, 'default');
    return whole && { ...link, kind: 'member', object: whole, name };
  }

  private filesOf({ module, from }: Pick<Import, 'module' | 'from'>): string[] {
    return this.project.filesOf(module.source.file, from);
  }

  private inFiles(link: Pick<Import, 'module' | 'from'>, name: string, seen?: Set<Module>): Node | undefined {
    // Only a file that spells the name, or passes on all of another's, is worth parsing.
    const sign = name === 'default' ? 'export' : name.replace(/^\./, ') ');
    for (const file of this.filesOf(link)) {
      const { text } = this.project.source(file)!;
      if (!text.includes(sign) && !/(?:export|import) \*|__exportStar/.test(text)) continue;
      const module = this.project.module(file);
      const found = module && this.topLevel(module, name, seen);
      if (found) return found;
    }
    return undefined;
  }
}

/** The nodes inside one that describe the same value as it does. */
function sameValue(node: Node): readonly Node[] {
  switch (node.kind) {
    case 'member':
      return [node.object];
    case 'record':
      return node.bases.toReversed();
    case 'list':
      return node.items;
    case 'either':
      return node.options;
    default:
      return [];
  }
}
