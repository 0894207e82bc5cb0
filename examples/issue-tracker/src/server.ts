import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { Store } from './store.js';
import { registerReadTools } from './tools/read.js';
import { registerWriteTools } from './tools/write.js';
import { Tracker } from './tracker.js';
import type { User } from './users.js';

export function createServer(store: Store, user: User): McpServer {
  const server = new McpServer(
    { name: 'issue-tracker', version: '1.0.0' },
    { instructions: "Search, read, label and close issues in the team's tracker, as the signed-in user." },
  );
  const tracker = new Tracker(store, user);
  registerReadTools(server, tracker);
  registerWriteTools(server, tracker);
  return server;
}
