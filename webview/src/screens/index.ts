import type { VNode } from 'preact';
import type { Destination } from '../../../server/src/formats/inspector/shell.ts';
import { Ask } from './ask/index.tsx';
import { Baseline } from './baseline/index.tsx';
import { Overview } from './overview/index.tsx';
import { Patch } from './patch/index.tsx';
import { Runs } from './runs/index.tsx';
import { Tools } from './tools/index.tsx';
import { Trace } from './trace/index.tsx';
import { Triage } from './triage/index.tsx';
import { RealUse } from './use/index.tsx';

/** The tabs, in order. */
export const SCREENS: { id: Destination['screen']; title: string; View(): VNode }[] = [
  { id: 'overview', title: 'Overview', View: Overview },
  { id: 'tools', title: 'Tools', View: Tools },
  { id: 'ask', title: 'Ask', View: Ask },
  { id: 'runs', title: 'Runs', View: Runs },
  { id: 'triage', title: 'Triage', View: Triage },
  { id: 'patch', title: 'Patch', View: Patch },
  { id: 'use', title: 'Import', View: RealUse },
  { id: 'baseline', title: 'Baseline', View: Baseline },
  { id: 'trace', title: 'Trace', View: Trace },
];
