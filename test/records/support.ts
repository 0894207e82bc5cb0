import { lintFiles } from '../../server/src/jobs/lint-files.ts';
import { workspace } from '../support/cli.ts';

const tool = (name, description, properties, required = []) => ({
  name,
  description,
  inputSchema: { type: 'object', properties, required },
});
const text = (description) => ({ type: 'string', description });

export const TOOLS = [
  tool('find_issues', 'Finds issues by their words. Newest first.', {
    query: text('Words of the title.'),
    state: { type: 'string', enum: ['open', 'closed'], description: 'Which issues.' },
    limit: { type: 'integer', minimum: 1, maximum: 50 },
    labels: { type: 'array', items: { enum: ['bug', 'docs'] } },
    due_date: text('As YYYY-MM-DD.'),
    pattern: text('A glob for titles.'),
    range: {
      anyOf: [{ $ref: '#/properties/range/$defs/range' }, { type: 'null' }],
      $defs: { range: { type: 'object', properties: { start: text('First day.'), end: text('Last day.') } } },
    },
  }),
  tool('close_issue', 'Closes an issue.', { id: text('Such as A-7.'), notify: { type: 'boolean' } }, ['id']),
  tool('search', 'Searches the wiki.', { text: text('Words to find.') }),
];

export const CONFIG = {
  principals: { editor_a: { env: { TRACKER_TOKEN: 'hunter2' } } },
  fixtures: {
    small: { disposable: true, facts: { BUG: 'A-7', project: { key: 'A' } } },
    built: { setup: 'node seed.js', facts: { OWNER: 'a' } },
  },
  effects: { closes: { tool: 'close_issue' } },
};

export const FILES = { 'tools.json': { tools: TOOLS }, 'mcp-assay.json': CONFIG };

export const aCase = (expected = {}, more = {}) => ({
  case_id: 'one',
  request: 'Tidy up the export bug',
  expected,
  ...more,
});
export const calling = (name, args, more = {}) =>
  aCase({ calls: [{ tool: name, arguments: args, ...more }] });

/** Lints one file in a workspace that has a catalog and a configuration. */
export async function lintOne(name, content, others = {}) {
  const root = workspace({ ...FILES, ...others, [name]: content });
  return (await lintFiles({ root, files: [name] })).findings;
}

export const brief = (findings) =>
  findings.map(({ severity, rule, pointer, message }) => `${severity} ${rule} ${pointer}: ${message}`);
