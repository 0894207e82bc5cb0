import type { Catalog } from '../formats/catalog.ts';
import type { Config } from '../formats/config.ts';
import type { Finding } from '../formats/finding.ts';
import { isObject, toPointer, type Json, type Path } from '../formats/json.ts';
import { exceedsDepth, MAX_TOOLS, tooDeep, tooManyTools } from '../formats/limits.ts';
import { HOSTS } from '../formats/names.ts';
import { toFinding } from './finding.ts';
import { levelOf } from './policy.ts';
import type { LintSettings, Problem, Rule, ToolContext } from './rule.ts';
import { CATALOG_RULES } from './rules/index.ts';
import { Tool } from './tool.ts';

export interface LintOptions {
  config?: Config;
  /** The name that the server is declared under; else the catalog's own is used. */
  serverName?: string;
  summariesOnly?: boolean;
  rules?: readonly Rule[];
}

type Reported = [Rule, Problem];

interface LintedTool {
  tool: Tool;
  problems: Reported[];
  /** The problems as findings, for the position that the tool last had. */
  placed?: { index: number; findings: Finding[] };
}

/**
 * Lints successive versions of one catalog. A tool that is the same object as last time is not linted
 * again, and its findings are the same objects too. Levels and suppressions are `applyPolicy`'s job.
 */
export class CatalogLinter {
  private readonly rules: readonly Rule[];
  private linted = new WeakMap<object, LintedTool>();
  private readonly watchers = new Map<string, Rule[]>();
  private settingsKey = '';

  constructor(private readonly options: LintOptions = {}) {
    const { rules = CATALOG_RULES, config = {} } = options;
    this.rules = rules.filter((rule) => levelOf({ rule: rule.id, code: rule.code }, config) !== 'off');
  }

  lint(catalog: Catalog): Finding[] {
    if (catalog.tools.length > MAX_TOOLS) throw tooManyTools('The catalog');
    const settings = this.settingsFor(catalog);
    const entries = catalog.tools.map((raw, index) => this.entryFor(raw, index, settings));
    const findings = entries.flatMap(findingsAt);

    const tools = entries.map((entry) => entry.tool);
    const positions = new Map(tools.map((tool, index) => [tool, index]));
    for (const rule of this.rules) {
      const report = (problem: Problem, tool?: Tool): void => {
        findings.push(toFinding(rule, problem, tool ? `/tools/${positions.get(tool)}` : '', tool));
      };
      rule.checkCatalog?.({ ...settings, catalog, tools, report });
    }
    return inOrderOf(this.rules, findings);
  }

  private settingsFor({ protocol, server }: Catalog): LintSettings {
    const { config, serverName = server?.name, summariesOnly = false } = this.options;
    const key = `${protocol} ${serverName}`;
    if (key !== this.settingsKey) this.linted = new WeakMap();
    this.settingsKey = key;
    return { hosts: new Set(config?.hosts ?? HOSTS), protocol, serverName, summariesOnly };
  }

  private entryFor(raw: Json, index: number, settings: LintSettings): LintedTool {
    const known = isObject(raw) ? this.linted.get(raw) : undefined;
    if (known) return known;
    if (exceedsDepth(raw)) throw tooDeep(`The tool at /tools/${index}`);
    const tool = new Tool(raw);
    const entry: LintedTool = { tool, problems: this.problemsOf(tool, settings) };
    if (isObject(raw)) this.linted.set(raw, entry);
    return entry;
  }

  private problemsOf(tool: Tool, settings: LintSettings): Reported[] {
    const problems: Reported[] = [];
    let rule: Rule;
    const context: ToolContext = { ...settings, tool, report: (problem) => problems.push([rule, problem]) };
    for (rule of this.rules) {
      rule.checkTool?.(context);
      const { checkSchema } = rule;
      if (checkSchema) tool.nodes.forEach((node) => checkSchema(node, context));
    }
    // Iterators would be most of the cost here, until the code has been optimised.
    tool.nodes.forEach((node) => {
      for (const keyword in node.schema) {
        const watchers = this.watchersOf(keyword);
        for (let index = 0; index < watchers.length; index++) {
          rule = watchers[index]!;
          rule.checkKeyword?.(keyword, node, context);
        }
      }
    });
    return withoutConsequences(problems);
  }

  private watchersOf(keyword: string): Rule[] {
    let rules = this.watchers.get(keyword);
    if (!rules) this.watchers.set(keyword, (rules = this.rules.filter((rule) => rule.watches?.(keyword))));
    return rules;
  }
}

/** By rule, most important first, and within a rule as found. */
function inOrderOf(rules: readonly Rule[], findings: readonly Finding[]): Finding[] {
  const byRule = new Map(rules.map(({ id }): [string, Finding[]] => [id, []]));
  for (const finding of findings) byRule.get(finding.rule)?.push(finding);
  return ([] as Finding[]).concat(...byRule.values());
}

function withoutConsequences(problems: Reported[]): Reported[] {
  // By pointer, then by the rule that is explained there ("*" for all): the rule that explains it.
  const causes = new Map<string, Map<string, Rule>>();
  for (const [rule, { explains }] of problems) {
    if (!explains) continue;
    const pointer = toPointer(explains.path);
    const explained = causes.get(pointer) ?? new Map<string, Rule>();
    for (const id of explains.rules ?? ['*']) if (!explained.has(id)) explained.set(id, rule);
    causes.set(pointer, explained);
  }
  if (causes.size === 0) return problems;
  const isExplained = (path: Path, rule: Rule): boolean => {
    const explained = causes.get(toPointer(path));
    if ((explained?.get(rule.id) ?? explained?.get('*') ?? rule) !== rule) return true;
    return path.length > 0 && isExplained(path.slice(0, -1), rule);
  };
  return problems.filter(([rule, { path }]) => !isExplained(path, rule));
}

export function lintCatalog(catalog: Catalog, options?: LintOptions): Finding[] {
  return new CatalogLinter(options).lint(catalog);
}

function findingsAt(entry: LintedTool, index: number): Finding[] {
  if (entry.placed?.index !== index) {
    const base = `/tools/${index}`;
    const findings = entry.problems.map(([rule, problem]) => toFinding(rule, problem, base, entry.tool));
    entry.placed = { index, findings };
  }
  return entry.placed.findings;
}
