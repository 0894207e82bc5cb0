import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffBaseline, initBaseline, updateBaseline } from '../../server/src/jobs/baseline.ts';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { workspace } from '../support/cli.ts';

export const SHELF = readFileSync(join(import.meta.dirname, 'shelf-server.mjs'), 'utf8');
export const BASELINE = 'mcp-assay/shelf.baseline.json';

export const tool = (name, title = {}, rest = {}) => ({
  name,
  description: `Does the work of ${name} for one book, and says how it went.`,
  inputSchema: {
    type: 'object',
    properties: { title: { type: 'string', description: 'The title on the cover.', ...title } },
  },
  ...rest,
});

/** Lint's error: a schema that is not valid. */
export const faulty = (name) => tool(name, { maxLength: 'ten' });

export const manifestOf = (...probes) => ({ version: 1, probes });
export const answersOk = (id = 'answers', expect = { outcome: 'ok', text_matches: '^ok$' }) => ({
  id,
  probe: 'instruction-fidelity',
  access: 'read_only',
  tool: 'find_book',
  arguments: { title: 'probed' },
  expect,
});

export const declared = (file) => ({ command: process.execPath, args: ['server.mjs', file] });

/** A workspace with the shelf server, and its jobs in this process. */
export function shelf(state, files = {}) {
  const root = workspace({
    'server.mjs': SHELF,
    'shelf.txt': state,
    'mcp-assay.json': { servers: { shelf: declared('shelf.txt') } },
    ...files,
  });
  const read = (file = BASELINE) => readFileSync(join(root, file), 'utf8');
  const write = (file, content) =>
    writeFileSync(join(root, file), typeof content === 'string' ? content : JSON.stringify(content));
  const job = (work, request = {}) =>
    runJob('test', (context) => work({ root, server: {}, files: [], ...request }, context), {
      host: {
        confirm: async () => {},
        checklist: async () => {},
        pick: async () => {},
        readSecret: async () => {},
      },
      signal: new AbortController().signal,
      onEvent() {},
    });
  return {
    root,
    read,
    write,
    job,
    set: (changes) => write('shelf.txt', { ...state, ...changes }),
    init: (request = {}) => job(initBaseline, { scope: {}, ...request }),
    diff: (request?) => job(diffBaseline, request),
    update: (acknowledged, request = {}) => job(updateBaseline, { acknowledged, ...request }),
  };
}

export const reasonsFor = ({ report }, reason = 'It is meant.') =>
  report.changes.filter(({ needs_reason }) => needs_reason).map(({ id }) => ({ id, reason }));
export const rowsOf = ({ report }) =>
  report.changes.map(({ verdict, kind, subject }) => `${verdict} ${kind} ${subject}`);
