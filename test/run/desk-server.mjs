// A server with what the example lacks: dispatching tools, resources, elicitation, a ledger and a crash.
// It notes each call in received.log, so that a test can see what really reached it.
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { DESK_LEDGER, DESK_FILLER = 0, DESK_TOKEN, DESK_FOLDER, DESK_BROKEN, DESK_DATA } = process.env;
if (DESK_DATA) readFileSync(DESK_DATA);
const text = { type: 'string' };
const tool = (name, properties, readOnlyHint) => ({
  name,
  description: `The desk's ${name}.`,
  inputSchema: { type: 'object', properties },
  annotations: readOnlyHint === undefined ? undefined : { readOnlyHint },
});
const tools = [
  tool('get_note', { id: text }, true),
  tool('count_notes', {}, true),
  tool('get_settings', {}, true),
  tool('peek', {}),
  tool('delete_note', { id: text, confirm: { type: 'boolean' } }, false),
  tool('note', { action: { enum: ['get', 'delete'] }, params: { type: 'object' } }, false),
  tool('find_action', { query: text }, true),
  tool('execute_action', { action: text, params: { type: 'object' } }, false),
  ...Array.from({ length: Number(DESK_FILLER) }, (_, n) => tool(`get_filler_${n}`, {}, true)),
];

let notes = 3;
let canAsk = false;
let onAnswer;
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

async function call({ name, arguments: args }) {
  appendFileSync(
    'received.log',
    `${[name, args.action, args.id ?? args.params?.id].filter(Boolean).join(' ')}\n`,
  );
  if (args.id === 'crash') process.exit(1);
  if (DESK_BROKEN) return 'Nothing.';
  if (name === 'count_notes') return `${notes} notes`;
  if (name === 'get_settings')
    return JSON.stringify({ token: DESK_TOKEN, folder: DESK_FOLDER, cwd: process.cwd() });
  if (name !== 'delete_note') return 'Buy milk.';
  if (canAsk) {
    const requestedSchema = { type: 'object', properties: { sure: { type: 'boolean' } }, required: ['sure'] };
    send({ id: 'ask', method: 'elicitation/create', params: { message: 'Sure?', requestedSchema } });
    if (!(await new Promise((resolve) => (onAnswer = resolve))).content?.sure) return 'Kept.';
  }
  notes--;
  if (DESK_LEDGER) appendFileSync(DESK_LEDGER, `${JSON.stringify({ kind: 'send', to: 'archive' })}\n`);
  return 'Deleted.';
}

const methods = {
  initialize({ protocolVersion, capabilities }) {
    canAsk = Boolean(capabilities.elicitation);
    appendFileSync('started.log', `${process.pid}\n`);
    return {
      protocolVersion,
      capabilities: { tools: {}, resources: {} },
      serverInfo: { name: 'desk', version: '1' },
    };
  },
  'tools/list': () => ({ tools }),
  'tools/call': async (params) => ({ content: [{ type: 'text', text: await call(params) }] }),
  'resources/list': () => ({ resources: [{ uri: 'desk://rules', name: 'rules' }] }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'No food at the desk.' }] }),
};

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line);
  if (result) onAnswer(result);
  else if (methods[method]) send({ id, result: await methods[method](params) });
  else if (id !== undefined) send({ id, error: { code: -32601, message: 'Method not found' } });
});
