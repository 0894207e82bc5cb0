import type { Location } from './finding.ts';
import type { FORMATS } from './names.ts';

/** A string as source code builds it: known text, and expressions that only running it would tell. */
export type WrittenText = (string | { hole: string })[];

/** Kept beside a checked catalog, so that later changes to the source can be told from what was always so. */
export interface SourceRecord {
  format: typeof FORMATS.sources;
  /** The file or folder that the search for source starts from, relative to the workspace's root. */
  start: string;
  /** The name that the server is declared under, if it is. */
  serverName?: string;
  /** The file that declares each tool, prompt or resource, by its pointer. */
  homes: Record<string, string>;
  /** What the source said, by pointer, wherever that is not just what was served. */
  texts: Record<string, WrittenText>;
  /** The words of each subschema's code, apart from its descriptions, by pointer. */
  shapes: Record<string, string>;
}

/** A tool of a checked catalog, where the source names it now. */
export interface DeclaredTool {
  name: string;
  location: Location;
  /** An estimate, as of the last check. */
  tokens: number;
  /** The name that its server is declared under, if it is. */
  serverName?: string;
}
