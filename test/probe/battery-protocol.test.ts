import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { LineReader } from '../../server/src/mcp/line-reader.ts';
import { NoiseLog } from '../../server/src/probe/rules/stdout-noise.ts';
import { PROBE_RULES } from '../../server/src/probe/rules/index.ts';
import { shareable } from '../../server/src/probe/shareable.ts';
import { handlerFor } from '../mcp/fixtures/sdk-server.mjs';
import { sdkServer, serve } from '../mcp/support.ts';
import { assay, orchard } from './battery-support.ts';
import { httpHandler } from './fixtures/orchard.mjs';

test.each(['id', 'code'])('no two probe rules share their %s', (field) => {
  expect(new Set(PROBE_RULES.map((rule) => rule[field])).size).toBe(PROBE_RULES.length);
});

describe.concurrent('on stdio', () => {
  test.each([
    ['deaf', ['error unknown-method', 'warning discover-mishandled']],
    ['stays', ['warning ignores-stdin-close']],
    ['', []],
    ['modern', []],
    [
      'no-ping any-version any-tool',
      ['error ping-failed', 'warning unknown-tool-accepted', 'error version-negotiation'],
    ],
    [
      'pong refuses-version any-cursor',
      ['error ping-failed', 'warning bad-cursor-accepted', 'warning version-negotiation'],
    ],
    ['dies-on-version dies-on-discover', ['warning discover-mishandled', 'error version-negotiation']],
    ['own-version hollow-logging', ['error version-negotiation', 'warning capability-without-method']],
    ['no-jsonrpc null-error', ['error malformed-message', 'error malformed-message']],
    ['wordy-code twice', ['warning unknown-method', 'error malformed-message', 'error wrong-reply-id']],
    ['string-ids answers-notifications', ['error wrong-reply-id', 'error reply-to-notification']],
    ['no-version no-capability', ['error malformed-result', 'error undeclared-capability']],
    [
      'asks-roots sends-logs own-token',
      ['error unwanted-request', 'warning undeclared-capability', 'warning wrong-progress'],
    ],
    ['shuffled shrinking', ['warning unstable-tool-list', 'warning unstable-tool-list']],
    ['dated', ['warning unstable-tool-list fell_tree']],
    [
      'modern old-code asks-roots any-version',
      ['error forbidden-error-code', 'error unwanted-request', 'warning version-negotiation'],
    ],
  ])('"%s" gives %j', async (modes, expected) => {
    const { brief, found, report } = await assay(orchard(...modes.split(' ')));
    expect(brief).toEqual(expected);
    for (const { evidence, remedy } of found)
      expect([evidence.length > 0, typeof remedy]).toEqual([true, 'string']);
    expect(report.called).toEqual(['get_tree', 'list_trees', 'search_trees']);
  });

  test.skipIf(process.platform === 'win32')(
    'a child that outlives the server is named, and ended',
    async () => {
      expect((await assay(orchard('child'))).brief).toEqual(['warning child-left-behind']);
    },
  );

  test('each thing that is printed to stdout is one finding, which starts with its line', async () => {
    const { found } = await assay(orchard('banner', 'json-log', 'logs-on-call'));
    expect(found.map(({ rule, evidence }) => [rule, evidence[0].text])).toEqual([
      ['stdout-noise', 'Orchard is ready'],
      ['stdout-noise', '{'],
      ['stdout-noise', '{"level":"info","id":7,"msg":"ready"}'],
    ]);
  });

  test('the newest revision wants a type on each result, and cache hints on lists', async () => {
    const messages = (await assay(orchard('modern', 'bare-results'))).found
      .map(({ message }) => message)
      .join('\n');
    expect(messages).toContain('tools/call is malformed: "resultType" is missing');
    expect(messages).toContain('tools/list is malformed: "ttlMs" is missing');
    expect(messages).not.toContain('tools/call is malformed: "ttlMs"');
  });

  test('a content type is judged by the revision that was agreed', async () => {
    expect((await assay(orchard('get_sound'))).brief).toEqual([]);
    expect((await assay(orchard('get_sound'), { protocol: '2024-11-05' })).brief).toEqual([
      'warning malformed-result get_sound',
    ]);
  });

  test('a failed start comes with the fault in the frames that caused it', async () => {
    const { brief, exitCode } = await assay(orchard('own-ids'), {
      startTimeoutMs: 5000,
      protocol: '2025-11-25',
    });
    expect([exitCode, brief]).toEqual([3, ['error start-failed', 'error wrong-reply-id']]);
  });

  test('a report to share names the variable that a server missed, and nothing else that it said', async () => {
    const script = 'console.error("Set ORCHARD_URL in /home/someone/.env"); process.exit(1)';
    const { report } = await assay({ command: [process.execPath, '-e', script] }, { full: true });
    const [{ message }] = shareable(report).findings;
    expect(message).toContain('ORCHARD_URL');
    expect(message).not.toContain('someone');
  });

  test.each(['legacy', 'dual', 'modern'])('a %s server on the TypeScript SDK has no fault', async (era) => {
    const { brief, report } = await assay({ command: sdkServer(era) }, { full: true });
    expect([brief, report.called]).toEqual([[], ['get_tide']]);
  });
});

