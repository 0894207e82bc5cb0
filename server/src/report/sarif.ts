import { createHash } from 'node:crypto';
import type { Fix, Log, Region, ReportingDescriptor, Result } from 'sarif';
import manifest from '../../../package.json' with { type: 'json' };
import { EXIT } from '../formats/errors.ts';
import type { Finding, Location, Patch } from '../formats/finding.ts';
import { groupBy } from '../formats/lists.ts';
import { SEVERITIES, type Severity } from '../formats/names.ts';
import type { RuleInfo } from '../formats/rule.ts';
import { clip, count } from '../formats/words.ts';
import { headline } from './findings-text.ts';
import { identityOf, mergedFindings } from './identity.ts';
import { pathIn, type AlertRule, type Judged, type Repository } from './kind.ts';
import { jsonText, printable } from './printable.ts';
import { rulePage } from './rule-page.ts';

/** GitHub refuses a run with more results, or a longer description. */
const MOST_RESULTS = 25_000;
const LONGEST_TEXT = 1024;
/** Within its 10 MB, however badly the results compress. */
const MOST_BYTES = 9_000_000;
const FIRST_LINE: Region = { startLine: 1, startColumn: 1, endLine: 1, endColumn: 1 };
const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const;

interface Entry extends Pick<Finding, 'severity' | 'message' | 'tool' | 'location' | 'patches'> {
  rule: AlertRule | RuleInfo;
  identity: string;
}

/** One run, however many reports: GitHub refuses two of one category. */
export function sarif(
  reports: readonly Judged[],
  repository: Repository,
  known: readonly RuleInfo[],
): string {
  const entries = entriesOf(reports, known);
  const rules = new Map<string, Entry['rule']>();
  const repeats = new Map<string, number>();
  const results: Result[] = [];
  let bytes = 0;
  for (const entry of entries) {
    const hash = createHash('sha256').update(entry.identity).digest('hex').slice(0, 16);
    repeats.set(hash, (repeats.get(hash) ?? 0) + 1);
    const result = resultOf(entry, `${hash}:${repeats.get(hash)}`, repository);
    bytes += Buffer.byteLength(JSON.stringify(result));
    if (results.length === MOST_RESULTS || bytes > MOST_BYTES) break;
    rules.set(entry.rule.id, entry.rule);
    results.push(result);
  }
  const unfinished = reports.filter(({ exitCode }) => exitCode !== EXIT.passed && exitCode !== EXIT.failed);
  const leftOut = entries.length - results.length;
  const notices = [
    ...unfinished.map(({ job, summary }) => ({
      level: 'error' as const,
      message: messageOf(`${job} did not finish. ${summary}`),
    })),
    ...(leftOut > 0
      ? [
          {
            level: 'warning' as const,
            message: messageOf(
              `Left out to stay within GitHub's limits: the ${count(leftOut, 'least grave result')}.`,
            ),
          },
        ]
      : []),
  ];
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: {
            name: manifest.displayName,
            semanticVersion: manifest.version,
            rules: [...rules.values()].map(descriptorOf),
          },
        },
        automationDetails: { id: categoryOf(reports) },
        invocations: [{ executionSuccessful: unfinished.length === 0, toolExecutionNotifications: notices }],
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  };
  return jsonText(log);
}

/** The gravest first, as the last may be cut. */
function entriesOf(reports: readonly Judged[], known: readonly RuleInfo[]): Entry[] {
  const rules = new Map(known.map((rule) => [rule.id, rule]));
  const findings = mergedFindings(reports).map((finding): Entry => {
    const { severity, remedy } = finding;
    const id = printable(finding.rule) || 'unnamed';
    return {
      ...finding,
      rule: rules.get(id) ?? {
        id,
        severity,
        summary: `The rule ${id}.`,
        remedy: 'This version has no such rule.',
      },
      identity: identityOf(finding),
      message: [headline(finding), remedy && `Change: ${remedy}`].filter(Boolean).join(' '),
    };
  });
  const alerts = reports
    .flatMap(({ alerts = [] }) => alerts)
    .map((alert): Entry => ({
      ...alert,
      severity: alert.rule.severity,
      identity: `${alert.rule.id} ${alert.subject}`,
    }));
  const rank = (severity: Severity): number => SEVERITIES.indexOf(severity);
  return [...findings, ...alerts].sort((a, b) => rank(a.severity) - rank(b.severity));
}

