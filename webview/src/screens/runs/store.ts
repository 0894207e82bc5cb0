import { useEffect } from 'preact/hooks';
import type {
  ChosenModels,
  Comparison,
  FromRuns,
  Offer,
  PastRun,
  ToRuns,
} from '../../../../server/src/formats/inspector/runs.ts';
import { channel } from '../../editor.ts';

interface Held {
  /** False until the editor has read the folder. */
  isRead: boolean;
  offer?: Offer;
  models: ChosenModels;
  report?: { job: string; run: PastRun };
  past?: PastRun[];
  comparison?: Comparison;
}

/** What the editor has sent outside jobs. */
export const held: Held = { isRead: false, models: { run: [], ask: [] } };

export const sendToRuns = channel<ToRuns, FromRuns>('runs', (message) => {
  if (message.type === 'offer') Object.assign(held, { isRead: true, offer: message.offer });
  if (message.type === 'models') held.models = message.models;
  if (message.type === 'report') held.report = message;
  if (message.type === 'past') held.past = message.runs;
  if (message.type === 'comparison') held.comparison = message.comparison;
});

/** The editor reads the folder's cases only once a screen needs them. */
export function useOffer(): Offer | undefined {
  useEffect(() => sendToRuns({ type: 'showing' }), []);
  return held.offer;
}
