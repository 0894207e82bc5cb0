import { basename, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../formats/finding.ts';
import { member, parsed, valueAt, type Json } from '../formats/json.ts';
import type { Launch } from '../formats/target.ts';
import { placeInCatalogText } from '../locate/json/place.ts';
import type { SourceMap } from '../locate/source/source-map.ts';
import { isInside, readText, workspacePath } from '../workspace/files.ts';

interface ServedFile {
  file: string;
  text: string;
  /** From a tool's pointer in the served catalog to its pointer in this file. */
  pointers: Map<string, string>;
}

const TOOL_POINTER = /^\/tools\/\d+/;
const MOST_FILES = 10;

/** JSON files in the workspace that the server reads its tools from. */
export class ServedFiles {
  private constructor(private readonly files: ServedFile[]) {}

  /** A file counts if the command or the code names it, and for the tools that it holds just as they were served. */
  static async find(
    root: string,
    launch: Launch,
    map: SourceMap,
    code: { entry?: string; jsonFiles: string[] },
  ): Promise<ServedFiles> {
    const open = new Map(
      map.catalog.tools
        .map((tool, index): [string, Json] => [`/tools/${index}`, tool])
        .filter(([pointer]) => map.items.get(pointer)?.found.label.module.source.generated ?? true),
    );
    if (open.size === 0) return new ServedFiles([]);
    const candidates = new Set([...namedByCommand(root, launch), ...namedByCode(map, code)]);
    const files: ServedFile[] = [];
    for (const file of [...candidates].slice(0, MOST_FILES)) {
      const text = await readText(resolve(root, file)).catch(() => '');
      const listed = new Map(toolsIn(text).map((tool, index) => [member(tool, 'name'), { tool, index }]));
      const pointers = new Map<string, string>();
      for (const [pointer, served] of open) {
        const entry = listed.get(member(served, 'name'));
        if (entry && holdsAll(entry.tool, served)) pointers.set(pointer, `/tools/${entry.index}`);
      }
      for (const pointer of pointers.keys()) open.delete(pointer);
      if (pointers.size > 0) files.push({ file, text, pointers });
    }
    return new ServedFiles(files);
  }

  place(findings: readonly Finding[]): readonly Finding[] {
    return this.files.reduce((all, { file, text, pointers }) => {
      const moved = (pointer: string): string =>
        pointer.replace(TOOL_POINTER, (tool) => pointers.get(tool) ?? tool);
      const isHere = (pointer = ''): boolean => pointers.has(TOOL_POINTER.exec(pointer)?.[0] ?? '');
      const own = all.filter(({ pointer, location }) => !location && isHere(pointer));
      const asInFile = own.map((finding) => ({
        ...finding,
        pointer: moved(finding.pointer!),
        patches: finding.patches?.map((patch) => ({
          ...patch,
          cursor: patch.cursor && moved(patch.cursor),
          operations: patch.operations.every(({ pointer }) => isHere(pointer))
            ? patch.operations.map((operation) => ({ ...operation, pointer: moved(operation.pointer) }))
            : [],
        })),
      }));
      const placed = new Map(
        placeInCatalogText(file, text, asInFile).map((finding, index) => [own[index], finding]),
      );
      return all.map((finding) => {
        const { location, patches } = placed.get(finding) ?? {};
        if (!location) return finding;
        return {
          ...finding,
          location,
          patches: finding.patches?.map((patch, index) => ({ ...patch, edits: patches?.[index]?.edits })),
        };
      });
    }, findings);
  }
}

function namedByCommand(root: string, launch: Launch): string[] {
  if (launch.transport !== 'stdio') return [];
  return [...launch.args.map((arg) => arg.replace(/^--?[\w-]+=/, '')), ...Object.values(launch.env)]
    .filter((word) => word.endsWith('.json'))
    .map((word) => resolve(launch.cwd, word))
    .filter((file) => isInside(root, file) && !file.includes('node_modules'))
    .map((file) => workspacePath(root, file));
}

/** A script that saves a snapshot names the file too, but writes it, or is no part of the server. */
function namedByCode(
  { project }: SourceMap,
  { entry, jsonFiles }: { entry?: string; jsonFiles: string[] },
): string[] {
  const readers = new Map<string, string[]>();
  for (const { file, text } of project.files) {
    for (const line of text.includes('.json') ? text.split('\n') : []) {
      const name = line.length < 500 ? /([^\\/"'`]+\.json)["'`]/.exec(line)?.[1] : undefined;
      if (name && !/write|dump|^\s*(\/\/|#|\*)/i.test(line))
        readers.set(name, [...(readers.get(name) ?? []), file]);
    }
  }
  const named = jsonFiles.filter((file) => readers.has(basename(file)) && basename(file) !== 'package.json');
  const reachable = named.length > 0 && entry ? project.reachableFrom(entry) : undefined;
  return named.filter((file) =>
    readers.get(basename(file))!.some((reader) => reachable?.has(reader) ?? true),
  );
}

function holdsAll(written: Json, served: Json): boolean {
  return ['description', 'inputSchema'].every((key) =>
    isDeepStrictEqual(member(written, key), member(served, key)),
  );
}

function toolsIn(text: string): Json[] {
  const value = parsed(text);
  const lists = [value, member(value, 'tools'), valueAt(value, ['result', 'tools'])];
  return lists.find((list) => Array.isArray(list)) ?? [];
}