describe('over HTTP', () => {
  const at = async (handler) => ({ url: `${await serve(handler)}/mcp` });

  test.each([[[]], [['modern']]])('a careful server %j has no fault', async (modes) => {
    expect((await assay(await at(httpHandler(modes)))).brief).toEqual([]);
  });

  test('a server that checks no header is told of each', async () => {
    const { found } = await assay(await at(httpHandler(['lax'])));
    expect(found.map(({ message }) => message)).toEqual(
      [
        /Origin/,
        /unknown session id with HTTP 200/,
        /MCP-Protocol-Version/,
        /notification with HTTP 200/,
      ].map((text) => expect.stringMatching(text)),
    );
  });

  test('in the newest revision, headers must match the body', async () => {
    expect((await assay(await at(httpHandler(['lax', 'modern'])))).brief).toEqual([
      'warning unknown-method',
      'warning origin-not-checked',
      'error wrong-http-status',
      'error wrong-http-status',
      'warning wrong-http-status',
    ]);
  });

  test.each([
    ['legacy', 'json'],
    ['legacy', 'stream'],
    ['legacy', 'sse'],
    ['modern', 'json'],
  ])('the TypeScript SDK (%s, %s) lacks only the Origin check', async (era, transport) => {
    const { brief } = await assay(await at(handlerFor(era, transport)), { full: true });
    expect(brief.filter((line) => !line.startsWith('info'))).toEqual(['warning origin-not-checked']);
  });
});

test('a build that lacks its program is quoted, with a way to do without it', async () => {
  const build = [process.execPath, '-e', 'process.exit(127)'];
  const config = { servers: { farm: { command: 'node', args: ['server.js'], build } } };
  const [{ message, remedy }] = (await assay({ server: 'farm' }, { files: { 'mcp-assay.json': config } }))
    .found;
  expect(message).toMatch(/^The build \(.*\) exited with status 127/);
  expect(remedy).toMatch(/development dependencies.*check -- /);
});

test.each([
  [['{', '  "jsonrpc": "2.0",'], 'on one line'],
  [['{"jsonrpc": "2.0", "id": 1, "result": {"mean": NaN}}'], 'no NaN'],
  [["{'jsonrpc': '2.0', 'id': 1}"], 'JSON serializer'],
  [['{', '  port: 80'], 'to stderr'],
  [['┌──────┐', '│ Oban │', '└──────┘'], 'to stderr'],
])('the remedy for %j on stdout says "%s"', (lines, remedy) => {
  const log = new NoiseLog();
  for (const text of lines) log.see({ kind: 'noise', direction: 'received', seq: 1, text });
  expect(log.findings().map((finding) => finding.remedy)).toEqual([expect.stringContaining(remedy)]);
});

test('text that is not UTF-8 is named', async () => {
  expect((await assay(orchard('get_latin', 'latin1'))).found).toMatchObject([
    { rule: 'malformed-message', message: expect.stringContaining('not UTF-8') },
  ]);
});

test('a replacement character that was really sent is no bad byte, however it is split', () => {
  const stream = new PassThrough();
  const reader = new LineReader(
    stream,
    () => {},
    () => {},
  );
  for (const byte of Buffer.from('é\uFFFD\n')) stream.emit('data', Buffer.of(byte));
  expect(reader.sawBadBytes).toBe(false);
  stream.emit('data', Buffer.from('é!', 'latin1'));
  expect(reader.sawBadBytes).toBe(true);
});
