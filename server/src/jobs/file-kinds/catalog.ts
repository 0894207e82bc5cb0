import { member } from '../../formats/json.ts';
import { CATALOG_FILES } from '../../formats/names.ts';
import { count } from '../../formats/words.ts';
import { CatalogLinter } from '../../lint/engine.ts';
import { textTokens, toolTokens } from '../../lint/tokens.ts';
import { CatalogText, looksLikeCatalog } from '../../locate/json/catalog-text.ts';
import { CatalogPlacer } from '../../locate/json/place.ts';
import { childNode, spanOf } from '../../locate/jsonc.ts';
import { unreadable, type FileKind, type Hover } from './kind.ts';

export const catalogKind: FileKind = {
  names: CATALOG_FILES,
  sharedNames: ['manifest.json'],
  recognises: looksLikeCatalog,
  open({ config }) {
    const linters = {
      full: new CatalogLinter({ config }),
      summaries: new CatalogLinter({ config, summariesOnly: true }),
    };
    let last: CatalogText | undefined;
    return (lines, unchanged) => {
      const text = (last = new CatalogText(lines, last, unchanged));
      const placer = new CatalogPlacer(text);
      const all = linters[text.summariesOnly ? 'summaries' : 'full'].lint(text.catalog);
      const settled = text.faults.length > 0 ? all.filter((finding) => placer.isSettled(finding)) : all;
      return {
        findings: text.faults
          .map((fault) => unreadable(lines, fault))
          .concat(settled.map((finding) => placer.withLocation(finding))),
        tools: text.catalog.tools,
        withEdits: (finding) => placer.withEdits(finding),
        hover: (offset) => tokenCost(text, offset),
      };
    };
  },
};

/** Shown on a tool's name and on its own keys; anywhere inside it would get in the way of reading. */
function tokenCost({ entries }: CatalogText, offset: number): Hover | undefined {
  const entry = entries.find(({ start, end }) => start <= offset && offset < end);
  const tree = entry?.tool.tree;
  if (!entry || tree?.type !== 'object') return undefined;
  const span = [childNode(tree, 'name'), ...tree.children!.map((property) => property.children?.[0])]
    .flatMap((node) => (node ? spanOf(node) : []))
    .map(({ start, end }) => ({ start: entry.start + start, end: entry.start + end }))
    .find(({ start, end }) => start <= offset && offset < end);
  if (!span) return undefined;
  const { value } = entry.tool;
  const description = member(value, 'description');
  const inDescription = typeof description === 'string' ? textTokens(description) : 0;
  const markdown = `This tool adds about **${count(toolTokens(value), 'token')}** to every request, of which its description takes ${inDescription}.`;
  return { span, markdown };
}
