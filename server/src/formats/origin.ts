import type { Finding } from './finding.ts';

/** `lint` needs only a catalog or a file; the others need a running server. */
export type Origin = 'lint' | 'battery' | 'manifest' | 'triage' | 'use' | 'opinion';

export function originOf({ code }: Pick<Finding, 'code'>): Origin {
  if (/^AX(7|8|014)/.test(code)) return 'battery';
  if (code.startsWith('AX90')) return 'manifest';
  if (code.startsWith('AX98')) return 'use';
  if (code.startsWith('AX99')) return 'opinion';
  return code.startsWith('AX95') ? 'triage' : 'lint';
}
