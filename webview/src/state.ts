import { useLayoutEffect } from 'preact/hooks';
import {
  ASSESSMENTS,
  LASTING,
  type Destination,
  type ShownCatalog,
  type ToInspector,
} from '../../server/src/formats/inspector/shell.ts';
import { deliver } from './editor.ts';
import { JobView } from './job-view.ts';
import { kept, partOf, saveKept } from './kept.ts';

interface State {
  trusted: boolean;
  subject?: string;
  /** The subject's last job of each kind, oldest first. */
  jobs: JobView[];
  catalog?: ShownCatalog;
}

/** Screens read it as they draw: the whole page is drawn again after every message. */
export const state: State = { trusted: true, jobs: [] };

let isSyncing = false;
let isDue = false;
let arrival: Destination | undefined;
let draw: () => void;

export function setDrawing(drawPage: () => void): void {
  draw = drawPage;
}

/** Draws after each of the editor's messages. */
export function startDrawing(drawPage: () => void): void {
  setDrawing(drawPage);
  window.addEventListener('message', ({ data }: MessageEvent<ToInspector>) => {
    take(data);
    drawNextFrame();
  });
}

/** However fast events come, the page is drawn once a frame. */
export function drawNextFrame(): void {
  if (isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    if (!isSyncing) draw();
  });
}

/** For a screen that has changed state of its own, outside a component. */
export function redraw(): void {
  saveKept();
  queueMicrotask(draw);
}

function take(message: ToInspector): void {
  switch (message.type) {
    case 'syncing':
      isSyncing = message.syncing;
      return;
    case 'trust':
      state.trusted = message.trusted;
      return;
    case 'subject':
      Object.assign(state, { subject: message.name, jobs: [], catalog: undefined });
      return;
    case 'jobs':
      kept.jobs = Object.fromEntries(message.jobs.map(({ id }) => [id, partOf(partOf(kept, 'jobs'), id)]));
      state.jobs = message.jobs.map((job) => state.jobs.find(({ id }) => id === job.id) ?? new JobView(job));
      return;
    case 'catalog':
      state.catalog = message;
      return;
    case 'navigate':
      return navigate(message.to);
    case 'screen':
      return deliver(message);
    default:
      state.jobs.find(({ id }) => id === message.job)?.take(message);
  }
}

/** The last check, lint or probe. */
export function assessment(): JobView | undefined {
  return state.jobs.findLast(({ kind }) => ASSESSMENTS.includes(kind));
}

export function runningJob(): JobView | undefined {
  return state.jobs.findLast(({ kind, finished }) => !finished && kind !== LASTING);
}

/** Like `useState`, for plain JSON that outlives a change of tab and a reload. Name the key `SCREEN.WHAT`. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  return [(kept[key] ?? initial) as Value, (value) => keep(key, value)];
}

function keep(key: string, value: unknown): void {
  kept[key] = value;
  redraw();
}

export function navigate(to: Destination): void {
  arrival = to;
  keep('screen', to.screen);
}

/** Calls `arrive` once for each `navigate` to the screen. */
export function useArrival<Screen extends Destination['screen']>(
  screen: Screen,
  arrive: (to: Extract<Destination, { screen: Screen }>) => void,
): void {
  useLayoutEffect(() => {
    const to = arrival;
    if (to?.screen !== screen) return;
    arrival = undefined;
    arrive(to as Parameters<typeof arrive>[0]);
  });
}
