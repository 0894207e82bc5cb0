import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { URI } from 'vscode-uri';
import type { Finding } from '../formats/finding.ts';
import { groupFindings } from '../formats/groups.ts';
import type { Severity } from '../formats/names.ts';
import { count } from '../formats/words.ts';
import { toRange } from './positions.ts';

const LEVELS: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** Past this many places, one piece of advice goes on as hints: marked in the text, but not listed. */
const LISTED_ADVICE = 10;

const pages = new Map<string, { href: string }>();

export function rulePage(rule: string): { href: string } {
  let page = pages.get(rule);
  if (!page) {
    const path = join(realpathSync(process.argv[1]!), '../../docs/rules', `${rule}.md`);
    pages.set(rule, (page = { href: URI.file(path).toString() }));
  }
  return page;
}

export function toDiagnostic(finding: Finding): Diagnostic {
  return {
    range: toRange(finding.location!),
    severity: LEVELS[finding.severity],
    source: 'mcp-assay',
    code: finding.rule,
    codeDescription: rulePage(finding.rule),
    message: finding.message,
  };
}

/** One for each place. Of the repeats of one cause only the first is long: it has the remedy and the count. */
export function toDiagnostics(findings: readonly Finding[]): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  for (const { first, all } of groupFindings(findings)) {
    all.forEach((finding, index) => {
      const diagnostic = toDiagnostic(finding);
      if (index === 0 && all.length > 1) diagnostic.message += ` (${count(all.length - 1, 'more place')})`;
      const isNewRemedy = finding.remedy && (index === 0 || finding.remedy !== first.remedy);
      if (isNewRemedy) diagnostic.message += `\n${finding.remedy}`;
      if (index >= LISTED_ADVICE && finding.severity === 'info')
        diagnostic.severity = DiagnosticSeverity.Hint;
      diagnostics.push(diagnostic);
    });
  }
  return diagnostics;
}
