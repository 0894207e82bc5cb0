import type { Finding } from './finding.ts';
import { START_FAILED } from './names.ts';

/** `lint` needs only a catalog or a file; the others need a running server. */
export type Origin = 'lint' | 'battery' | 'manifest' | 'triage' | 'use' | 'opinion';

export function originOf({ code }: Pick<Finding, 'code'>): Origin {
  if (/^AX(7|8|014)/.test(code)) return 'battery';
  if (code.startsWith('AX90')) return 'manifest';
  if (code.startsWith('AX98')) return 'use';
  if (code.startsWith('AX99')) return 'opinion';
  return code.startsWith('AX95') ? 'triage' : 'lint';
}

/** Trying again may reach a server, but will not mend a build. */
export function isUnreached({ rule, cause }: Finding): boolean {
  return rule === START_FAILED && cause !== 'build';
}
