/** The icon and the word of each outcome of a trial. */
export const OUTCOME_LOOKS = {
  passed: ['pass', 'Passed'],
  failed: ['error', 'Failed'],
  skipped: ['circle-slash', 'Skipped'],
  invalid: ['warning', 'Invalid'],
  infrastructure: ['debug-disconnect', 'Not reached'],
} as const;
