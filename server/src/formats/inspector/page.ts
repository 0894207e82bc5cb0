import type { Finding, NotMeasured } from '../finding.ts';
import type { ToolUse } from '../import-report.ts';
import type { AnyReadiness } from '../probe-report.ts';
import type { TrialReport } from '../run-report.ts';
import type { TrialEvent } from '../trial.ts';

/** The id of the element that holds the data of a shared page. */
export const PAGE_DATA = 'reports';

/** What only the inspector's views need of a report. */
export interface PageViews {
  not_measured?: NotMeasured[];
  readiness?: AnyReadiness;
  trials?: TrialReport[];
  tools?: ToolUse[];
}

/** One report of a shared page. */
export interface PagePart extends PageViews {
  job: string;
  verdict: string;
  summary: string;
  findings: Finding[];
  /** Declared cases, floors, gates and changes. */
  rows: { section: string; status: string; name: string; message: string }[];
  /** The events of each trial, in the order of `trials`. Empty where its cassette is gone. */
  traces?: TrialEvent[][];
}

export interface Page {
  server?: string;
  verdict: string;
  generator: string;
  hasPayloads: boolean;
  parts: PagePart[];
}
