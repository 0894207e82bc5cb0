import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type {
  FromPatch,
  PatchJob,
  ToPatch,
  TrialChoice,
  Work,
} from '../../../server/src/formats/inspector/patch.ts';
import {
  textAt,
  topicOf,
  type Topic,
  type TopicInFile,
} from '../../../server/src/formats/inspector/topic.ts';
import type { ExperimentRequest, JobRequests } from '../../../server/src/formats/job.ts';
import { workspacePath } from '../../../server/src/workspace/files.ts';
import type { App } from '../app.ts';
import type { Subject } from '../jobs/job.ts';
import { startWithModels } from '../runs/start.ts';
import { requireTrust } from '../workspace.ts';
import { chooseTool } from './choose-tool.ts';

const KEY = 'patch/1';

/** The client's side of Patch. Coming to a description starts nothing: only the screen's buttons do. */
export class Patches {
  private readonly post: (message: ToPatch) => void;
  /** By subject. */
  private readonly works: Record<string, Work>;

  constructor(private readonly app: App) {
    const { context, inspector, jobs } = app;
    this.works = context.workspaceState.get(KEY, {});
    this.post = inspector.channel<ToPatch, FromPatch>('patch', (message) => this.receive(message));
    context.subscriptions.push(
      inspector.onDidSync(() => this.post({ type: 'work', work: this.work })),
      jobs.onEvents(({ job, events }) => {
        const work = this.works[keyOf(job.subject)];
        if (!events.some(({ type }) => type === 'improved') || work?.jobs.improve !== job.id) return;
        // It works on the text that most failures are blamed on, which may be a parameter's.
        const [change] = job.changes;
        if (change && (change.tool !== work.topic.tool || change.pointer !== work.topic.pointer)) {
          const { tool, pointer, before = '' } = change;
          Object.assign(work, { topic: { tool, pointer, before, problems: [] }, jobs: { improve: job.id } });
        }
        this.changed();
      }),
    );
  }

  /** From a quick fix. */
  async openInFile({ uri, isCatalog, topic }: TopicInFile): Promise<void> {
    if (!requireTrust()) return;
    const file = vscode.Uri.parse(uri);
    const folder = vscode.workspace.getWorkspaceFolder(file);
    if (!folder) return void vscode.window.showInformationMessage("Open this file's folder first.");
    await this.app.restored;
    const toolsFile = isCatalog ? workspacePath(folder.uri.fsPath, file.fsPath) : undefined;
    this.open(this.app.jobs.subjectIn(folder), { topic, toolsFile });
  }

  async improve(): Promise<void> {
    await this.app.restored;
    const subject = requireTrust() && (await this.app.currentSubject());
    const tools = this.app.inspector.catalog?.catalog.tools;
    const chosen = subject && (await chooseTool(tools ?? []));
    if (!chosen) return;
    const { tool } = chosen;
    const pointer = '/description';
    const before = tool === undefined ? undefined : textAt(tools, tool, pointer);
    this.open(subject, { topic: { tool, pointer, before, problems: [] }, wantsImprove: true });
  }

  private get work(): Work | undefined {
    const { subject } = this.app.jobs;
    return subject && this.works[keyOf(subject)];
  }

  /** Drafts and verdicts were paid for, so they stay for as long as the text is the same. */
  private open(subject: Subject, start: Pick<Work, 'topic' | 'toolsFile' | 'wantsImprove'>): void {
    const last = this.works[keyOf(subject)];
    const isSame = last && last.toolsFile === start.toolsFile && isSameText(last.topic, start.topic);
    const { id, visit, jobs, tried }: Omit<Work, 'topic'> = isSame
      ? last
      : { id: randomUUID(), visit: 0, jobs: {} };
    this.works[keyOf(subject)] = { id, visit: visit + 1, jobs, tried, ...start };
    this.app.jobs.select(subject);
    this.changed();
    this.app.inspector.show({ screen: 'patch' });
  }

  private changed(): void {
    void this.app.context.workspaceState.update(KEY, this.works);
    this.post({ type: 'work', work: this.work });
  }

  private async receive(message: FromPatch): Promise<unknown> {
    const { app, work } = this;
    const { subject } = app.jobs;
    if (message.type === 'chooseTool') return this.improve();
    if (message.type === 'copy') return vscode.env.clipboard.writeText(message.text);
    if (message.type === 'open') {
      const job = app.jobs.get(message.job);
      const finding = job?.findings[message.finding];
      const patch = finding?.patches?.[message.patch ?? -1];
      const topic = finding && topicOf(finding, patch, app.inspector.catalog?.catalog.tools);
      return topic && this.open(job.subject, { topic });
    }
    if (!work || !subject) return undefined;
    if (message.type === 'apply' || message.type === 'reveal') return this.goToSource(work, message);
    if (message.type === 'draftCases')
      return app.drafting.draftCases(undefined, [work.topic.tool!], work.toolsFile);

    const models = requireTrust() && (await app.models.require('run', subject.folder));
    if (!models) return undefined;
    const { toolsFile, topic } = work;
    const { tool, pointer, problems } = topic;
    const start = async <Kind extends PatchJob>(
      kind: Kind,
      request: Omit<JobRequests[Kind], 'root' | 'server'>,
    ): Promise<void> => {
      const job = await startWithModels(app, kind, subject, request);
      if (!job) return;
      work.jobs[kind] = job.id;
      work.applied = undefined;
      if (message.type === 'try') work.tried = message.text;
      else work.drafted = work.visit;
      this.changed();
    };
    if (message.type === 'improve')
      return start('improve', { ...(await experimentOf(subject, work, message.choice)), models, tool });
    if (tool === undefined) return undefined;
    if (message.type === 'describe')
      return start('describe', {
        tool,
        pointer,
        problems,
        toolsFile,
        model: models[0],
        maxCost: message.maxCost,
      });
    if (message.type !== 'try') return undefined;
    const operations = [{ op: 'set' as const, pointer: `/tools/0${pointer}`, value: message.text }];
    return start('try', {
      ...(await experimentOf(subject, work, message.choice)),
      models,
      patch: { tool, operations },
    });
  }

  private async goToSource(
    work: Work,
    { type, job: id, text }: Extract<FromPatch, { type: 'apply' | 'reveal' }>,
  ): Promise<void> {
    const job = this.app.jobs.get(id);
    const { location, patch } = job?.changes.find(({ after }) => after === text) ?? {};
    const { otherColumn } = this.app.inspector;
    if (type === 'reveal') return location && job?.places.reveal(location, otherColumn);
    if (!job || !patch) return;
    work.applied = { text, outcome: await job.places.apply(patch, otherColumn) };
    this.changed();
  }
}

function keyOf({ folder, server }: Subject): string {
  return `${folder.uri} ${server?.id ?? ''}`;
}

function isSameText(one: Topic, other: Topic): boolean {
  return (
    one.tool !== undefined &&
    one.tool === other.tool &&
    one.pointer === other.pointer &&
    one.before === other.before
  );
}

async function experimentOf(
  { folder }: Subject,
  { toolsFile, topic: { tool } }: Work,
  { atStake, repeat, maxCost, surface, estimateOnly }: TrialChoice,
): Promise<Omit<ExperimentRequest, 'root' | 'server'>> {
  const own =
    atStake && tool !== undefined
      ? await (await import('../run-files.ts')).casesOf(folder.uri.fsPath, tool)
      : [];
  const cases = own.length > 0 ? own.map(({ case_id }) => case_id) : undefined;
  return { files: [], cases, toolsFile, repeat, maxCost, surface, estimateOnly };
}
