import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ImportReport } from '../../server/src/formats/import-report.ts';
import { TrialEvent } from '../../server/src/formats/trial.ts';
import { metricsOf } from '../../server/src/judge/metrics.ts';
import { readTrace } from '../../server/src/judge/trace.ts';
import { SeenKeys } from '../../server/src/transcripts/seen-keys.ts';
import {
  atif,
  chainedResponses,
  chat,
  chatLog,
  claudeCode,
  hostedResponse,
  imported,
  jsonl,
  otlp,
  REQUEST,
  responses,
  span,
  spans,
  STORY,
} from './support.ts';

const pretty = (value) => JSON.stringify(value, null, 2);
const countsOf = ({ tools }) =>
  tools.map(({ server, name, calls, errors, empty, retries, polls, called_instead }) => [
    `${server} ${name}`,
    [calls, errors, empty, retries, polls],
    ...called_instead.map((each) => each.name),
  ]);
const COUNTS = [
  ['tracker find_issues', [2, 1, 1, 1, 0], 'list_issues'],
  ['tracker get_job', [2, 0, 0, 0, 1]],
  ['tracker list_issues', [1, 0, 0, 0, 0]],
];
const eventsIn = (root, { trace }) =>
  readFileSync(join(root, trace), 'utf8')
    .trim()
    .split('\n')
    .map((line) => TrialEvent.parse(JSON.parse(line)));

test.each([
  ['Claude Code', 'claude-code', jsonl(claudeCode())],
  [
    'Claude Code with a BOM, CRLF and blank lines',
    'claude-code',
    `\uFEFF\r\n${jsonl(claudeCode()).replaceAll('\n', '\r\n\r\n')}`,
  ],
  ['Claude Code as a list', 'claude-code', pretty(claudeCode())],
  ['Claude Code through jq', 'claude-code', `\uFEFF${claudeCode().map(pretty).join('\n')}`],
  ['Claude Code with every line twice', 'claude-code', jsonl(claudeCode().flatMap((line) => [line, line]))],
  [
    'a log with NaN, a comment and trailing commas',
    'openai-chat',
    `// saved\n${jsonl(chatLog(chat())).replaceAll('}\n', ',"cost":NaN,},\n')}`,
  ],
  ['a chat', 'openai-chat', pretty({ messages: chat() })],
  ['bare messages', 'openai-chat', JSON.stringify(chat())],
  ['a message a line', 'openai-chat', jsonl(chat())],
  ['a log of requests', 'openai-chat', jsonl(chatLog(chat()))],
  ['requests and replies on their own lines', 'openai-chat', jsonl(chatLog(chat()).flatMap(Object.values))],
  ['a Responses request', 'openai-responses', pretty({ input: responses() })],
  ['Responses items', 'openai-responses', pretty(responses())],
  ['an item a line', 'openai-responses', jsonl(responses())],
  ['chained responses', 'openai-responses', jsonl(chainedResponses())],
  ['hosted MCP calls', 'openai-responses', pretty(hostedResponse())],
  ['ATIF', 'atif', pretty(atif())],
  ['ATIF with a comment and a trailing comma', 'atif', `// saved\n${pretty(atif()).replace(/\n}$/, ',\n}')}`],
  ['an ATIF subagent', 'atif', pretty({ ...atif([]), subagent_trajectories: [atif()] })],
  ['OTLP', 'otel', pretty(otlp(spans()))],
  ['OTLP in batches, sent twice', 'otel', jsonl([...spans(), ...spans()].map((each) => otlp([each])))],
])('%s gives the same counts and a trace with the request', async (_name, format, text) => {
  const { report, root, tool } = await imported({ 'log.json': text });
  expect(ImportReport.parse(report)).toMatchObject({
    formats: { [format]: 1 },
    conversations: 1,
    unreadable_lines: 0,
    unpaired_results: 0,
  });
  expect(countsOf(report)).toEqual(COUNTS);
  const example = tool('find_issues').examples.find(({ kind }) => kind === 'error');
  const events = eventsIn(root, example);
  expect(events[0]).toMatchObject({ request: REQUEST, imported: { file: 'log.json' } });
  expect(events[example.line - 1]).toMatchObject({ tool: 'find_issues', arguments: { query: 'export' } });
});

test('a resumed session adds only what is new, and a message is charged once', async () => {
  const resumed = claudeCode([...STORY, ['close_issue', { id: 'A-7' }, 'Closed.']]).map((line) => ({
    ...line,
    sessionId: 'later',
  }));
  const { report } = await imported({ 'a.jsonl': jsonl(claudeCode()), 'b.jsonl': jsonl(resumed) });
  expect(report).toMatchObject({
    calls: 6,
    repeated_calls: 5,
    unpaired_results: 0,
    tokens: { input: 700, output: 35 },
  });
});

