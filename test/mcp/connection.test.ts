import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LEGACY_REVISIONS } from '../../server/src/formats/names.ts';
import { splitPieces } from '../../server/src/mcp/frame.ts';
import { listCatalog } from '../../server/src/mcp/listing.ts';
import { handlerFor } from './fixtures/sdk-server.mjs';
import { http, rawServer, sdkServer, serve, stdio, withConnector } from './support.ts';

async function listAndCall(connector) {
  const connection = await connector.connect();
  const { catalog } = await listCatalog(connection);
  const reply = await connection.callTool(catalog.tools[0], { harbour: 'Tórshavn' });
  const { protocol, transport } = connection.summary;
  return { protocol, transport, text: reply.result?.content[0].text };
}
const list = async (connector) => listCatalog(await connector.connect());
const starts = (events) => events.filter(({ status }) => status === 'started').length;

describe('servers on the official SDKs', () => {
  test.each([
    ['legacy', '2025-11-25'],
    ['dual', '2026-07-28'],
    ['modern', '2026-07-28'],
  ])('a %s server on stdio speaks %s', async (era, protocol) => {
    const { value } = await withConnector(stdio(sdkServer(era)), listAndCall);
    expect(value).toEqual({ protocol, transport: 'stdio', text: 'Tórshavn: 3.1 m' });
  });

  test.each(['dual', 'modern'])(
    'a %s server that starts slowly still speaks the newest revision',
    async (era) => {
      const { value } = await withConnector(stdio(sdkServer(era), { START_DELAY_MS: '1100' }), listAndCall);
      expect(value).toMatchObject({ protocol: '2026-07-28', text: 'Tórshavn: 3.1 m' });
    },
  );

  test.each([
    ['legacy', 'events', '2025-11-25', 'http'],
    ['legacy', 'json', '2025-11-25', 'http'],
    ['legacy', 'sse', '2025-11-25', 'sse'],
    ['dual', 'events', '2026-07-28', 'http'],
    ['modern', 'events', '2026-07-28', 'http'],
  ])('a %s server over HTTP with %s speaks %s on %s', async (era, style, protocol, transport) => {
    const origin = await serve(handlerFor(era, style));
    const { value, error } = await withConnector(http(`${origin}/mcp`), listAndCall);
    expect(error).toBeUndefined();
    expect(value).toEqual({ protocol, transport, text: 'Tórshavn: 3.1 m' });
  });

  test.each(LEGACY_REVISIONS)('revision %s can be asked for', async (protocol) => {
    const origin = await serve(handlerFor('legacy', 'events'));
    const { value } = await withConnector(http(`${origin}/mcp`), listAndCall, { protocol });
    expect(value).toMatchObject({ protocol, text: 'Tórshavn: 3.1 m' });
  });

  test('a session is ended, and its id is in no event', async () => {
    const handler = handlerFor('legacy', 'events');
    const seen = [];
    const origin = await serve((request, response) => {
      seen.push({
        method: request.method,
        id: request.headers['mcp-session-id'],
        team: request.headers['x-team'],
      });
      return handler(request, response);
    });
    const { events } = await withConnector(
      http(`${origin}/mcp`, { headers: { 'X-Team': 'blue' } }),
      listAndCall,
    );
    expect(seen.at(-1)).toEqual({ method: 'DELETE', id: expect.any(String), team: 'blue' });
    expect(JSON.stringify(events)).not.toContain(seen.at(-1).id);
  });
});

describe('older servers', () => {
  test('the revision that the server names is the one spoken', async () => {
    const { value } = await withConnector(stdio(rawServer('revision=2024-11-05')), list);
    expect(value.catalog.protocol).toBe('2024-11-05');
  });

  test('one that ignores server/discover is greeted on the same process', async () => {
    const { value, events } = await withConnector(stdio(rawServer('ignores-unknown')), list);
    expect([value.catalog.tools.length, starts(events)]).toEqual([1, 1]);
  });

  test('one that exits on server/discover is started again', async () => {
    const { value, events } = await withConnector(stdio(rawServer('exits-on-unknown')), list);
    expect([value.catalog.tools.length, starts(events)]).toEqual([1, 2]);
  });
});

