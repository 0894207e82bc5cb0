import * as vscode from 'vscode';
import { EXIT } from '../../../server/src/formats/errors.ts';
import type { JobEvent } from '../../../server/src/formats/events.ts';
import type { Finding } from '../../../server/src/formats/finding.ts';
import type { Destination } from '../../../server/src/formats/inspector/shell.ts';
import { originOf } from '../../../server/src/formats/origin.ts';
import type { TrialReport } from '../../../server/src/formats/run-report.ts';
import { visible } from '../../../server/src/formats/words.ts';
import type { Job } from '../jobs/job.ts';
import { rangeOf, uriOf } from '../positions.ts';
import { describe, type FolderTree, type Leaf } from './tree.ts';
import { batteryVerdict, caseVerdict, probeVerdict, type Remark, type Verdict } from './verdicts.ts';

type Trace = Destination & { screen: 'trace' };

/** The trace behind a test's last result. */
export const TRACES = new WeakMap<vscode.TestItem, Trace>();
/** A command is given only a copy of a message, so the message carries its trace as text. */
const TRACE_MARK = 'mcpAssay.trace:';

export function traceBehind(from: vscode.TestItem | vscode.TestMessage): Trace | undefined {
  if (!('message' in from)) return TRACES.get(from);
  return from.contextValue ? (JSON.parse(from.contextValue.slice(TRACE_MARK.length)) as Trace) : undefined;
}

const MARKS = { passed: '\x1b[32m✓', failed: '\x1b[31m✗', errored: '\x1b[33m!', skipped: '\x1b[2m○' };

interface Planned {
  leaf: Leaf & { kind: 'case' | 'probe' };
  size: number;
  reports: TrialReport[];
}

/** Turns one job's events into the results of a test run. */
export class JobReport {
  /** What has no verdict yet. By item, as the tree makes new leaves whenever it reads. */
  private readonly open = new Map<vscode.TestItem, Leaf>();
  /** In the order of the plan's trials. */
  private trials: (Planned | undefined)[] = [];
  private hasBattery = false;

  constructor(
    private readonly job: Job,
    private readonly tree: FolderTree,
    /** Asked for only when there is something to show. */
    private readonly testRun: () => vscode.TestRun,
    asked: readonly Leaf[] = [],
  ) {
    for (const leaf of asked) this.open.set(leaf.item, leaf);
  }

  take(event: JobEvent): void {
    switch (event.type) {
      case 'plan':
        return this.plan(event.trials);
      case 'trial': {
        const planned = event.event.type === 'trial' ? this.trials[event.trial] : undefined;
        return planned && this.testRun().started(planned.leaf.item);
      }
      case 'judged': {
        const planned = this.trials[event.trial];
        if (!planned || planned.reports.push(event.report) < planned.size) return;
        return this.conclude(
          planned.leaf,
          caseVerdict(planned.reports, planned.leaf.entry.value),
          event.report,
        );
      }
      case 'probed': {
        const leaf = this.tree.leaves('probe').find(({ entry }) => entry.id === event.result.id);
        return leaf && this.conclude(leaf, probeVerdict(event.result));
      }
      case 'catalog':
        this.hasBattery = this.job.kind === 'probe';
        for (const { item } of this.hasBattery ? this.tree.leaves('catalog', 'protocol') : [])
          this.testRun().started(item);
        return;
      case 'note':
        if (this.open.size > 0) this.print(event.text);
    }
  }

  /** Once the job has ended. Whatever has no verdict by then is errored, or skipped after a cancel. */
  async finish(): Promise<void> {
    const { findings, finished } = this.job;
    if (this.hasBattery) {
      await this.tree.readBattery();
      for (const leaf of this.tree.leaves('catalog', 'protocol')) this.open.set(leaf.item, leaf);
      if (finished?.called) this.concludeBattery(finished.called);
    }
    // A trial that failed before the job was cut short has still failed.
    for (const planned of new Set(this.trials)) {
      if (
        planned &&
        this.open.has(planned.leaf.item) &&
        planned.reports.some(({ outcome }) => outcome === 'failed')
      )
        this.conclude(planned.leaf, caseVerdict(planned.reports, planned.leaf.entry.value));
    }
    const failure = findings.find(({ rule }) => rule === 'start-failed');
    const text = finished?.error ?? failure?.message;
    const verdict: Verdict =
      finished?.exit_code === EXIT.cancelled
        ? { state: 'skipped', note: 'cancelled', remarks: [] }
        : text === undefined
          ? { state: 'skipped', note: 'not run', remarks: [] }
          : { state: 'errored', note: failure ? 'the server did not start' : 'not run', remarks: [{ text }] };
    for (const leaf of this.open.values()) this.conclude(leaf, verdict);
  }

