import { cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { session } from '../../server/src/jobs/session.ts';

const libraries = join(import.meta.dirname, '../../node_modules');
export const EVERYTHING = [
  process.execPath,
  join(libraries, '@modelcontextprotocol/server-everything/dist/index.js'),
];
export const WORKSHOP = [process.execPath, 'workshop.mjs'];

/** The lasting job in this process, in a scratch folder that holds the fixtures. `answers.confirm` is the user's word. */
export function openSession(command, onEvent = (_event) => {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'mcp assay ')));
  cpSync(join(import.meta.dirname, 'fixtures'), root, { recursive: true });
  symlinkSync(libraries, join(root, 'node_modules'), 'junction');
  const [events, asked, answers] = [[], [], { confirm: true }];
  const stop = new AbortController();
  let serve;
  const serving = new Promise((resolve) => (serve = resolve));
  const host = {
    confirm: async (question) => (asked.push(question), answers.confirm),
    openBrowser: async (page) => (asked.push(page), true),
    readSecret: async () => undefined,
  };
  const ended = runJob('session', (context) => session({ root, server: { command } }, context, { serve }), {
    host,
    signal: stop.signal,
    onEvent: (event) => (events.push(event), onEvent(event)),
  });
  const send = async (order) => (await serving)(order);
  let lastId = 0;
  return {
    root,
    events,
    asked,
    answers,
    send,
    last: (type) => events.findLast((event) => event.type === type),
    /** The params of the last request of this method, as they went to the server. */
    sent: (method) =>
      events
        .filter((event) => event.direction === 'sent')
        .map(({ text }) => JSON.parse(text))
        .findLast((message) => message.method === method)?.params,
    async call(name, args = {}, kind = 'tool', id = `call-${++lastId}`) {
      await send({ type: 'call', id, kind, name, arguments: args });
      return events.findLast((event) => event.type === 'called' && event.id === id).outcome;
    },
    async close() {
      stop.abort();
      await ended;
      rmSync(root, { recursive: true, force: true });
    },
  };
}
