export const EXIT = { passed: 0, failed: 1, badInput: 2, unreachable: 3, cancelled: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Bad usage or input. The message is for the user: it names the file, the place and the cause. */
export class InputError extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
