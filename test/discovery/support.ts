import { resolveTarget } from '../../server/src/jobs/target.ts';

/** Resolves a target as a job would. `answers` maps a host's method to its answer; nobody is there otherwise. */
export async function resolveIn(root, server = {}, answers = {}, request = {}) {
  const notes = [];
  const asked = [];
  const host = Object.fromEntries(
    ['confirm', 'pick', 'input', 'readSecret', 'storeSecret'].map((method) => [
      method,
      async (question) => {
        asked.push({ method, ...question });
        return typeof answers[method] === 'function' ? answers[method](question) : answers[method];
      },
    ]),
  );
  const context = { host, emit: (event) => notes.push(event.text), keepSecret() {} };
  const target = await resolveTarget({ root, server, ...request }, context);
  const { command, args = [], url } = target.launch;
  return { ...target, notes, asked, line: url ?? [command, ...args].join(' ') };
}
