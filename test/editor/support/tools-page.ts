// The Tools screen in plain Chromium, on the real lasting job. This file stands in for the extension host.
import { CallMemory } from '../../../client/src/tools/memory.ts';
import { withoutSecrets } from '../../../server/src/jobs/session/secret-arguments.ts';
import { openSession } from '../../session/support.ts';
import { openPage } from './page.ts';

export async function openTools(options = {}) {
  const stored = new Map();
  const memory = new CallMemory(
    { get: (key) => stored.get(key), update: async (key, value) => void stored.set(key, value) },
    'here',
  );
  let job;
  let posting = Promise.resolve();
  const post = (...messages) => (posting = posting.then(() => view.post(...messages)).catch(() => {}));
  const own = (message) => ({ type: 'screen', screen: 'tools', message });
  const sync = () =>
    post(
      { type: 'subject' },
      own({ type: 'memory', folder: 'here', ...memory.kept }),
      { type: 'jobs', jobs: [{ id: job.root, kind: 'session' }] },
      { type: 'events', job: job.root, events: job.events.slice() },
    );

  async function onMessage({ type, message }) {
    if (type === 'ready' && job) sync();
    if (message?.type === 'draft')
      memory.keepDraft(message.key, withoutSecrets(message.arguments, message.schema));
    if (message?.type !== 'command' || !job) return;
    const value = await job.send(message.command.type === 'restart' ? { type: 'connect' } : message.command);
    post(own({ type: 'reply', ticket: message.ticket, value }));
  }
  const view = await openPage({ ...options, onMessage });
  await post({ type: 'navigate', to: { screen: 'tools' } });

  return {
    ...view,
    stored,
    async connect(command) {
      await job?.close();
      job = undefined;
      job = openSession(command, (event) => {
        if (job) post({ type: 'events', job: job.root, events: [event] });
        if (memory.take(event)) post(own({ type: 'history', history: memory.kept.history }));
      });
      sync();
      await job.send({ type: 'connect' });
      await posting;
      return job;
    },
    async close() {
      await job?.close();
      await view.close();
    },
  };
}