test('conversations that number their calls alike stay apart, even when their requests alternate', async () => {
  const [a, b] = [chatLog(chat(STORY, 'a')), chatLog(chat(STORY, 'b'))];
  const { report } = await imported({
    'log.jsonl': jsonl(a.flatMap((record, index) => [record, b[index]])),
    'whole.jsonl': jsonl([{ messages: chat() }, { messages: chat() }]),
  });
  expect(report).toMatchObject({ calls: 20, conversations: 4 });
  expect(report.tools[0]).toMatchObject({ errors: 4, inferred: 8, unknown: 0 });
});

test('a long id that only counts is no repeat, and a trimmed history repeats no call', async () => {
  const renamed = (prefix) => JSON.parse(JSON.stringify(chat()).replaceAll('"call_', `"${prefix}`));
  const counted = { messages: renamed('functions.find_issues:') };
  expect((await imported({ 'a.jsonl': jsonl([counted, counted]) })).report.calls).toBe(10);
  const trimmed = chatLog(renamed('call_9pw1qnYScqvGrCH58HW')).map(({ request, response }) => ({
    request: { messages: request.messages.slice(-4) },
    response,
  }));
  const { report, tool } = await imported({ 'a.jsonl': jsonl(trimmed) });
  expect(report).toMatchObject({ calls: 5, unpaired_results: 0 });
  expect(tool('find_issues')).toMatchObject({ errors: 1, empty: 1, unknown: 0 });
});

test('a duration is the time between two lines, within a minute or across one', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(120_000), fc.nat(70_000), async (start, ms) => {
      const lines = claudeCode([['a', {}, 'x']]);
      [lines[3].timestamp, lines[4].timestamp] = [start, start + ms].map((time) => new Date(time).toJSON());
      expect((await imported({ 'a.jsonl': jsonl(lines) })).tool('a').duration_ms.max).toBe(ms);
    }),
    { numRuns: 20 },
  );
});

test('the fingerprints agree with a set of the keys, however many there are', () => {
  const [seen, keys] = [new SeenKeys(), new Set()];
  const drawn = fc.sample(fc.nat(30_000), 50_000).map((number) => `toolu_${number}`);
  expect(drawn.filter((key) => seen.add(key) !== keys.size < keys.add(key).size)).toEqual([]);
});

test('results pair by id, whatever their order and even after the user has spoken again', async () => {
  const call = (id, name) => ({ id, function: { name, arguments: '{"a":' } });
  const messages = [
    { role: 'user', content: 'Go' },
    { role: 'assistant', tool_calls: [call('1', 'constructor'), call('2', '__proto__'), call('3', 'lost')] },
    { role: 'tool', tool_call_id: '2', content: '{"content":[{"type":"text","text":"No."}],"isError":true}' },
    { role: 'user', content: 'Hurry' },
    { role: 'tool', tool_call_id: '1', content: '[]' },
    { role: 'tool', tool_call_id: '9', content: 'stray' },
  ];
  const { tool, report } = await imported({ 'a.json': messages });
  expect(tool('constructor')).toMatchObject({ errors: 0, empty: 1 });
  expect(tool('__proto__')).toMatchObject({ errors: 1, inferred: 0, common_errors: [{ text: 'No.' }] });
  expect(tool('lost')).toMatchObject({ errors: null, empty: null, unknown: 1, result_chars: null });
  expect(report).toMatchObject({ unpaired_results: 1, tokens: null });
});

test("Claude Code's own words are no request, error or result", async () => {
  const steps = [
    ['close_issue', {}, "The user doesn't want to proceed with this tool use.", true],
    ['list_issues', {}, '(mcp__tracker__list_issues completed with no output)'],
    ['export', {}, '<persisted-output>\nOutput too large (200.0KB). Full output saved to: x'],
    ['Bash', { command: 'false' }, 'Exit code 1', true],
  ];
  const { tool, root, report } = await imported({
    'a.jsonl': jsonl(claudeCode(steps, 's', '<system-reminder>\nBe nice.\n</system-reminder>\nExport it')),
  });
  expect(tool('close_issue')).toMatchObject({ errors: 0, denied: 1 });
  expect(tool('list_issues').empty).toBe(1);
  expect(tool('Bash')).toMatchObject({ builtin: true, errors: 1, common_errors: [], examples: [] });
  expect(report.findings).toMatchObject([{ rule: 'oversized-in-use', tool: 'export', severity: 'warning' }]);
  expect(eventsIn(root, tool('export').examples[0])[0].request).toBe('Export it');
});

