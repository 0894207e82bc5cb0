// A server that is whatever the JSON file in its first argument says, read at each start.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const {
  name = 'shelf',
  tools,
  prompts,
  answer = 'ok',
  down,
} = JSON.parse(readFileSync(process.argv[2], 'utf8'));
if (down) process.exit(1);

const methods = {
  initialize: () => ({
    protocolVersion: '2025-11-25',
    capabilities: { tools: {}, ...(prompts && { prompts: {} }) },
    serverInfo: { name, version: '1' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools }),
  ...(prompts && { 'prompts/list': () => ({ prompts }) }),
  'tools/call'(params) {
    if (params.arguments?.title === 'probed' && answer === 'crash') process.exit(1);
    const isKnown = tools.some((tool) => tool.name === params?.name);
    return {
      content: [{ type: 'text', text: isKnown ? answer : 'There is no such tool.' }],
      isError: !isKnown,
    };
  },
};
createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const reply = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
});
