export type FromUse =
  | { type: 'import' }
  /** By position in the job's report, as the inspector never names a file itself. */
  | { type: 'openExample'; job: string; tool: number; example: number };
