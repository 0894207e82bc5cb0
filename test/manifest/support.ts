import { join } from 'node:path';
import { probe } from '../../server/src/jobs/probe.ts';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { projectRoot, workspace } from '../support/cli.ts';

export const MANIFEST = 'mcp-eval.manifest.json';

export const fixture = (name) => [process.execPath, join(import.meta.dirname, 'fixtures', name)];
export const scripted = (script = {}) => [...fixture('scripted-server.mjs'), JSON.stringify(script)];
export const reference = (name) => [
  process.execPath,
  join(projectRoot, 'node_modules/@modelcontextprotocol', name, 'dist/index.js'),
];

/** A call to the scripted server, which answers with these acts in turn. */
export const play = (...acts) => ({ tool: 'play', arguments: { acts } });
export const ok = {};
export const isError = (text = 'No.') => ({ result: { content: [{ type: 'text', text }], isError: true } });
export const rpcError = (code, more = {}) => ({ error: { code, message: 'No.', ...more } });

export const manifestOf = (probes, more = {}) => ({
  version: 1,
  ...more,
  probes: probes.map((each, index) => ({ id: `case-${index}`, access: 'read_only', ...each })),
});

/** Runs the cases alone, as a job in this process. `server` is a command or a URL. */
export async function runCases(probes, server = scripted(), { manifest = {}, files = {}, ...request } = {}) {
  const root = workspace({ [MANIFEST]: manifestOf(probes, manifest), ...files });
  const events = [];
  const choice = typeof server === 'string' ? { url: server } : { command: server };
  const result = await runJob(
    'probe',
    (context) => probe({ root, server: choice, gateOnly: true, ...request }, context),
    {
      host: { readSecret: async () => undefined, checklist: async () => undefined },
      signal: new AbortController().signal,
      onEvent: (event) => events.push(event),
    },
  );
  return { ...result, root, events, verdicts: result.report?.cases.map(verdictOf) };
}

const verdictOf = ({ passed, reason, not_exercised }) =>
  passed ? (not_exercised ? 'not exercised' : 'pass') : reason;
