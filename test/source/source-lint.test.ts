import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourceLinter } from '../../server/src/jobs/source-lint.ts';
import { runCli, workspace } from '../support/cli.ts';
import { server, string, tool } from './support.ts';

const GET = 'Read one note in full, by its id.';
const code = `server.registerTool('get_note', {
  description: '${GET}',
  inputSchema: { id: z.string().describe('The id of the note.') },
}, get);
server.registerTool('list_notes', {
  inputSchema: {},
}, list);
`;
const served = [tool('get_note', GET, { id: string('The id of the note.') }), tool('list_notes')];

async function checked(files = { 'a.ts': code }, catalog = served, config = {}) {
  const { root, place } = server(files, catalog);
  await place([]);
  const open = async () => {
    const linter = await SourceLinter.open(root, config);
    return (text, file = Object.keys(files)[0]) => linter.lint(file, text);
  };
  return { root, open, lint: await open() };
}

const lines = (findings, rule) =>
  findings.filter((finding) => finding.rule === rule).map(({ location }) => location.line);
const MISSING = 'missing-tool-description';
const MENTION = 'unknown-tool-mention';

test('findings follow their lines, and go when a description is typed', async () => {
  const { lint } = await checked();
  expect(lines(lint(code), MISSING)).toEqual([5]);
  expect(lines(lint(`\n\n${code}`), MISSING)).toEqual([7]);
  expect(lines(lint(code.replace('inputSchema: {}', "description: '', inputSchema: {}")), MISSING)).toEqual([
    6,
  ]);
  expect(
    lines(lint(code.replace('inputSchema: {}', "description: 'List the notes.', inputSchema: {}")), MISSING),
  ).toEqual([]);
  expect(lines(lint(code.replace(/ {2}description.*\n/, '')), MISSING)).toEqual([1, 4]);
});

test('a fault that is typed is found, with a patch for the text as it stands', async () => {
  const { lint } = await checked();
  const finding = lint(code.replace('its id.', 'its id. Call the list_note tool first.')).find(
    ({ rule }) => rule === MENTION,
  );
  expect(finding.location.line).toBe(2);
  expect(finding.patches[0].edits[0].new_text).toContain('list_notes');
});

test("a parameter's description and a tool's name are linted as typed", async () => {
  const { lint } = await checked();
  expect(
    lint(code.replace(".describe('The id of the note.')", '')).map(({ pointer }) => pointer),
  ).toContainEqual(expect.stringContaining('/properties/id'));
  expect(lint(code.replace('get_note', 'get note!'))).toContainEqual(
    expect.objectContaining({ pointer: '/tools/0/name', location: expect.objectContaining({ line: 1 }) }),
  );
});

test('source that changed while the editor was closed is linted as it stands', async () => {
  const { root, open } = await checked();
  const changed = `// Notes.\n${code.replace(GET, '')}`;
  writeFileSync(join(root, 'a.ts'), changed);
  expect(lines((await open())(changed), MISSING)).toEqual([3, 6]);
});

test('a tool that was removed takes its findings with it', async () => {
  const { lint } = await checked();
  expect(lines(lint(code.slice(0, code.indexOf("server.registerTool('list"))), MISSING)).toEqual([]);
});

test('a finding on a schema goes when that schema is changed, and no sooner', async () => {
  const text = `server.tool('tag', 'Tag a note.', {
  tags: z.array(z.any()),
  limit: z.number().default(10).describe('The most to add. Defaults to 20.'),
}, tag);`;
  const limit = { type: 'number', default: 10, description: 'The most to add. Defaults to 20.' };
  const { lint } = await checked({ 'a.ts': text }, [
    tool('tag', 'Tag a note.', { tags: { type: 'array' }, limit }),
  ]);
  expect(lines(lint(text.replace('any())', "any()).describe('The tags.')")), 'array-without-items')).toEqual([
    2,
  ]);
  expect(lines(lint(text.replace('z.any()', 'z.string()')), 'array-without-items')).toEqual([]);
  expect(lines(lint(text.replace('(10)', '(15)')), 'default-mismatch')).toEqual([3]);
  expect(lines(lint(text.replace('(10)', '(20)')), 'default-mismatch')).toEqual([]);
});

test('what a template or a wrapper adds is kept', async () => {
  const template = "server.tool('get_note', `Read a note. Call the ${other()} tool first.`, get);";
  const catalog = [
    tool('get_note', '[beta] Read a note. Call the find_notes tool first.'),
    tool('list_notes', 'List the notes.'),
  ];
  const { lint } = await checked({ 'a.ts': template }, catalog);
  expect(lines(lint(template.replace('a note', 'one note')), MENTION)).toEqual([1]);
  expect(lines(lint(template.replace('other()', 'unseen()')), MENTION)).toEqual([]);
});

