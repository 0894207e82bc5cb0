import { causeOf } from '../../formats/blame.ts';
import type { Catalog } from '../../formats/catalog.ts';
import type { Config } from '../../formats/config.ts';
import type { Finding } from '../../formats/finding.ts';
import type { Blame, TrialReport } from '../../formats/run-report.ts';
import { lintCatalog } from '../../lint/engine.ts';
import { applyPolicy } from '../../lint/policy.ts';
import { unknownToolMention } from '../../lint/rules/consistent/unknown-tool-mention.ts';

const MOST_PATCHES = 3;
/** A tool or its schema as a whole: whatever lint finds in there may have nothing to do with the failure. */
const WHOLE = /^\/tools\/\d+(?:\/inputSchema)?$/;

/**
 * Where lint can mend the very text that triage blames, the triage finding offers those patches. One that
 * another text explains moves there.
 */
export function withLintPatches(
  findings: readonly Finding[],
  trials: readonly TrialReport[],
  catalog: Catalog,
  config: Config,
): Finding[] {
  const mendable = applyPolicy(lintCatalog(catalog, { config }), config).findings.filter(
    ({ patches }) => patches,
  );
  const blames = new Map(trials.flatMap(({ blame }) => (blame ? [[causeOf(blame), blame]] : [])));
  return findings.map((finding) => {
    const { pointer, cause = '' } = finding;
    const misleading = mendable.find((each) => misled(each, blames.get(cause)));
    if (misleading) {
      const { tool, message, remedy, patches } = misleading;
      return { ...finding, tool, pointer: misleading.pointer, remedy: `${message} ${remedy}`, patches };
    }
    const onText =
      pointer === undefined || WHOLE.test(pointer)
        ? []
        : mendable.filter((each) => `${each.pointer}/`.startsWith(`${pointer}/`));
    const patches = onText.flatMap((each) => each.patches!);
    return finding.patches || patches.length === 0
      ? finding
      : { ...finding, patches: patches.slice(0, MOST_PATCHES) };
  });
}

/** The model called a name that a text made up or, not finding that name, the tool whose text it is. */
function misled({ rule, message, tool, cause: meant }: Finding, blame: Blame | undefined): boolean {
  if (rule !== unknownToolMention.id || blame?.other === undefined) return false;
  return (
    message.includes(`sends the model to "${blame.other}"`) || (tool === blame.other && meant === blame.route)
  );
}
