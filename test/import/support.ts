// One story of calls, told in each format. A step is [tool, arguments, result, isError].
import { importTranscripts } from '../../server/src/jobs/import.ts';
import { runJob } from '../../server/src/jobs/run-job.ts';
import { workspace } from '../support/cli.ts';

export const REQUEST = 'Close the export bug, s’il te plaît';
export const STORY = [
  ['find_issues', { query: 'export bug' }, '{"issues": [], "total": 0}'],
  ['find_issues', { query: 'export' }, 'Error: the index is rebuilding', true],
  ['list_issues', {}, '[{"id": "A-7"}]'],
  ['get_job', { id: 1, wait: false }, 'running'],
  ['get_job', { wait: false, id: 1 }, 'done'],
];

export const jsonl = (records) => `${records.map((record) => JSON.stringify(record)).join('\n')}\n`;
const idOf = (session, index) => `call_${session}_0x${index}`.padEnd(24, 'x');
const prefixed = (tool) => `mcp__tracker__${tool}`;
const timeOf = (seconds) => new Date(Date.UTC(2026, 5, 1, 0, 0, seconds)).toISOString();

export function claudeCode(steps = STORY, session = 's', request = REQUEST) {
  let lines = 0;
  const line = (type, message) => ({
    type,
    sessionId: session,
    uuid: `${session}-${lines}`,
    timestamp: timeOf(lines++),
    message: { role: type, ...message },
  });
  const usage = { input_tokens: 10, cache_read_input_tokens: 90, output_tokens: 5 };
  const reply = (index, block) =>
    line('assistant', { id: `msg_${idOf(session, index)}`, model: 'a-model', usage, content: [block] });
  return [
    { type: 'file-history-snapshot', snapshot: {} },
    line('user', { content: request }),
    ...steps.flatMap(([tool, input, text, is_error], index) => [
      reply(index, { type: 'text', text: 'Let me look.' }),
      reply(index, {
        type: 'tool_use',
        id: idOf(session, index),
        name: /^[A-Z]/.test(tool) ? tool : prefixed(tool),
        input,
      }),
      line('user', {
        content: [
          {
            type: 'tool_result',
            tool_use_id: idOf(session, index),
            content: [{ type: 'text', text }],
            is_error,
          },
        ],
      }),
    ]),
    reply('end', { type: 'text', text: 'Done.' }),
  ];
}

export function chat(steps = STORY, session = '') {
  return [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: REQUEST + session },
    ...steps.flatMap(([tool, input, content], index) => [
      {
        role: 'assistant',
        content: null,
        tool_calls: [
          {
            id: `call_${index}`,
            type: 'function',
            function: { name: prefixed(tool), arguments: JSON.stringify(input) },
          },
        ],
      },
      { role: 'tool', tool_call_id: `call_${index}`, content },
    ]),
    { role: 'assistant', content: 'Done.' },
  ];
}

/** As a proxy logs it: every request holds the whole history. */
export const chatLog = (messages) =>
  messages.flatMap((message, index) =>
    message.role === 'assistant'
      ? { request: { messages: messages.slice(0, index) }, response: { choices: [{ message }] } }
      : [],
  );

export function responses(steps = STORY) {
  return [
    { role: 'user', content: [{ type: 'input_text', text: REQUEST }] },
    ...steps.flatMap(([tool, input, output], index) => [
      { type: 'function_call', call_id: `c${index}`, name: prefixed(tool), arguments: JSON.stringify(input) },
      { type: 'function_call_output', call_id: `c${index}`, output },
    ]),
    { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] },
  ];
}

export const chainedResponses = (items = responses()) =>
  items.flatMap((item, index) =>
    index % 2
      ? []
      : {
          request: { input: [item], previous_response_id: index ? `resp_${index - 2}` : undefined },
          response: { id: `resp_${index}`, output: [items[index + 1]] },
        },
  );

export const hostedResponse = (steps = STORY) => ({
  input: REQUEST,
  output: steps.map(([name, input, text, isError], index) => ({
    type: 'mcp_call',
    id: `mcp_${index}`,
    server_label: 'tracker',
    name,
    arguments: JSON.stringify(input),
    output: isError ? null : text,
    error: isError ? text : null,
  })),
});

export const atif = (steps = STORY) => ({
  schema_version: 'ATIF-v1.7',
  agent: { name: 'an-agent', version: '1', model_name: 'a-model' },
  steps: [
    { step_id: 1, source: 'user', message: REQUEST },
    ...steps.map(([tool, input, content], index) => ({
      step_id: index + 2,
      source: 'agent',
      message: '',
      tool_calls: [{ tool_call_id: `c${index}`, function_name: prefixed(tool), arguments: input }],
      observation: { results: [{ source_call_id: `c${index}`, content }] },
    })),
  ],
});

export const span = (spanId, start, attributes, more = {}) => ({
  traceId: 'ab'.repeat(16),
  spanId,
  startTimeUnixNano: `${1780000000 + start}000000000`,
  endTimeUnixNano: `${1780000000 + start}250000000`,
  attributes: Object.entries(attributes).map(([key, value]) => ({
    key,
    value: { stringValue: typeof value === 'string' ? value : JSON.stringify(value) },
  })),
  ...more,
});
export const otlp = (spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

/** Each call has the agent's span and the MCP client's below it, and the last comes first. */
export function spans(steps = STORY) {
  const asking = [{ role: 'user', parts: [{ type: 'text', content: REQUEST }] }];
  return [
    span('chat', 0, { 'gen_ai.operation.name': 'chat', 'gen_ai.input.messages': asking }),
    ...steps.flatMap(([tool, input, result, isError], index) => [
      span(`t${index}`, index + 1, {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': prefixed(tool),
        'gen_ai.tool.call.arguments': input,
        'gen_ai.tool.call.result': result,
      }),
      span(
        `m${index}`,
        index + 1,
        { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': tool },
        { parentSpanId: `t${index}`, status: { code: isError ? 2 : 1 } },
      ),
    ]),
  ].reverse();
}

export async function importIn(root, request = {}) {
  const events = [];
  const result = await runJob(
    'import',
    (context) => importTranscripts({ root, files: ['.'], ...request }, context),
    {
      host: {},
      signal: new AbortController().signal,
      onEvent: (event) => events.push(event),
    },
  );
  const tool = (name) => result.report.tools.find((each) => each.name === name);
  return { ...result, root, events, tool };
}

export const imported = (files, request?) => importIn(workspace(files), request);