test('a constant in another file, and a docstring', async () => {
  const texts = `GET = "${GET}"\n`;
  const main = `from texts import GET\n@mcp.tool(description=GET)\ndef get_note(): ...\n@mcp.tool()\ndef list_notes():\n    """\n    List the notes.\n    """\n`;
  const { lint } = await checked({ 'a.py': main, 'texts.py': texts }, [
    tool('get_note', GET),
    tool('list_notes', 'List the notes.'),
  ]);
  expect(lines(lint(texts.replace(GET, ''), 'texts.py'), MISSING)).toEqual([1]);
  expect(lines(lint(main.replace('notes.', 'notes. Then call the get_notes tool.')), MENTION)).toEqual([6]);
});

test('a tool that is renamed in one file is missed in another', async () => {
  const get = `server.tool('get_note', 'Read a note. Call the list_notes tool first.', get);`;
  const list = `server.tool('list_notes', 'List all of the notes.', list);`;
  const catalog = [
    tool('get_note', 'Read a note. Call the list_notes tool first.'),
    tool('list_notes', 'List all of the notes.'),
  ];
  const { lint } = await checked({ 'get.ts': get, 'list.ts': list }, catalog);
  expect(lines(lint(get), MENTION)).toEqual([]);
  lint(list.replace('list_notes', 'find_notes'), 'list.ts');
  expect(lines(lint(get), MENTION)).toEqual([1]);
});

test("the configuration's levels hold, and other files have no findings", async () => {
  const { lint } = await checked(undefined, undefined, { rules: { [MISSING]: 'off' } });
  expect(lines(lint(code), MISSING)).toEqual([]);
  expect(lint(code, 'elsewhere.ts')).toEqual([]);
});

test("half-typed code never puts a finding on another tool's lines", async () => {
  const { lint } = await checked();
  const border = code.indexOf("server.registerTool('list");
  const typed = fc.string({ unit: fc.constantFrom(...'\'"`(){}[],.:a/'), maxLength: 2 });
  fc.assert(
    fc.property(fc.nat(code.length), fc.nat(3), typed, (at, removed, text) => {
      fc.pre(!code.slice(at, at + removed).includes('\n') && at !== border);
      for (const { pointer, location } of lint(code.slice(0, at) + text + code.slice(at + removed))) {
        expect(location.line <= 4, pointer).toBe(pointer.startsWith('/tools/0'));
      }
    }),
    { numRuns: 500 },
  );
});

test.each([
  [
    'a.py',
    'from .x import (a, b)\n@mcp.tool(name="get_note")\ndef f(id: Annotated[str, Field(description=f"{a}")] = "x"):\n    """Read."""\n    return {"a": [1], **b}.c\n',
  ],
  [
    'a.go',
    'package main\nimport m "a/b"\ntype In struct { ID []*string `json:"id"` }\nfunc (s *S) f(c C, in In) { m.AddTool[In](&m.Tool{Name: "get_note"}, s.f); x += []T{{1}} }\n',
  ],
])('half-typed code in %s never throws', async (file, text) => {
  const { lint } = await checked({ [file]: text }, [tool('get_note', undefined, { id: string() })]);
  expect(lint(text)).not.toEqual([]);
  for (let at = 0; at < text.length; at++) {
    expect(() => [lint(text.slice(0, at)), lint(text.slice(0, at) + text.slice(at + 1))]).not.toThrow();
  }
});

test('a real server on the SDK: the check and the editor agree on each place', async () => {
  const sdk = (path) => JSON.stringify(new URL(`../../node_modules/${path}`, import.meta.url).href);
  const main = `import { McpServer } from ${sdk('@modelcontextprotocol/sdk/dist/esm/server/mcp.js')};
import { StdioServerTransport } from ${sdk('@modelcontextprotocol/sdk/dist/esm/server/stdio.js')};
import { z } from ${sdk('zod/index.js')};
const server = new McpServer({ name: 'notes', version: '1' });
const [get, list] = [() => ({ content: [] }), () => ({ content: [] })];
${code}await server.connect(new StdioServerTransport());`;
  const cwd = workspace({ 'a.mjs': main });
  const { findings } = (
    await runCli(['lint', '--format', 'json', '--', process.execPath, 'a.mjs'], { cwd })
  ).json();
  expect(lines(findings, MISSING)).toEqual([10]);
  const inSource = findings.filter(({ location }) => location?.file === 'a.mjs');
  expect((await SourceLinter.open(cwd, {})).lint('a.mjs', main)).toEqual(expect.arrayContaining(inSource));
});
