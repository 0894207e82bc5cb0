import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import { LABELS } from '../issues.js';
import type { Tracker } from '../tracker.js';
import { json, summary } from './results.js';

export function registerWriteTools(server: McpServer, tracker: Tracker): void {
  server.registerTool(
    'label_issue',
    {
      title: 'Label an issue',
      description: 'Add a label to one issue, keeping the labels that it has. Returns the updated issue.',
      inputSchema: {
        id: z.string().describe('The id of the issue to label, such as A-1.'),
        label: z.enum(LABELS).describe('The label to add.'),
      },
      annotations: {
        readOnlyHint: false,
        destructiveHint: false,
        idempotentHint: true,
        openWorldHint: false,
      },
    },
    ({ id, label }) => json(summary(tracker.label(id, label))),
  );

  server.registerTool(
    'close_issue',
    {
      title: 'Close an issue',
      description: 'Close one open issue. This cannot be undone. Returns the closed issue.',
      inputSchema: {
        id: z.string().describe('The id of the issue to close, such as A-1.'),
        resolution: z.string().optional(),
      },
      annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
    },
    ({ id, resolution }) => json(summary(tracker.close(id, resolution))),
  );
}
