import { causeOf } from '../../formats/blame.ts';
import type { Catalog } from '../../formats/catalog.ts';
import type { Config } from '../../formats/config.ts';
import type { Finding } from '../../formats/finding.ts';
import type { TrialReport } from '../../formats/run-report.ts';
import { lintCatalog } from '../../lint/engine.ts';
import { applyPolicy } from '../../lint/policy.ts';
import { unknownToolMention } from '../../lint/rules/consistent/unknown-tool-mention.ts';

const MOST_PATCHES = 3;
/** A tool or its schema as a whole: whatever lint finds in there may have nothing to do with the failure. */
const WHOLE = /^\/tools\/\d+(?:\/inputSchema)?$/;

/** Where lint can mend the very text that triage blames, the triage finding offers those patches. */
export function withLintPatches(
  findings: readonly Finding[],
  trials: readonly TrialReport[],
  catalog: Catalog,
  config: Config,
): Finding[] {
  const mendable = applyPolicy(lintCatalog(catalog, { config }), config).findings.filter(
    ({ patches }) => patches,
  );
  const rivals = new Map(trials.flatMap(({ blame }) => (blame ? [[causeOf(blame), blame.other]] : [])));
  return findings.map((finding) => {
    const { pointer, cause = '' } = finding;
    const rival = rivals.get(cause);
    // A name that is no tool was read somewhere, often in another tool's text.
    const misleading = mendable.filter(
      ({ rule, message }) =>
        rule === unknownToolMention.id && rival && message.includes(`sends the model to "${rival}"`),
    );
    const onText =
      pointer === undefined || WHOLE.test(pointer)
        ? []
        : mendable.filter((each) => `${each.pointer}/`.startsWith(`${pointer}/`));
    const patches = [...new Set([...misleading, ...onText])].flatMap((each) => each.patches!);
    return finding.patches || patches.length === 0
      ? finding
      : { ...finding, patches: patches.slice(0, MOST_PATCHES) };
  });
}
