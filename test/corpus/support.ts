import { join } from 'node:path';
import { collectCorpus, replayCorpus } from '../../server/src/jobs/corpus.ts';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { projectRoot } from '../support/cli.ts';

export const ORCHARD = join(projectRoot, 'test/probe/fixtures/orchard.mjs');
export const PATHS = { targets: 'targets.json', corpus: 'corpus', evidence: 'evidence' };

export const orchard = (name, ...modes) => ({ name, command: process.execPath, args: [ORCHARD, ...modes] });
export const targetsOf = (...targets) => ({ format: 'mcp-assay.corpus-targets/1', targets });

async function run(job, request) {
  const notes = [];
  const result = await runJob('corpus', (context) => job({ ...PATHS, ...request }, context), {
    host: { confirm: async () => undefined, readSecret: async () => undefined },
    signal: new AbortController().signal,
    onEvent: ({ type, text }) => type === 'note' && notes.push(text),
  });
  return { ...result, notes };
}

export const collect = (root, out = 'corpus') => run(collectCorpus, { root, out });
export const replay = (root, out = 'evidence') => run(replayCorpus, { root, out });
