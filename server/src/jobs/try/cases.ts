import type { Toolbox } from '../../agent/toolbox.ts';
import { withOverlay } from '../../compare/overlay-changes.ts';
import { siblingsOf } from '../../compare/siblings.ts';
import { member } from '../../formats/json.ts';
import type { Overlay } from '../../formats/overlay.ts';
import type { CaseRole } from '../../formats/try-report.ts';
import { flattenSteps } from '../../judge/steps.ts';
import type { SelectedCase } from '../run/selection.ts';

export function toolsOf({ case: { expected } }: SelectedCase, toolbox: Toolbox): string[] {
  return flattenSteps(expected.calls).map(({ tool }) => toolbox.callOf(tool, {}).tool);
}

export function roleOf(selected: SelectedCase, patched: readonly string[], toolbox: Toolbox): CaseRole {
  const tools = toolsOf(selected, toolbox);
  if (tools.length === 0) return 'other';
  return tools.some((tool) => patched.includes(tool)) ? 'patched' : 'sibling';
}

/** The selected cases, and those whose calls the patched tools could lose, steal or start. */
export function withCasesAtStake(
  selected: readonly SelectedCase[],
  pool: readonly SelectedCase[],
  overlay: Overlay,
  toolbox: Toolbox,
): SelectedCase[] {
  if (pool.length === selected.length) return [...selected];
  const { catalog } = toolbox;
  const patched = [...catalog.tools, ...withOverlay(catalog, overlay).tools].filter((tool) =>
    Object.hasOwn(overlay.tools, String(member(tool, 'name'))),
  );
  const atStake = new Set([...Object.keys(overlay.tools), ...siblingsOf(patched, catalog.tools)]);
  const chosen = new Set(selected);
  return pool.filter((each) => {
    const tools = toolsOf(each, toolbox);
    return chosen.has(each) || tools.length === 0 || tools.some((tool) => atStake.has(tool));
  });
}