test('spans with no content leave empties, polls and sizes unknown, unless the messages have it', async () => {
  const bare = (id, name) =>
    span(id, Number(id), {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': name,
      'gen_ai.tool.call.id': id,
    });
  const history = [
    { role: 'assistant', parts: [{ type: 'tool_call', id: '3', name: 'told', arguments: {} }] },
    { role: 'tool', parts: [{ type: 'tool_call_response', id: '3', response: [] }] },
  ];
  const printed = {
    context: { trace_id: '0x1', span_id: '0x2' },
    status: { status_code: 'ERROR' },
    attributes: { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': 'printed' },
  };
  const { tool } = await imported({
    'a.json': otlp([
      bare('1', 'mute'),
      bare('2', 'mute'),
      bare('3', 'told'),
      span('4', 4, { 'gen_ai.operation.name': 'chat', 'gen_ai.input.messages': history }),
    ]),
    'b.json': pretty(printed),
  });
  expect(tool('mute')).toMatchObject({
    calls: 2,
    errors: 0,
    empty: null,
    polls: null,
    result_chars: null,
    duration_ms: { max: 250 },
  });
  expect(tool('told')).toMatchObject({ calls: 1, empty: 1 });
  expect(tool('printed')).toMatchObject({ errors: 1, duration_ms: null });
});

test('unreadable lines and files are named, and cost nothing else', async () => {
  const { report, exitCode } = await imported({
    'a.jsonl': `"cut": "off"}\n${jsonl(claudeCode())}42\n{"type":"user","mess`,
    'b.json': { ...atif(), schema_version: 'ATIF-v2.0' },
    'c.json': Buffer.from(`\uFEFF${pretty(atif())}`, 'utf16le'),
    'd.json': { name: 'a-package' },
    'e.json': pretty(atif()).slice(0, 500),
  });
  expect([exitCode, countsOf(report)]).toEqual([0, COUNTS]);
  expect(report.unreadable.map(({ line }) => line)).toEqual([1, 20, 21]);
  expect(report.skipped.map(({ reason }) => reason).join('|')).toMatch(
    /ATIF-v2\.0.*\|.*UTF-8.*\|.*no transcript\|.*cut off/,
  );
});

test('a long list and one endless request are streamed, and lose no move between the parts', async () => {
  const steps = Array.from({ length: 2500 }, () => ['get_job', {}, 'x'.repeat(1500)]);
  const { tool } = await imported({ 'a.json': JSON.stringify(claudeCode(steps), null, 1) });
  expect(tool('get_job')).toMatchObject({ calls: 2500, polls: 2499, unknown: 0, conversations: 1 });
});

test("the report's moves are the judge's on the saved trace", async () => {
  const step = fc.tuple(
    fc.constantFrom('a', 'b'),
    fc.constantFrom({}, { n: 1 }),
    fc.constantFrom('[]', 'x', ''),
    fc.boolean(),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1 }), async (steps) => {
      const { report, root } = await imported({ 'a.jsonl': jsonl(claudeCode(steps)) });
      const total = (field) => report.tools.reduce((sum, use) => sum + use[field], 0);
      expect(metricsOf(readTrace(eventsIn(root, report.tools[0].examples[0])), new Set())).toMatchObject({
        tool_call_count: report.calls,
        retry_count: total('retries'),
        polling_retry_count: total('polls'),
        fallback_tool_count: new Set(
          report.tools.flatMap((use) => use.called_instead.map(({ name }) => name)),
        ).size,
        tokens_in: report.tokens.input,
      });
    }),
    { numRuns: 30 },
  );
});

test('a value of any type in any place never stops an import', async () => {
  const samples = [
    claudeCode(),
    chatLog(chat()),
    chainedResponses(),
    [hostedResponse()],
    [atif()],
    [otlp(spans())],
  ];
  const damaged = fc.tuple(
    fc.constantFrom(...samples),
    fc.array(fc.nat(150), { minLength: 5 }),
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: null })),
  );
  await fc.assert(
    fc.asyncProperty(damaged, async ([records, places, junk]) => {
      let at = 0;
      const text = JSON.stringify(records, (key, value) =>
        key && places.includes(at++) ? structuredClone(junk) : value,
      );
      const { report, error } = await imported({ 'a.json': text });
      expect(ImportReport.safeParse(report).error && error).toBeUndefined();
    }),
    { numRuns: 100 },
  );
});
