import type { Config, Suppression } from '../formats/config.ts';
import type { Finding } from '../formats/finding.ts';
import type { Severity } from '../formats/names.ts';

export interface PolicyResult {
  findings: Finding[];
  suppressed: number;
  used: Set<Suppression>;
}

export function levelOf(
  { rule, code }: Pick<Finding, 'rule' | 'code'>,
  config: Config,
): Severity | 'off' | undefined {
  return config.rules?.[rule] ?? config.rules?.[code];
}

/** A pointer without its `/tools/N`, which changes whenever tools are reordered. */
export function withinTool(pointer: string): string {
  return pointer.replace(/^\/tools\/\d+/, '');
}

function covers({ rule, tool, at }: Suppression, finding: Finding): boolean {
  if (rule !== finding.rule && rule !== finding.code) return false;
  if (tool !== undefined && tool !== finding.tool) return false;
  if (at === undefined) return true;
  const pointer = finding.pointer ?? '';
  return `${tool === undefined ? pointer : withinTool(pointer)}/`.startsWith(`${at}/`);
}

/** Applies the configuration's levels and suppressions, to findings of lint and probes alike. */
export function applyPolicy(findings: readonly Finding[], config: Config): PolicyResult {
  const result: PolicyResult = { findings: [], suppressed: 0, used: new Set() };
  for (const finding of findings) {
    const severity = finding.accepted ? finding.severity : (levelOf(finding, config) ?? finding.severity);
    if (severity === 'off') continue;
    const suppressions = config.suppressions?.filter((suppression) => covers(suppression, finding));
    if (suppressions?.length) {
      result.suppressed++;
      for (const suppression of suppressions) result.used.add(suppression);
    } else {
      result.findings.push(severity === finding.severity ? finding : { ...finding, severity });
    }
  }
  return result;
}
