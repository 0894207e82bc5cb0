import type { VNode } from 'preact';
import type { Destination } from '../../../server/src/formats/inspector/shell.ts';
import { Overview } from './overview/index.tsx';
import { Trace } from './trace/index.tsx';

/** The tabs, in order. */
export const SCREENS: { id: Destination['screen']; title: string; View(): VNode }[] = [
  { id: 'overview', title: 'Overview', View: Overview },
  { id: 'trace', title: 'Trace', View: Trace },
];
