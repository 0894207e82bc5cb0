import { parseArgs } from 'node:util';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createServer } from './server.js';
import { Store } from './store.js';
import { findUser } from './users.js';

const { values: options } = parseArgs({ options: { http: { type: 'string' } } });

const user = findUser(process.env.TRACKER_USER ?? 'a');
if (!user) {
  console.error('TRACKER_USER must be a, b, guest or admin.');
  process.exit(1);
}
const store = new Store(process.env.TRACKER_DB);

if (options.http === undefined) {
  await createServer(store, user).connect(new StdioServerTransport());
} else {
  const { serveHttp } = await import('./http.js');
  serveHttp(Number(options.http), store, user);
}
