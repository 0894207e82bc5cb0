export type FromTrace = { type: 'openEvent'; job: string; seq: number };
