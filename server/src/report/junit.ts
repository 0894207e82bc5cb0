import xmlbuilder, { type XMLElement } from 'xmlbuilder';
import manifest from '../../../package.json' with { type: 'json' };
import { EXIT } from '../formats/errors.ts';
import type { Finding } from '../formats/finding.ts';
import { groupBy } from '../formats/lists.ts';
import { isUnreached } from '../formats/origin.ts';
import { headline } from './findings-text.ts';
import { pathIn, verdictWord, type Judged, type Repository, type Test } from './kind.ts';
import { printable } from './printable.ts';

const ELEMENTS = { failed: 'failure', errored: 'error', skipped: 'skipped' } as const;

/** A suite for each report. It holds a failure or an error exactly if the report did not pass. */
export function junit(reports: readonly Judged[], repository: Repository): string {
  const suites = reports.map((report) => ({ report, tests: testsOf(report) }));
  const root = xmlbuilder.create('testsuites', { encoding: 'UTF-8' });
  root.att({ name: manifest.name, ...totalsOf(suites.flatMap(({ tests }) => tests)) });
  for (const { report, tests } of suites) {
    const name = printable([report.server, report.job].filter(Boolean).join('.'));
    const suite = root.ele('testsuite', { name, ...totalsOf(tests) });
    const readiness = report.views?.readiness;
    if (readiness) {
      const properties = suite.ele('properties');
      properties.ele('property', { name: 'readiness', value: readiness.score });
      for (const area of readiness.areas)
        properties.ele('property', { name: `readiness.${printable(area.name)}`, value: area.score });
    }
    // Readers take two tests of one name for one test that was tried again.
    for (const alike of groupBy(tests, (test) => printable(`${test.suite} › ${test.name}`)).values())
      alike.forEach((test, index) =>
        addTest(suite, name, index > 0 ? { ...test, name: `${test.name} (${index + 1})` } : test, repository),
      );
  }
  return `${root.end({ pretty: true })}\n`;
}

function testsOf({ job, summary, exitCode, findings, tests }: Judged): Test[] {
  const told = new Set(tests.map(({ finding }) => finding));
  const own = [...tests, ...findings.filter((finding) => !told.has(finding)).map(findingTest)];
  const isRed = own.some(({ status }) => status === 'failed' || status === 'errored');
  if (isRed) return own;
  // Without it, a clean lint would hold no test, and a run that measured nothing no failure.
  const status = exitCode === EXIT.passed ? 'passed' : exitCode === EXIT.failed ? 'failed' : 'errored';
  return [...own, { suite: 'verdict', name: job, status, reason: verdictWord(exitCode), message: summary }];
}

/** Only an error fails, as only an error fails the command. */
function findingTest(finding: Finding): Test {
  const { rule, severity, tool, remedy, location } = finding;
  const status = severity !== 'error' ? 'passed' : isUnreached(finding) ? 'errored' : 'failed';
  const details = remedy === undefined ? [] : [`Change: ${remedy}`];
  const message = `${severity}: ${headline(finding)}`;
  return {
    suite: 'findings',
    name: tool === undefined ? rule : `${tool}: ${rule}`,
    status,
    reason: rule,
    message,
    details,
    location,
  };
}

function totalsOf(tests: readonly Test[]): Record<string, number> {
  const amount = (status: Test['status']): number => tests.filter((test) => test.status === status).length;
  return {
    tests: tests.length,
    failures: amount('failed'),
    errors: amount('errored'),
    skipped: amount('skipped'),
  };
}

function addTest(suite: XMLElement, prefix: string, test: Test, repository: Repository): void {
  const { status, reason = status, message = '', details = [], location, seconds } = test;
  const path = pathIn(repository, location);
  const element = suite.ele('testcase', {
    classname: `${prefix}.${printable(test.suite)}`,
    name: printable(test.name),
    ...(path !== undefined && { file: printable(path), line: location!.line }),
    ...(seconds !== undefined && { time: seconds.toFixed(3) }),
  });
  const body = [message, ...details, path && `At ${path}:${location!.line}`]
    .flatMap((line) => (line ? printable(line) : []))
    .join('\n');
  if (status === 'skipped') element.ele(ELEMENTS.skipped, { message: printable(message || reason) });
  else if (status !== 'passed')
    element.ele(ELEMENTS[status], { type: printable(reason), message: printable(message || reason) }, body);
  else if (message) element.ele('system-out', {}, body);
}
