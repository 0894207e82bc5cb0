import { editorJob } from '../inspector/run-support.ts';
import { workspace } from '../support/cli.ts';

export const MODEL = 'vscode:test/scripted';

export const tool = (name, description) => ({
  name,
  description,
  inputSchema: { type: 'object', properties: { key: { type: 'string' } } },
  annotations: { readOnlyHint: true },
});

export const TOOLS = [
  tool('get_order', 'Shows one order and its parcel.'),
  tool('get_invoice', 'Shows one record.'),
  tool('get_salary', 'Shows a salary.'),
];

/** So many cases that speak of `topic` and expect a call of `name`. */
export const casesOn = (topic, name, amount, expected = {}) =>
  Array.from({ length: amount }, (_, n) => ({
    case_id: `${topic}-${n}`,
    request: `${topic} number ${n}`,
    expected: { calls: [{ tool: name }], ...expected },
  }));

/** Knows no case. It takes the last tool whose description has the request's first word, or else the first tool. */
export function byDescription(request, tools) {
  return (tools.findLast(({ description = '' }) => description.includes(request.split(' ')[0])) ?? tools[0])
    .name;
}

export const invoiceAs = (description) => ({ tools: { get_invoice: { description } } });

/** A catalog, cases and a model in this process. `choose` names a tool, or throws for an outage. */
export function shop(cases, { choose = byDescription, draft, files = {} } = {}) {
  const root = workspace({
    'tools.json': JSON.stringify({ tools: TOOLS }, null, 2),
    'shop.cases.json': { cases },
    ...files,
  });
  const asked = [];
  const askEditorModel = async (request) => {
    const { messages, tools } = request;
    asked.push(request);
    if (tools.length === 0) return { text: draft(messages[1].text), calls: [], modelId: 'scripted' };
    if (messages.length > 2) return { text: 'Here it is.', calls: [], modelId: 'scripted' };
    const name = choose(messages[1].text, tools);
    if (name === undefined) return { fault: { kind: 'outage', message: 'Down.' } };
    return { text: '', calls: [{ id: 'c', name, input: {} }], modelId: 'scripted' };
  };
  const job = (kind, request) =>
    editorJob(
      kind,
      root,
      { toolsFile: 'tools.json', models: [MODEL], model: MODEL, retries: 0, ...request },
      { askEditorModel },
    );
  return { root, asked, job };
}
