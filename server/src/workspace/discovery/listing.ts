import type { Location } from '../../formats/finding.ts';
import { CONFIG_FILE } from '../../formats/names.ts';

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

/** Where hosts declare servers, in order of preference, with the way that each writes variables. */
export const HOST_FILES = [
  { file: '.vscode/mcp.json', syntax: 'editor' },
  { file: '.mcp.json', syntax: 'braces' },
  { file: '.cursor/mcp.json', syntax: 'editor' },
  { file: '.gemini/settings.json', syntax: 'shell' },
] as const;

/** The files that discovery starts from, relative to the root, for those who watch them. */
export const DISCOVERY_FILES = [
  CONFIG_FILE,
  ...HOST_FILES.map(({ file }) => file),
  'package.json',
  'pyproject.toml',
  'go.mod',
];
