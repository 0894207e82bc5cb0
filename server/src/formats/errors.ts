export const EXIT = { passed: 0, failed: 1, badInput: 2, unreachable: 3, cancelled: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Bad usage or input. The message is for the user: it names the file, the place and the cause. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const SHOWN_FAULTS = 10;

/** One input error with a line for each of the first faults. */
export function faultsError(
  faults: readonly { message: string; location?: { file: string; line: number; column: number } }[],
): InputError {
  const lines = faults
    .slice(0, SHOWN_FAULTS)
    .map(({ message, location: at }) => (at ? `${at.file}:${at.line}:${at.column}: ${message}` : message));
  const more = faults.length > SHOWN_FAULTS ? [`And ${faults.length - SHOWN_FAULTS} more.`] : [];
  return new InputError([...lines, ...more].join('\n'));
}
