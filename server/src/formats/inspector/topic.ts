import type { Finding, Patch } from '../finding.ts';
import { member, toPath, toPointer, valueAt, type Json } from '../json.ts';
import { originOf } from '../origin.ts';

/** The editor's command that takes a `TopicInFile`. A language client lists it under `experimental.commands`. */
export const OPEN_PATCH = 'mcpAssay.openPatch';

/** The description that is being worked on. */
export interface Topic {
  /** Missing until `improve` has found the tool that most failures are blamed on. */
  tool?: string;
  /** From the tool's entry to the text. */
  pointer: string;
  /** Empty if there is no such text yet, and missing if no catalog was at hand. */
  before?: string;
  problems: string[];
  /** What a finding's patch would make of it. */
  offered?: string;
}

export interface TopicInFile {
  uri: string;
  /** The file is the catalog itself, so no server is needed. */
  isCatalog: boolean;
  topic: Topic;
}

/** A parameter can be called "description" too, so names are stepped over. */
function isSchemaKeyword(path: string[]): boolean {
  let at = 0;
  while (at < path.length - 1)
    at += /^(?:properties|patternProperties|\$defs|definitions)$/.test(path[at]!) ? 2 : 1;
  return at === path.length - 1;
}

/** The pointer from a tool's entry, if it leads to a description that a model is shown. */
function shownDescriptionAt(pointer: string): string | undefined {
  const [list, , ...path] = toPath(pointer);
  const isShown = path.length === 1 || (path[0] === 'inputSchema' && isSchemaKeyword(path));
  return list === 'tools' && path.at(-1) === 'description' && isShown ? toPointer(path) : undefined;
}

/** The new text, if the patch rewrites one description and leaves the author nothing to write. */
function rewriteOf({
  operations: [operation, other],
  cursor,
}: Patch): Pick<Topic, 'pointer' | 'offered'> | undefined {
  if (operation?.op !== 'set' || typeof operation.value !== 'string' || other || cursor !== undefined)
    return undefined;
  const pointer = shownDescriptionAt(operation.pointer);
  return pointer === undefined ? undefined : { pointer, offered: operation.value };
}

function faultyTextOf({ code, pointer = '', patches = [] }: Finding): Pick<Topic, 'pointer'> | undefined {
  // Triage blames a parameter as a whole.
  const blamed = originOf({ code }) === 'triage' && toPath(pointer).at(-2) === 'properties';
  const [found] = [
    pointer,
    ...(blamed ? [`${pointer}/description`] : []),
    ...patches.flatMap(({ cursor }) => cursor ?? []),
  ].flatMap((each) => shownDescriptionAt(each) ?? []);
  return found === undefined ? undefined : { pointer: found };
}

/** The description that a finding is about or, given one of its patches, the one that this rewrites. */
export function topicOf(finding: Finding, patch?: Patch, tools?: readonly Json[]): Topic | undefined {
  const { tool, message } = finding;
  const place = patch ? rewriteOf(patch) : faultyTextOf(finding);
  if (!place || tool === undefined) return undefined;
  return { tool, ...place, before: textAt(tools, tool, place.pointer), problems: [message] };
}

export function textAt(
  tools: readonly Json[] | undefined,
  tool: string,
  pointer: string,
): string | undefined {
  const entry = tools?.find((each) => member(each, 'name') === tool);
  if (entry === undefined) return undefined;
  const text = valueAt(entry, toPath(pointer));
  return typeof text === 'string' ? text : '';
}
