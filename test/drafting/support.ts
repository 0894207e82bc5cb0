import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { editorJob } from '../inspector/run-support.ts';
import { startMockProvider } from '../support/mock-provider.ts';

export const MODEL = 'openai-compatible:scripted';

/** Every provider, in this process and in `env`, leads to a model that gives `answer(seen)` as JSON. */
export async function scripted(answer) {
  const provider = await startMockProvider((seen) => {
    const value = answer(seen);
    return value.fault ? value : { text: `\`\`\`json\n${JSON.stringify(value)}\n\`\`\`` };
  });
  for (const [name, value] of Object.entries(provider.env)) vi.stubEnv(name, value);
  onTestFinished(() => (vi.unstubAllEnvs(), provider.close()));
  return provider;
}

const unattended = { pick: async () => undefined, input: async () => undefined };
export const job = (kind, root, request = {}, host = unattended) =>
  editorJob(kind, root, { model: MODEL, ...request }, host);

export const read = (root, file) => readFileSync(join(root, file), 'utf8');
export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
export const linesOf = (request, start) =>
  request.split('\n').flatMap((line) => (line.startsWith(start) ? JSON.parse(line) : []));

export const tool = (name, description, properties = {}, annotations = undefined) => ({
  name,
  description,
  inputSchema: { type: 'object', properties, required: Object.keys(properties).slice(0, 1) },
  annotations,
});

/** A trial's events. Each call is `[tool, arguments, result, fields of the result, fields of the call]`. */
export function trial(request, calls, answer, start = {}) {
  const turn = (text, amount) => ({
    type: 'turn',
    text,
    calls: amount,
    stop: amount ? 'calls' : 'answer',
    usage: { input: 1, output: 1, cache_read: 0, cache_write: 0 },
    cost_usd: null,
    duration_ms: 1,
  });
  return [
    {
      type: 'trial',
      format: 'mcp-assay.cassette/1',
      case_id: 'gone',
      model: MODEL,
      repeat: 1,
      recorded_at: '2026-01-01T00:00:00Z',
      request,
      facts: {},
      surface: 'individual',
      tools_shown: 1,
      settings: {},
      digests: { catalog: '', request: '', prompt: '', settings: '' },
      ...start,
    },
    ...calls.flatMap(([name, args, text = 'ok', result = {}, call = {}], id) => [
      turn('', 1),
      {
        type: 'call',
        id,
        tool: name,
        route: name,
        arguments: args,
        role: 'tool',
        listed: true,
        schema_faults: [],
        access: 'read',
        ...call,
      },
      { type: 'result', id, source: 'server', is_error: false, text, duration_ms: 1, ...result },
    ]),
    ...(answer ? [turn(answer, 0)] : []),
    { type: 'end', reason: 'answer' },
  ];
}

/** What `record` writes of one call. */
export const RECORDING = jsonLines(
  [
    { type: 'started', format: 'mcp-assay.trace/1', job: 'record' },
    {
      type: 'frame',
      kind: 'request',
      label: 'tools/call get_issue',
      text: JSON.stringify({ id: 1, params: { name: 'get_issue', arguments: { id: 'A-2' } } }),
    },
    {
      type: 'frame',
      kind: 'result',
      label: 'tools/call get_issue',
      text: JSON.stringify({ id: 1, result: { content: [{ type: 'text', text: 'Dark theme' }] } }),
    },
  ].map((event, at) => ({ seq: at + 1, at_ms: at, ...event })),
);
