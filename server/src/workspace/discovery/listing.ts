import type { Location } from '../../formats/finding.ts';

/** A server as it may be shown: none of these strings holds a credential. */
export interface ListedServer {
  /** What to pass as `ServerChoice.server`. */
  id: string;
  name: string;
  /** Where it is declared or, for a proposal, the project file that it comes from. */
  location: Location;
  /** Its command line or URL. */
  summary: string;
  /** The workspace's own, as against one that the author only uses. */
  own: boolean;
  sandboxed: boolean;
  /** Why it cannot be started, if that is known from its declaration. */
  problem?: string;
}

export interface FileProblem {
  /** Relative to the workspace's root. */
  file: string;
  /** Names the file, the place and the cause. */
  message: string;
}

export interface Discovery {
  /** Declared servers, the workspace's own first. One that several files declare is here once. */
  servers: ListedServer[];
  /** Commands worked out from project files, when no declared server is the workspace's own. */
  proposals: ListedServer[];
  problems: FileProblem[];
}

/** Every file that discovery starts from, relative to the root, for those who watch them. */
export const DISCOVERY_FILES = [
  'mcp-assay.json',
  '.vscode/mcp.json',
  '.mcp.json',
  '.cursor/mcp.json',
  '.gemini/settings.json',
  'package.json',
  'pyproject.toml',
  'go.mod',
];
