import { isAbsolute } from 'node:path';
import type { Finding } from '../formats/finding.ts';
import type { ProbeReport } from '../formats/probe-report.ts';
import { listOf } from '../formats/words.ts';
import type { StartStep } from '../mcp/start-failure.ts';
import { PROBE_RULES } from './rules/index.ts';
import { startFailed } from './rules/start-failed.ts';

/** A failed start is told in the server's own words, with its command and address. These say it without. */
const START_MESSAGES: Record<StartStep, string> = {
  build: "The server's build failed.",
  start: 'The server failed to start: it could not be run or reached, or it exited before the handshake.',
  'sign-in': 'The server refused our credentials as unauthorized, so the handshake failed.',
  handshake: 'The handshake failed: the server gave no answer in time, or none that a host could use.',
  listing: 'The server gave no answer to tools/list: it hung or exited.',
};

/** The name of an unset variable is the usual cause, and tells nothing private. */
function variablesNamedIn(message: string): string {
  const [, lastWords = ''] = message.split('Its last words:');
  const names = new Set(lastWords.match(/(?<![\w=])[A-Z]{2,20}(?:_[A-Z]{1,20}){1,6}\b/g));
  return names.size > 0 ? ` Its last words name ${listOf([...names], 3)}.` : '';
}

/** Takes out what a message may quote: the server's words, a result's keys, a time, the system's error. */
function withoutQuotes(message: string): string {
  return message
    .replace(/(answered with error (?:\S+|without a code)) \(.*\)/s, '$1')
    .replace(/(does not fit its outputSchema): .*(?=\. )/s, '$1')
    .replace(/ within [\d.]+ s\b/g, ' in time')
    .replace(
      /(dropped the connection|could not be (?:reached|started))(?: at \S+)?: .*?(?=\.(?: |$))/gs,
      '$1',
    );
}

function shareableFinding(finding: Finding): Finding {
  const { rule, code, severity, message, remedy, tool, pointer, anchor, cause, location } = finding;
  return {
    rule,
    code,
    severity,
    message:
      rule === startFailed.id
        ? START_MESSAGES[cause as StartStep] + variablesNamedIn(message)
        : withoutQuotes(message),
    remedy,
    tool,
    pointer,
    anchor,
    cause,
    location: location && !isAbsolute(location.file) ? location : undefined,
  };
}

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
      ...sorted(
        findings.filter(({ rule }) => live.has(rule)),
        ({ code, tool, message }) => [code, tool, message],
      ),
      ...findings.filter(({ rule }) => !live.has(rule)),
    ],
    called: called?.toSorted(),
    not_measured: not_measured && sorted(not_measured, ({ reason, tool }) => [reason, tool]),
  };
}

/** By code unit, so that the order is the same in every locale. */
function sorted<T>(items: readonly T[], keyOf: (item: T) => unknown[]): T[] {
  return items
    .map((item) => ({ item, key: JSON.stringify(keyOf(item)) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ item }) => item);
}
