import * as vscode from 'vscode';
import { DEFAULT_CAP_USD } from '../../../server/src/formats/limits.ts';
import { ceilingText, isEditors } from '../../../server/src/formats/inspector/runs.ts';
import { count, listOf } from '../../../server/src/formats/words.ts';
import type { App } from '../app.ts';
import { startRun } from '../runs/start.ts';
import { requireTrust } from '../workspace.ts';

/** The shown run's cases once more, on the saved and rebuilt server, to see whether a patch has helped. */
export async function runAgain(app: App): Promise<void> {
  const job = app.jobs.shown.find(({ kind }) => kind === 'run');
  const events = job?.messages.flatMap((message) => (message.type === 'events' ? message.events : [])) ?? [];
  const plan = events.find((event) => event.type === 'plan');
  if (!job || !plan || !requireTrust()) return;
  const { loadCases } = await import('../run-files.ts');
  const planned = new Set(plan.trials.map(({ case_id }) => case_id));
  const cases = (await loadCases(job.subject.folder.uri.fsPath, []))
    .map((loaded) => loaded.case.case_id)
    .filter((id) => planned.has(id));
  if (cases.length === 0) throw new Error("None of this run's cases is in this folder's case files.");
  const [surface] = events.flatMap((each) =>
    each.type === 'trial' && each.event.type === 'trial' ? (each.event.surface_name ?? []) : [],
  );
  const repeat = plan.trials.reduce((most, trial) => Math.max(most, trial.repeat), 1);
  const asked = [...new Set(plan.trials.map(({ model }) => model))].filter((id) => id.includes(':'));
  const maxCost = plan.estimate?.cap_usd ?? DEFAULT_CAP_USD;
  const mode = plan.mode === 'schema' ? 'schema' : 'live';

  // A changed text makes every cassette stale, so after a replay a model must be asked: that is new spending.
  const isNew = plan.mode !== mode && asked.length > 0;
  const models = isNew ? await app.models.require('run', job.subject.folder) : asked;
  if (!models) return;
  if (isNew || !models.every(isEditors)) {
    const question = `Run ${count(cases.length, 'case')} on ${listOf(models)}?`;
    const why = isNew ? ' A replay cannot show what a changed text does to a model.' : '';
    const detail = `${ceilingText(models, maxCost)}.${why}`;
    if (!(await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Run'))) return;
  }
  await startRun(app, job.subject, { mode, cases, models, repeat, surface, maxCost });
}