/** An upload closes the alerts of its category that it lacks, so each server and command has its own. */
function categoryOf(reports: readonly Judged[]): string {
  const server = reports.find((report) => report.server)?.server;
  const jobs = [...new Set(reports.map(({ job }) => job))].sort().join('+');
  const parts = [manifest.name, server && encodeURIComponent(printable(clip(server, 100))), jobs];
  return `${parts.filter(Boolean).join('/')}/`;
}

function descriptorOf(rule: Entry['rule']): ReportingDescriptor {
  const summary = { text: clip(rule.summary, LONGEST_TEXT) };
  const isFull = 'rationale' in rule;
  return {
    id: rule.id,
    shortDescription: summary,
    fullDescription: { text: clip(`${rule.summary} ${rule.remedy}`, LONGEST_TEXT) },
    defaultConfiguration: { level: LEVELS[rule.severity] },
    help: isFull
      ? { text: `${rule.rationale}\n\n${rule.remedy}`, markdown: rulePage(rule) }
      : { text: rule.remedy },
    helpUri: isFull ? rule.citations[0]?.url : undefined,
    properties: { tags: isFull ? ['mcp', rule.group, rule.code] : ['mcp'] },
  };
}

function resultOf(entry: Entry, fingerprint: string, repository: Repository): Result {
  const { rule, severity, message, tool, location, patches = [] } = entry;
  const path = pathIn(repository, location);
  const fixes = patches.flatMap((patch) => fixOf(patch, repository));
  return {
    ruleId: rule.id,
    level: LEVELS[severity],
    message: messageOf(message),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(path ?? repository.anchor) },
          region: path === undefined ? FIRST_LINE : regionOf(location!),
        },
        logicalLocations: tool
          ? [{ name: clip(printable(tool), LONGEST_TEXT), kind: 'function' }]
          : undefined,
      },
    ],
    // The only one that GitHub reads. Its own, a hash of the line, would merge the findings on the anchor.
    partialFingerprints: { primaryLocationLineHash: fingerprint },
    fixes:
      fixes.length > 0 ? [...new Map(fixes.map((fix) => [JSON.stringify(fix), fix])).values()] : undefined,
  };
}

function fixOf({ title, safety, edits = [], cursor }: Patch, repository: Repository): Fix[] {
  // One that the author must finish would be applied as it is.
  if (
    edits.length === 0 ||
    cursor !== undefined ||
    edits.some(({ location }) => !pathIn(repository, location))
  )
    return [];
  const byFile = groupBy(edits, ({ location }) => pathIn(repository, location)!);
  const artifactChanges = [...byFile].map(([path, own]) => ({
    artifactLocation: { uri: uriOf(path) },
    replacements: own.map(({ location, new_text }) => ({
      deletedRegion: regionOf(location),
      insertedContent: { text: new_text },
    })),
  }));
  return [{ description: messageOf(`${title} (${safety})`), artifactChanges }];
}

/** In SARIF's plain text, brackets make a link and braces a placeholder. GitHub also posts it as a comment. */
function messageOf(text: string): { text: string } {
  const line = clip(printable(text), LONGEST_TEXT).trim() || 'No message.';
  return {
    text: line
      .replace(/[\\[\]]/g, '\\$&')
      .replace(/[{}]/g, '$&$&')
      .replace(/(?<!\w)@(?=\w)/g, '@\u200b'),
  };
}

function regionOf({ line, column, end_line, end_column }: Location): Region {
  return { startLine: line, startColumn: column, endLine: end_line, endColumn: end_column };
}

function uriOf(path: string): string {
  return Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');
}