describe('lists', () => {
  test('pages are joined', async () => {
    const { value } = await withConnector(stdio(rawServer('pages=3')), list);
    expect(value.catalog.tools.map(({ name }) => name)).toEqual(['gauge_0', 'gauge_1', 'gauge_2']);
  });

  test.each([
    ['fresh-cursors', 'loop', 1],
    ['empty-pages', 'endless', 0],
  ])('%s end as %s', async (habit, fault, tools) => {
    const { value } = await withConnector(stdio(rawServer(habit)), list);
    expect([value.listings.tools.fault, value.catalog.tools.length]).toEqual([fault, tools]);
  });

  test('a tool that the SDK would refuse arrives as it was sent', async () => {
    const { value } = await withConnector(stdio(rawServer('typeless')), list);
    expect(value.catalog.tools[0].inputSchema).toEqual({ properties: {} });
  });
});

describe('frames', () => {
  test('each request from the server gets an answer', async () => {
    const { events } = await withConnector(
      stdio(rawServer('asks=ping,roots/list,elicitation/create,sampling/createMessage')),
      list,
    );
    const answers = events
      .filter(({ direction, text }) => direction === 'sent' && text.includes('"ask-'))
      .map(({ text }) => JSON.parse(text));
    expect(answers.map(({ result, error }) => result ?? error.code)).toEqual([
      {},
      { roots: [] },
      { action: 'decline' },
      -32601,
    ]);
  });

  test('progress extends a time-out, up to a limit', async () => {
    const { value } = await withConnector(stdio(rawServer()), async (connector) => {
      const connection = await connector.connect();
      const call = (steps, maxTotalMs) =>
        connection.callTool({ name: 'gauge' }, { steps }, { timeoutMs: 1500, maxTotalMs });
      return Promise.all([call(40, 50_000), call(1000, 2000)]);
    });
    expect(value.map(({ kind, cause }) => cause ?? kind)).toEqual(['result', 'timeout']);
  });

  test('text that runs into a message is noise, and the message still counts', async () => {
    const { value, events } = await withConnector(stdio(rawServer('prefix=loading... ')), list);
    expect(value.catalog.tools).toHaveLength(1);
    expect(events.find(({ kind }) => kind === 'noise').text).toBe('loading... ');
  });

  test('a JSON log line is noise', () => {
    const line = '{"level":"info","id":1,"method":"GET","error":"none"}';
    expect(splitPieces(line)).toEqual([{ text: line }]);
  });

  test('no text is lost, whatever comes before a message', () => {
    fc.assert(
      fc.property(fc.string(), fc.jsonValue(), (noise, result) => {
        const frame = JSON.stringify({ jsonrpc: '2.0', id: 1, result });
        const pieces = splitPieces(noise + frame);
        expect(pieces.map(({ text }) => text).join('')).toBe(noise + frame);
        expect(pieces.at(-1).message).toEqual(JSON.parse(frame));
      }),
    );
  });
});

describe('a failed start names its step', () => {
  const connect = (connector) => connector.connect();

  test.each([
    [['no-such-program'], 'start', /"no-such-program" was not found/],
    [
      rawServer('throw=GAUGE_URL is not set'),
      'start',
      /exited with status 1 .* Error: GAUGE_URL is not set$/,
    ],
  ])('%j', async (command, step, message) => {
    const { error } = await withConnector(stdio(command), connect);
    expect(error).toMatchObject({ step, message: expect.stringMatching(message) });
  });

  test('silence', async () => {
    const { error } = await withConnector(stdio(rawServer('silent')), connect, { startTimeoutMs: 300 });
    expect(error).toMatchObject({ step: 'handshake', message: expect.stringMatching(/timed out/) });
  });

  test('a reply with no line break', async () => {
    const { error } = await withConnector(stdio(rawServer('no-newline')), connect, { startTimeoutMs: 4000 });
    expect(error.message).toMatch(/no line break/);
  });

  test('a web page', async () => {
    const origin = await serve((_, response) =>
      response.writeHead(404, { 'content-type': 'text/html' }).end('<h1>Cannot POST /</h1>'),
    );
    const { error } = await withConnector(http(origin), connect);
    expect(error).toMatchObject({
      step: 'handshake',
      message: expect.stringMatching(/HTTP 404 \(text\/html\)/),
    });
    expect(error.evidence.at(-1).text).toContain('Cannot POST /');
  });

  test('a redirect to another origin, which gets no request', async () => {
    const reached = [];
    const other = await serve((request, response) => response.end(String(reached.push(request.headers))));
    const origin = await serve((_, response) => response.writeHead(307, { location: other }).end());
    const { error } = await withConnector(
      http(origin, { headers: { Authorization: 'Bearer tide-table-key' } }),
      connect,
    );
    expect(error.message).toMatch(/redirected to another origin/);
    expect(reached).toEqual([]);
  });
});
