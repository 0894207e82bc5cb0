import * as vscode from 'vscode';
import type { FromBaseline } from '../../../server/src/formats/inspector/baseline.ts';
import type { App } from '../app.ts';
import { uriOf } from '../positions.ts';
import { askAboutMutation, isSandboxed } from '../testing/mutation.ts';
import { requireTrust } from '../workspace.ts';

export function registerBaseline(app: App): void {
  app.inspector.channel<never, FromBaseline>('baseline', (message) =>
    message.type === 'start' ? start(app, message) : reveal(app, message),
  );
}

async function start(app: App, { action, acknowledged }: FromBaseline & { type: 'start' }): Promise<void> {
  const subject = requireTrust() && (await app.currentSubject());
  if (!subject) return;
  const tree = await app.natives.testing.treeAsOf(subject.folder.uri);
  // A baseline is of all the probes, so there is no running only the others.
  const allowMutation = await askAboutMutation(tree?.leaves('probe', 'protocol').filter(isSandboxed) ?? []);
  if (allowMutation === undefined) return;
  const job = await app.jobs.start('baseline', subject, { action, acknowledged, allowMutation });
  await job?.ended;
}

async function reveal(
  { jobs, inspector }: App,
  { job: jobId, id }: FromBaseline & { type: 'reveal' },
): Promise<unknown> {
  const job = jobs.get(jobId);
  const events = job?.messages.flatMap((message) => (message.type === 'events' ? message.events : []));
  const report = events?.findLast((event) => event.type === 'baseline')?.report;
  if (!job || report?.file === undefined) return;
  const viewColumn = inspector.otherColumn;
  if (id === undefined)
    return vscode.window.showTextDocument(uriOf(job.subject.folder, report.file), { viewColumn });
  const { location, kind } = report.changes.find((change) => change.id === id) ?? {};
  // A cassette is not edited, so there is no move of its lines to follow.
  return (
    location &&
    job.places.reveal({ ...location, read_only: location.read_only || kind === 'claim' }, viewColumn)
  );
}
