import type { Location } from '../../formats/finding.ts';
import type { Json } from '../../formats/json.ts';
import { clip } from '../../formats/words.ts';
import type { Entry } from '../entry.ts';
import { hideCredentials } from '../secrets.ts';
import type { ListedServer } from './listing.ts';
import type { Syntax } from './variables.ts';

/** A server that could be the one under test. Its entry may hold credentials. */
export interface Candidate extends ListedServer {
  entry: Entry;
  /** Missing for a proposal, whose entry has no variables. */
  declaration?: {
    syntax: Syntax;
    inputs: Json[];
    /** In MCP Assay's own configuration. */
    isConfigured: boolean;
  };
}

export function summarize({ command = [], url }: Entry): string {
  const words = hideCredentials(url === undefined ? command : [url]);
  const quoted = words.map((word) => (/\s|^$/.test(word) ? `"${word}"` : word));
  return clip(quoted.join(' ').replace(/[\s\p{Cc}]+/gu, ' '), 200);
}

export function proposal(name: string, location: Location, entry: Entry): Candidate {
  const id = `${location.file}#${name}`;
  return { id, name, location, summary: summarize(entry), own: true, sandboxed: false, entry };
}

/** Of a project's several programs, those whose names say that they are its server. */
export function likeliest<T>(programs: T[], nameOf: (program: T) => string): T[] {
  const named = (pattern: RegExp): T[] => programs.filter((program) => pattern.test(nameOf(program)));
  return [named(/mcp/i), named(/serve/i)].find((some) => some.length > 0) ?? programs;
}
