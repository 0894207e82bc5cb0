import type { Json, Path } from '../formats/json.ts';
import type { HostId, Severity } from '../formats/names.ts';
import type { RuleInfo } from '../formats/rule.ts';
import type { Catalog } from '../formats/catalog.ts';
import type { SchemaNode } from './schema-walk.ts';
import type { Tool } from './tool.ts';

export type Change =
  | { op: 'set'; path: Path; value: Json }
  | { op: 'remove'; path: Path }
  | { op: 'rename'; path: Path; to: string };

export interface Fix {
  title: string;
  safety: 'safe' | 'review';
  changes: Change[];
  /** A string that the author must finish. */
  cursor?: Path;
}

/** Paths start at the tool, or at the catalog where a catalog check names no tool. */
export interface Problem {
  /** May name a member that is missing: the finding is then shown on the nearest parent. */
  path: Path;
  anchor?: 'key';
  message: string;
  remedy?: string;
  /** Only to lower the rule's own. */
  severity?: Severity;
  /** Tells unrelated faults of one rule apart; without it they are shown as one group. */
  cause?: string;
  fixes?: Fix[];
  /** What other rules find in this tool at or below `path` only follows from this fault, and is dropped. */
  explains?: { path: Path; rules?: readonly string[] };
}

export interface LintSettings {
  hosts: ReadonlySet<HostId>;
  /** Unknown for most files. */
  protocol?: string;
  /** Hosts put it in front of each tool's name. */
  serverName?: string;
  /** An MCPB manifest lists names and descriptions, and no schemas. */
  summariesOnly: boolean;
}

export interface ToolContext extends LintSettings {
  tool: Tool;
  report(problem: Problem): void;
}

interface CatalogContext extends LintSettings {
  catalog: Catalog;
  /** In the catalog's order. */
  tools: readonly Tool[];
  report(problem: Problem, tool?: Tool): void;
}

/** Examples are catalogs, or single tools. The tests lint them all. */
export interface Rule extends RuleInfo {
  examples: NonNullable<RuleInfo['examples']>;
  /** Sees one tool alone, so its result is kept until that tool changes. */
  checkTool?(context: ToolContext): void;
  /** Likewise, for each subschema of the tool's input and output schemas. */
  checkSchema?(node: SchemaNode, context: ToolContext): void;
  /** Likewise, for each keyword that `watches` picks. Most subschemas then cost the rule nothing. */
  checkKeyword?(keyword: string, node: SchemaNode, context: ToolContext): void;
  /** Asked once for each keyword. */
  watches?(keyword: string): boolean;
  /** Runs on every keystroke: keep the work on each tool in a `perTool` function. */
  checkCatalog?(context: CatalogContext): void;
}
