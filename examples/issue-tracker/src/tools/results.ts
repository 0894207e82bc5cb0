import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { PROJECTS, type Issue } from '../issues.js';

export function json(value: unknown): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }] };
}

export function summary({ id, project, title, status, labels }: Issue): object {
  return { id, project: PROJECTS[project], title, status, labels };
}
