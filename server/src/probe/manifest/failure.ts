import type { Evidence } from '../../formats/finding.ts';
import type { Reason } from '../../formats/probe-reasons.ts';
import type { Bound } from '../../formats/probe-report.ts';
import type { StartFailure } from '../../mcp/start-failure.ts';

/**
 * Ends a case. The message goes into shared reports, so it is the same on every run and holds nothing
 * from arguments, results or errors: those are evidence.
 */
export class CaseFailure extends Error {
  constructor(
    readonly reason: Reason,
    message: string,
    readonly evidence: Evidence[] = [],
    readonly detail?: Bound,
  ) {
    super(message);
  }
}

export function noSession({ step, message, evidence }: StartFailure): CaseFailure {
  const isSilent = message.includes('did not answer');
  return new CaseFailure(
    step === 'start' ? 'transport-closed' : isSilent ? 'transport-timeout' : 'transport-error',
    'No session with the server could be opened.',
    [{ kind: 'process', text: message }, ...evidence],
  );
}
