import { isAbsolute } from 'node:path';
import { sortedBy } from '../formats/lists.ts';
import type { ProbeReport } from '../formats/probe-report.ts';
import { shareableFinding } from '../report/shareable.ts';
import { PROBE_RULES } from './rules/index.ts';

/**
 * The one place where a run becomes a report that may leave the machine. Findings lose their evidence and
 * patches. The battery's are sorted, as its probes overlap and end in any order.
 */
export function shareable(report: ProbeReport): ProbeReport {
  const live = new Set(PROBE_RULES.map(({ id }) => id));
  const findings = report.findings.map(shareableFinding);
  const { manifest, called, not_measured } = report;
  return {
    ...report,
    manifest: manifest && { ...manifest, file: isAbsolute(manifest.file ?? '') ? undefined : manifest.file },
    findings: [
      ...sortedBy(
        findings.filter(({ rule }) => live.has(rule)),
        ({ code, tool, message }) => JSON.stringify([code, tool, message]),
      ),
      ...findings.filter(({ rule }) => !live.has(rule)),
    ],
    called: called?.toSorted(),
    not_measured:
      not_measured && sortedBy(not_measured, ({ reason, tool }) => JSON.stringify([reason, tool])),
  };
}