  private plan(trials: readonly { case_id: string }[]): void {
    const byId = new Map<string, Planned>();
    // Two files may hold the same id, and then the one that was asked for is meant.
    for (const leaf of [...this.tree.leaves('case'), ...this.open.values()])
      if (leaf.kind === 'case') byId.set(leaf.entry.id, { leaf, size: 0, reports: [] });
    this.trials = trials.map(({ case_id }) => byId.get(case_id));
    for (const planned of this.trials) {
      if (!planned || planned.size++ > 0) continue;
      this.open.set(planned.leaf.item, planned.leaf);
      this.testRun().enqueued(planned.leaf.item);
    }
  }

  private concludeBattery(called: readonly string[]): void {
    const tools = this.tree.leaves('tool');
    const names = new Set(tools.map(({ name }) => name));
    const gaps = new Map(this.job.finished?.not_measured?.map(({ tool, message }) => [tool, message]));
    const byPart = new Map<string, Finding[]>();
    for (const finding of this.job.findings) {
      const origin = originOf(finding);
      if (origin === 'manifest') continue;
      const { tool = '' } = finding;
      const part = origin === 'lint' ? 'catalog' : names.has(tool) ? `tool:${tool}` : 'protocol';
      if (!byPart.has(part)) byPart.set(part, []);
      byPart.get(part)!.push(finding);
    }
    for (const leaf of this.tree.leaves('catalog', 'protocol')) {
      const gap = leaf.kind === 'protocol' ? gaps.get(undefined) : undefined;
      this.conclude(leaf, batteryVerdict(byPart.get(leaf.kind) ?? [], gap));
    }
    const wasCalled = new Set(called);
    for (const leaf of tools) {
      const gap = gaps.get(leaf.name) ?? (wasCalled.has(leaf.name) ? undefined : 'It was not called.');
      this.conclude(leaf, batteryVerdict(byPart.get(`tool:${leaf.name}`) ?? [], gap));
    }
  }

  private conclude(leaf: Leaf, { state, note, remarks, durationMs }: Verdict, last?: TrialReport): void {
    const { item } = leaf;
    const run = this.testRun();
    this.open.delete(item);
    describe(leaf, note);
    TRACES.set(item, this.traceOf(leaf, remarks[0]?.trial ?? last));
    this.print(`${MARKS[state]} ${visible(item.label)}\x1b[0m`, item, false);
    for (const { text } of remarks) this.print(text.replace(/^/gm, '    '), item);
    if (state === 'passed') run.passed(item, durationMs);
    else if (state === 'skipped') run.skipped(item);
    else
      run[state](
        item,
        remarks.map((remark) => this.messageOf(leaf, remark)),
        durationMs,
      );
  }

  private messageOf(leaf: Leaf, { text, diff, path, location, trial }: Remark): vscode.TestMessage {
    const shown = visible(text);
    const message = diff
      ? vscode.TestMessage.diff(shown, visible(diff.expected), visible(diff.actual))
      : new vscode.TestMessage(shown);
    const place =
      location ?? ('entry' in leaf ? (path ? leaf.entry.locate(path) : leaf.entry.location) : undefined);
    if (place) message.location = new vscode.Location(uriOf(this.tree.folder, place.file), rangeOf(place));
    message.contextValue = TRACE_MARK + JSON.stringify(this.traceOf(leaf, trial));
    return message;
  }

  private traceOf(leaf: Leaf, report?: TrialReport): Trace {
    const trial = report?.metrics && { case_id: report.case_id, model: report.model, repeat: report.repeat };
    return { screen: 'trace', job: this.job.id, trial, text: leaf.kind === 'tool' ? leaf.name : undefined };
  }

  /** The output is a terminal, so a server's or model's control characters are spelt out. */
  private print(text: string, item?: vscode.TestItem, isForeign: boolean = true): void {
    this.testRun().appendOutput(
      `${isForeign ? visible(text) : text}\n`.replace(/\r?\n/g, '\r\n'),
      undefined,
      item,
    );
  }
}
