import type { Finding } from '../../formats/finding.ts';
import type { ToolUse } from '../../formats/import-report.ts';
import { member, type Json } from '../../formats/json.ts';
import { fold } from '../../formats/suggest.ts';
import { readLastCatalogs, type LastCatalog } from '../../workspace/last-catalog.ts';

type Named = Pick<ToolUse, 'name' | 'server' | 'builtin'>;

export interface Home {
  last: LastCatalog;
  index: number;
  tool: Json;
}

/** Finds imported tools in the catalogs that were last checked here. */
export class Catalogs {
  private constructor(
    private readonly checked: { last: LastCatalog; indexes: Map<Json | undefined, number> }[],
  ) {}

  static async open(root: string): Promise<Catalogs> {
    const indexesOf = ({ catalog }: LastCatalog): Map<Json | undefined, number> =>
      new Map(catalog.tools.map((tool, index) => [member(tool, 'name'), index]));
    return new Catalogs((await readLastCatalogs(root)).map((last) => ({ last, indexes: indexesOf(last) })));
  }

  /** Every declaration of that name, whosever it is. */
  toolsNamed(name: string): (Json | undefined)[] {
    return this.checked.flatMap(({ last, indexes }) => last.catalog.tools[indexes.get(name) ?? -1] ?? []);
  }

  /**
   * A host knows a server by whatever name its user gave it. So a catalog is that server's if it has its name, or
   * if no imported server has and it lists most of the tools that were called.
   */
  homeOf({ name, server, builtin }: Named, all: readonly Named[]): Home | undefined {
    const siblings = all.filter((each) => each.server === server && !each.builtin);
    const candidates = builtin ? [] : this.checked.filter(({ indexes }) => indexes.has(name));
    const found =
      candidates.find(({ last }) => server === undefined || isCalled(last, server)) ??
      candidates.find(
        ({ last, indexes }) =>
          !all.some((each) => each.name === name && each.server && isCalled(last, each.server)) &&
          siblings.filter((each) => indexes.has(each.name)).length * 2 > siblings.length,
      );
    const index = found?.indexes.get(name);
    return found && { last: found.last, index: index!, tool: found.last.catalog.tools[index!]! };
  }
}

function isCalled({ catalog, record }: LastCatalog, server: string): boolean {
  return [record?.serverName, catalog.server?.name].some(
    (name) => name !== undefined && fold(name) === fold(server),
  );
}

/** Gives each finding whose tool is declared in this workspace's source its place there. */
export async function placeFindings(
  root: string,
  findings: Finding[],
  homes: Map<Finding, Home>,
): Promise<Finding[]> {
  const placed = new Map<Finding, Finding>();
  for (const last of new Set([...homes.values()].map((home) => home.last))) {
    if (!last.record) continue;
    const [{ lastSourceMap }, { placeInSource }] = await Promise.all([
      import('../locate-tool.ts'),
      import('../../locate/source/place.ts'),
    ]);
    const own = findings.filter((finding) => homes.get(finding)?.last === last);
    const map = await lastSourceMap(root, last.catalog, last.record);
    placeInSource(map, own, []).forEach((finding, index) => placed.set(own[index]!, finding));
  }
  return findings.map((finding) => placed.get(finding) ?? finding);
}
