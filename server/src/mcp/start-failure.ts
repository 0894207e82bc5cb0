import { EXIT, type ExitCode } from '../formats/errors.ts';
import type { Evidence } from '../formats/finding.ts';

export type StartStep = 'build' | 'start' | 'sign-in' | 'handshake' | 'listing';

/** The server could not be brought to the point of listing its tools. */
export class StartFailure extends Error {
  constructor(
    readonly step: StartStep,
    message: string,
    readonly evidence: Evidence[],
    readonly remedy?: string,
  ) {
    super(message);
  }

  /** Trying again may reach a server, but will not mend a build. */
  get exitCode(): ExitCode {
    return this.step === 'build' ? EXIT.failed : EXIT.unreachable;
  }
}
