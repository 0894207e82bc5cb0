import { api } from './editor.ts';

type Kept = Record<string, unknown>;

/** Plain JSON that outlives a change of tab and a reload, once saved. */
export const kept: Kept = api.getState() ?? {};

export function saveKept(): void {
  api.setState(kept);
}

/** The object under `key`, made on first use. */
export function partOf<Part extends object = Kept>(whole: Kept, key: string | number): Partial<Part> {
  return (whole[key] ??= {}) as Partial<Part>;
}
