import type { Language } from '../model.ts';
import type { FrontEnd } from './reader.ts';

/** A grammar takes milliseconds to load, so each is loaded only for a workspace that needs it. */
export const FRONT_ENDS: Record<Language, () => Promise<{ frontEnd: FrontEnd }>> = {
  javascript: () => import('./javascript.ts'),
  python: () => import('./python.ts'),
  go: () => import('./go.ts'),
};
