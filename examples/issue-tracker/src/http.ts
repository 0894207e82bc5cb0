import { createServer as createHttpServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createServer } from './server.js';
import type { Store } from './store.js';
import { findUser, type User } from './users.js';

const LOOPBACK = /^(http:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?$/;

/** A web page must not reach this server, directly or through DNS rebinding. */
function isLocal({ headers }: IncomingMessage): boolean {
  return LOOPBACK.test(headers.host ?? '') && (!headers.origin || LOOPBACK.test(headers.origin));
}

/** Serves without sessions: each request gets a server of its own over the shared store. */
export function serveHttp(port: number, store: Store, defaultUser: User): void {
  const http = createHttpServer(async (request, response) => {
    const name = request.headers['x-tracker-user'];
    const user = name ? findUser(String(name)) : defaultUser;
    if (!isLocal(request) || !user) return response.writeHead(403).end();
    if (request.url?.split('?')[0] !== '/mcp') return response.writeHead(404).end();
    if (request.method !== 'POST') return response.writeHead(405, { Allow: 'POST' }).end();

    const server = createServer(store, user);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    response.on('close', () => server.close());
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  http.listen(port, '127.0.0.1', () => {
    console.error(`Listening on http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`);
  });
}
