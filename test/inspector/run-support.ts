import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { JOBS } from '../../server/src/worker/jobs.ts';
import { nextMove } from '../editor/fixtures/scripted-model/reader.cjs';
import { TRACKER } from '../run/support.ts';
import { projectRoot, workspace } from '../support/cli.ts';

export const READER = 'vscode:test/scripted-reader';

const example = (name) => readFileSync(join(projectRoot, 'examples/issue-tracker', name), 'utf8');

/** The example's suite and configuration, with its server as one file. */
export function exampleWorkspace(files = {}) {
  const servers = { 'issue-tracker': { command: process.execPath, args: ['server.mjs'] } };
  return workspace({
    'server.mjs': TRACKER,
    'mcp-assay.json': { ...JSON.parse(example('mcp-assay.json')), servers },
    'tracker.cases.json': example('tracker.cases.json'),
    ...files,
  });
}

/** Answers as the editor would with the scripted model. */
export async function reader({ messages, tools }) {
  const results = messages.flatMap(({ results = [] }) => results.map(({ text }) => text));
  const { text = '', ...call } = nextMove(messages[1].text, tools, results);
  return { text, calls: text ? [] : [{ id: `c${results.length}`, ...call }], modelId: 'scripted-reader' };
}

/** One of the editor's jobs, in this process. */
export async function editorJob(kind, root, request, host = { askEditorModel: reader }) {
  const events = [];
  const result = await runJob(
    kind,
    (context) => JOBS[kind]({ root, server: {}, files: [], ...request }, context),
    {
      host: { readSecret: async () => undefined, ...host },
      signal: new AbortController().signal,
      onEvent: (event) => events.push(event),
      traceRoot: root,
    },
  );
  return { ...result, kind, events, ofType: (type) => events.filter((event) => event.type === type) };
}
