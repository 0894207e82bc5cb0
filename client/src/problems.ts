import * as vscode from 'vscode';
import type { Finding } from '../../server/src/formats/finding.ts';
import { rangeOf, uriOf } from './positions.ts';
import { ruleLink } from './rule-pages.ts';

const PROBE_CODE = /^AX(7|8|014)/;
const SEVERITY = { error: 'Error', warning: 'Warning', info: 'Information' } as const;

/** Only the probes' findings: the language server reports the lint findings, and keeps them current. */
export function showProblems(
  problems: vscode.DiagnosticCollection,
  folder: vscode.WorkspaceFolder,
  findings: readonly Finding[],
): void {
  problems.set(
    findings.flatMap(({ rule, code, severity, message, location }): [vscode.Uri, vscode.Diagnostic[]][] => {
      if (!location || !PROBE_CODE.test(code)) return [];
      const diagnostic = new vscode.Diagnostic(
        rangeOf(location),
        message,
        vscode.DiagnosticSeverity[SEVERITY[severity]],
      );
      diagnostic.source = 'mcp-assay';
      diagnostic.code = { value: rule, target: ruleLink(rule) };
      return [[uriOf(folder, location.file), [diagnostic]]];
    }),
  );
}
