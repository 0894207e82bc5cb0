import { suggestion } from '../../records/names.ts';
import type { RecordRule } from '../../records/record.ts';
import type { Routes } from '../../records/routes.ts';
import { shown } from '../../schema/wording.ts';

export const unknownTool: RecordRule = {
  id: 'unknown-tool',
  code: 'AX6004',
  group: 'files',
  severity: 'error',
  summary: 'A case, an effect or a probe names a tool or route that the catalog does not have.',
  rationale:
    'A case that expects the tool fails every trial, and an effect that waits for it passes every trial. The message names the catalog that was used. A tool that may be absent on purpose, as in `needs.tools`, or that belongs to another server, as in a suppression, is a warning, and only if a listed name is very close. Behind a surface that does not list its routes, nothing is reported.',
  citations: [],
  remedy: 'Use a listed name. If the tool is new, bring the catalog up to date.',
  examples: {
    bad: [{ case_id: 'close', request: 'Close A-7', expected: { calls: [{ tool: 'close_isue' }] } }],
    good: [{ case_id: 'close', request: 'Close A-7', expected: { calls: [{ tool: 'close_issue' }] } }],
  },
  check({ record, known: { routes }, report }) {
    if (!routes) return;
    for (const mention of record.mentions) {
      const { kind, name, path, anchor, mayBeAbsent } = mention;
      if (kind !== 'tool' || routes.get(name).length > 0 || routes.mayHide(name)) continue;
      const { hint, fixes } = suggestion(mention, routes.names);
      if (mayBeAbsent && !hint) continue;
      report({
        path,
        anchor,
        severity: mayBeAbsent ? 'warning' : 'error',
        message: `There is no tool ${shown(name)} in ${routes.label}.${hint}`,
        remedy: record.kind === 'manifest' ? undefined : surfaceRemedy(name, routes),
        fixes,
      });
    }
  },
};

function surfaceRemedy(name: string, routes: Routes): string | undefined {
  const tool = name.slice(0, Math.max(name.lastIndexOf('.'), 0));
  const hasRoutes = (): boolean => routes.names.some((other) => other.startsWith(`${tool}.`));
  if (routes.get(tool).length === 0 || hasRoutes()) return undefined;
  return `To name an action of ${shown(tool)}, declare a "meta" surface in mcp-assay.json.`;
}
