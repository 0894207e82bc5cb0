import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import type { Tracker } from '../tracker.js';
import { json, summary } from './results.js';

export function registerReadTools(server: McpServer, tracker: Tracker): void {
  server.registerTool(
    'search_issues',
    {
      title: 'Search issues',
      description:
        'Search one project for issues by words in their title, text or labels. ' +
        'Returns the id, title, status and labels of each match.',
      inputSchema: {
        query: z.string().describe('Words that must all appear, such as "csv export".'),
        project: z.enum(['A', 'B']).optional().describe("The project's key. Leave out for the user's own."),
        status: z.string().default('open').describe('Which issues to return. One of: open, closed, all.'),
        limit: z.int().min(1).max(50).default(10).describe('The most issues to return. Defaults to 20.'),
      },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ query, project, status, limit }) => {
      const matches = tracker.search(query, status, project);
      if (matches.length === 0) {
        return { isError: true, content: [{ type: 'text', text: 'No issues found.' }] };
      }
      return json({ total: matches.length, issues: matches.slice(0, limit).map(summary) });
    },
  );

  server.registerTool(
    'get_issue',
    {
      title: 'Get an issue',
      description: 'Read one issue in full, with its text. Use find_issues first if you do not know its id.',
      inputSchema: {
        id: z.string().describe("The issue's id, such as A-1."),
      },
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ id }) => {
      const issue = tracker.get(id);
      return json({ ...summary(issue), body: issue.body, resolution: issue.resolution });
    },
  );
}
