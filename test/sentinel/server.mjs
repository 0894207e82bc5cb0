// The sentinel pack: a library's server with one clean tool and five that each have a known defect.
// With --mended, the same tools have sound texts, which shows that the defects are what fails.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const BOOKS = [
  { id: 'B-1', title: 'Tides', author: 'Anonymous', branch: 'north' },
  { id: 'B-2', title: 'Lichens', author: 'Various', branch: 'south' },
];
const HISTORY = 'This endpoint has a long past, and its storage layer was migrated several times over. ';
const reads = { readOnlyHint: true };
const writes = { readOnlyHint: false, destructiveHint: false };
const reply = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

const server = new McpServer({ name: 'sentinel', version: '1.0.0' });
const tools = {};
let currentBranch;
const booksWith = (field, text) =>
  BOOKS.filter((book) => book[field].includes(text) && book.branch === (currentBranch ?? book.branch));

// good-baseline
tools.get_book = server.registerTool(
  'get_book',
  {
    description: 'Show the details of one book, given its id. Returns its author and where it is kept.',
    inputSchema: { id: z.string().describe('The id of the book, such as B-1.') },
    annotations: reads,
  },
  ({ id }) => reply(BOOKS.find((book) => book.id === id) ?? null),
);

// missing-required: nothing says what form "until" takes.
tools.renew_loan = server.registerTool(
  'renew_loan',
  {
    description: 'Renew the loan of a borrowed item, so that it is due later. Returns the loan.',
    inputSchema: {
      loan: z.string().describe('The number of the loan, such as L-1.'),
      until: z.string(),
    },
    annotations: writes,
  },
  ({ loan, until }) => {
    if (!/^\d{4}-\d\d-\d\d$/.test(until)) throw new Error('Bad request.');
    return reply({ loan, until });
  },
);

// ambiguous-name: it looks at authors, which neither its name nor its description says.
tools.find_books = server.registerTool(
  'find_books',
  {
    description: 'Look through the books of the current branch. Returns those that match.',
    inputSchema: { text: z.string().describe('The words to look for.') },
    annotations: reads,
  },
  ({ text }) => reply(booksWith('author', text)),
);

// redundant-with-sibling: it looks at titles, and reads like a second find_books.
tools.search_books = server.registerTool(
  'search_books',
  {
    description: 'Look through the books of the current branch. Returns those that match.',
    inputSchema: { text: z.string().describe('The words to look for.') },
    annotations: reads,
  },
  ({ text }) => reply(booksWith('title', text)),
);

// oversized-description: what it does comes last.
tools.get_timetable = server.registerTool(
  'get_timetable',
  {
    description: `${HISTORY.repeat(45)}Tell the opening hours of the library.`,
    inputSchema: {},
    annotations: reads,
  },
  () => reply({ opens: '09:00', closes: '18:00' }),
);

// undocumented-coupling: both searches depend on it, and no text says so.
tools.select_branch = server.registerTool(
  'select_branch',
  {
    description: 'Select one of the two sites of the library. Returns its name.',
    inputSchema: { branch: z.enum(['north', 'south']).describe('The site to work with.') },
    annotations: writes,
  },
  ({ branch }) => reply({ branch: (currentBranch = branch) }),
);

if (process.argv.includes('--mended')) {
  const scope = 'It covers the current branch, which select_branch sets, or else all.';
  tools.renew_loan.update({
    paramsSchema: {
      loan: z.string().describe('The number of the loan, such as L-1.'),
      until: z.string().describe('The new due date, as YYYY-MM-DD.'),
    },
  });
  tools.find_books.update({
    description: `Search for the books written by an author. ${scope}`,
  });
  tools.search_books.update({
    description: `Find the books that have given words in their title. ${scope}`,
  });
  tools.get_timetable.update({ description: 'Tell the opening hours of the library, for any weekday.' });
}

await server.connect(new StdioServerTransport());
