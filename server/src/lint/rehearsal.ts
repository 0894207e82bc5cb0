import type { Catalog } from '../formats/catalog.ts';
import { example } from './text/example.ts';

const NESTED = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  type: 'object',
  properties: {
    labels: {
      type: 'array',
      items: {
        type: 'object',
        properties: { name: { type: 'string', description: 'The name of the label' } },
        required: ['name'],
      },
    },
  },
  required: ['labels'],
  additionalProperties: false,
};

const toolsSaying = (note: string): Catalog => ({
  tools: [
    example(
      'list_issues',
      `List the issues of the current project${note} Do not show the ids; call get_issue to learn more.`,
      {
        state: {
          type: 'string',
          enum: ['open', 'all'],
          default: 'all',
          description: `One of: open, all${note}`,
        },
        sort: { type: 'string', description: `Either 'new' or 'old'${note} Set page_size to 5 for fewer.` },
        pageSize: { type: 'integer', maximum: 50, default: 20, description: `Up to 50 (default 20)${note}` },
      },
      { annotations: { readOnlyHint: true } },
    ),
    {
      name: 'add_labels',
      title: 'Add labels',
      description: `Create several labels${note}`,
      inputSchema: NESTED,
      outputSchema: NESTED,
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
    },
    example('delete_issue', `Delete an issue${note}`, { id: { type: 'string' } }, { required: ['id'] }),
  ],
});

/**
 * Catalogs to lint while a server starts. A first lint is mostly the compiling of patterns, which happens on
 * first use, again on the second, and once more for text outside Latin-1.
 */
export const REHEARSAL: readonly Catalog[] = ['.', ', newest first.', ' — all of them.', ' — or some.'].map(
  toolsSaying,
);
