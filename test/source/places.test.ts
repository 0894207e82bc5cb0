import { describe, test } from 'vitest';
import { expectPlaces, object, string, tool } from './support.ts';

describe('TypeScript and JavaScript', () => {
  const registered = `import { z } from 'zod';
import { Paging } from './paging.js';
const Filter = z.object({
  state: z.enum(['open', 'closed']).describe('Which issues.'),
});
server.registerTool('find', {
  description: 'Find issues ' +
    'by their text.',
  inputSchema: {
    ...Paging.extend({ name: z.string() }).shape,
    filters: z.array(Filter).max(5),
    description: z.string().describe(\`At most \${limit()} characters of text.\`),
  },
  annotations: { readOnlyHint: true },
}, async () => {});
`;
  const paging = `export const Paging = z.object({\n  page: z.number()\n    .default(1),\n});`;
  const find = tool(
    'find',
    'Find issues by their text.',
    {
      page: { type: 'number', default: 1 },
      name: string(),
      filters: {
        type: 'array',
        maxItems: 5,
        items: object({ state: { ...string('Which issues.'), enum: ['open', 'closed'] } }),
      },
      description: string('At most 80 characters of text.'),
    },
    { annotations: { readOnlyHint: true } },
  );
  const places = {
    '0/name': "6 'find'",
    '0/description': "7 'Find issues ' +",
    '0/annotations/readOnlyHint': '14 true',
    '0/annotations/destructiveHint': '14 annotations',
    '0/outputSchema': "6 'find'",
    '0.page': 'paging.ts:2 page',
    '0.page/default': 'paging.ts:3 1',
    '0.name/description': '10 name',
    '0.filters/maxItems': '11 5',
    '0.filters/items.state/description': "4 'Which issues.'",
    '0.filters/items.state/enum/1': "4 'closed'",
    '0.description/description': '12 `At most ${limit()} characters of text.`',
  };

  test('registerTool, with zod chains and imported schemas', () =>
    expectPlaces({ 'index.ts': registered, 'paging.ts': paging }, [find], places));

  test('a byte order mark and CRLF change nothing', () =>
    expectPlaces(
      { 'index.ts': `\uFEFF${registered.replaceAll('\n', '\r\n')}`, 'paging.ts': paging },
      [find],
      places,
    ));

  test('a list of tools, with names in an enum of another file', () =>
    expectPlaces(
      {
        'src/index.ts': `import { Names } from '@/names';
const tools = [{
  name: Names.Close,
  inputSchema: { type: 'object', properties: {
    constructor: { type: 'string' },
    properties: { type: 'object', properties: { type: { type: 'string', description: 'Its kind.' } } },
  }, required: ['constructor'] },
}];
switch (request.name) { case Names.Close: close(); }`,
        'src/names.ts': `export enum Names { Close = 'close' }`,
      },
      [
        {
          name: 'close',
          inputSchema: object(
            { constructor: string(), properties: object({ type: string('Its kind.') }) },
            { required: ['constructor'] },
          ),
        },
      ],
      {
        '0/name': "src/names.ts:1 'close'",
        '0/description': '3 Names.Close',
        '0.constructor/type': "5 'string'",
        '0.properties.type/description': "6 'Its kind.'",
        '0/inputSchema/required/0': "7 'constructor'",
      },
    ));

  test('positional arguments, classes, tables and helpers', () =>
    expectPlaces(
      {
        'index.js': `const { text } = require('./fields');
server.tool('note', { description: z.string().describe('The note.') }, save);
class Archive extends Base {
  name = 'archive';
  get description() { return 'Archive a note.'; }
  constructor() { super({ inputSchema: z.object({ id: text('The id.') }) }); }
}
const table = {
  purge: { description: 'Delete all notes.', parameters: z.object({}) },
};
for (const colour of colours) server.tool(\`paint_\${colour}\`, \`Paint the note \${colour}.\`, paint);`,
        'fields.js': `module.exports = { text: (about) => z.string().describe(about) };`,
      },
      [
        tool('note', undefined, { description: string('The note.') }),
        tool('archive', 'Archive a note.', { id: string('The id.') }),
        tool('purge', 'Delete all notes.'),
        tool('paint_red', 'Paint the note red.'),
      ],
      {
        '0/description': "2 'note'",
        '0.description/description': "2 'The note.'",
        '1/name': "4 'archive'",
        '1.id/description': "6 'The id.'",
        '2/description': "9 'Delete all notes.'",
        '3/description': '11 `Paint the note ${colour}.`',
      },
    ));

  test('the branches of a union are told apart', () =>
    expectPlaces(
      {
        'index.ts': `server.addTool({ name: 'pay', description: 'Pay.', parameters: z.object({ by: z.union([
  z.object({ id: z.string() }),
  z.object({ id: z.string() }),
]) }) });`,
      },
      [tool('pay', 'Pay.', { by: { anyOf: [object({ id: string() }), object({ id: string() })] } })],
      { '0.by/anyOf/0.id': '2 id', '0.by/anyOf/1.id': '3 id' },
    ));

  test('prompts, resources and instructions, also under the name of a tool', () =>
    expectPlaces(
      {
        'index.ts': `const server = new McpServer({ name: 'notes' }, { instructions: 'Search first.' });
server.registerTool('notes', { inputSchema: {} }, list);
server.registerPrompt('notes', { argsSchema: {
  topic: z.string().describe('What about.') } }, ask);
server.registerResource('notes', 'notes://all', { description: 'All notes.' }, read);`,
      },
      {
        instructions: 'Search first.',
        tools: [tool('notes')],
        prompts: [{ name: 'notes', arguments: [{ name: 'topic', description: 'What about.' }] }],
        resources: [{ name: 'notes', uri: 'notes://all', description: 'All notes.' }],
      },
      {
        '/instructions': "1 'Search first.'",
        '0/description': "2 'notes'",
        '/prompts/0/description': "3 'notes'",
        '/prompts/0/arguments/0/description': "4 'What about.'",
        '/resources/0/uri': "5 'notes://all'",
        '/resources/0/description': "5 'All notes.'",
      },
    ));
});

describe('Python', () => {
  test('decorators, docstrings, Annotated and models', () =>
    expectPlaces(
      {
        'app/server.py': `from .models import Filter
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
async def find(
    text: Annotated[str, Field(description="Words to find.")],
    filters: list[Filter] | None = None,
    limit: int = Field(10, le=50),
):
    """Find notes.

    Args:
        limit: The most to return,
            newest first.
    """

@mcp.tool(name="remove", description="Remove " "a note.")
def find_and_remove(id: str): ...

def count():
    """Count notes."""
mcp.add_tool(count)
`,
        'app/models.py': `class Filter(BaseModel):
    """One condition."""
    tag_name: str = Field(alias="tag", description="A tag.")
`,
      },
      [
        {
          name: 'find',
          description: 'Find notes.',
          annotations: { readOnlyHint: true },
          inputSchema: object(
            {
              text: string('Words to find.'),
              filters: { anyOf: [{ type: 'array', items: { $ref: '#/$defs/Filter' } }, { type: 'null' }] },
              limit: {
                type: 'integer',
                default: 10,
                maximum: 50,
                description: 'The most to return,\nnewest first.',
              },
            },
            { $defs: { Filter: object({ tag: string('A tag.') }, { description: 'One condition.' }) } },
          ),
        },
        tool('remove', 'Remove a note.', { id: string() }),
        tool('notes_count', 'Count notes.'),
      ],
      {
        '0/name': '3 find',
        '0/description': '8 """Find notes.',
        '0/annotations/readOnlyHint': '2 True',
        '0.text/description': '4 "Words to find."',
        '0.filters/anyOf/1': '5 filters',
        '0.limit/maximum': '6 50',
        '0.limit/default': '6 10',
        '0.limit/description': '11 The most to return,',
        '0/inputSchema/$defs/Filter/description': 'app/models.py:2 """One condition."""',
        '0/inputSchema/$defs/Filter.tag/description': 'app/models.py:3 "A tag."',
        '1/description': '15 "Remove " "a note."',
        '1.id': '16 id',
        '2/description': '19 """Count notes."""',
      },
    ));

  test('a docstring that is served up to its second section, under a prefix', () =>
    expectPlaces(
      {
        'a.py':
          '@mcp.tool\ndef ping():\n    """Ping.\n\n    Example:\n        ping()\n\n    Returns:\n        Nothing.\n    """',
      },
      [tool('net_ping', 'Ping.\n\nExample:\n    ping()')],
      { '0/description': '3 """Ping.' },
    ));

  test('the low-level SDK, with an enum of names', () =>
    expectPlaces(
      {
        'server.py': `class Names(str, Enum):
    LOG = "log"
class Log(BaseModel):
    path: str
@server.list_tools()
async def list_tools():
    return [
        Tool(name=Names.LOG.value, description=f"Show the log of {repo}.", inputSchema=Log.model_json_schema()),
        Tool(name="tag", inputSchema={"type": "object", "properties": {"label": {"type": "string"}}}),
    ]
`,
      },
      [tool('log', 'Show the log of main.', { path: string() }), tool('tag', undefined, { label: string() })],
      {
        '0/name': '2 "log"',
        '0/description': '8 f"Show the log of {repo}."',
        '0.path': '4 path',
        '1/description': '9 "tag"',
        '1.label/type': '9 "string"',
      },
    ));
});

describe('Go', () => {
  test('the official SDK, with structs and handlers in other files', () =>
    expectPlaces(
      {
        'main.go': `package main
import "example.test/shop/stock"
func main() {
	tool := &mcp.Tool{
		Name:        reserveName,
		Description: "Reserve " + "stock.",
		Annotations: &mcp.ToolAnnotations{IdempotentHint: true},
	}
	mcp.AddTool(server, tool, stock.Reserve)
}`,
        'names.go': 'package main\nconst reserveName = "reserve"',
        'stock/stock.go': `package stock
type Line struct {
	SKU string \`json:"sku" jsonschema:"the \\"stock\\" code"\`
}
type Input struct {
	Lines []Line \`json:"lines,omitempty"\`
}
func Reserve(ctx context.Context, req *mcp.CallToolRequest, in Input) (*mcp.CallToolResult, any, error) {
	return nil, nil, nil
}`,
      },
      [
        tool(
          'reserve',
          'Reserve stock.',
          { lines: { type: 'array', items: object({ sku: string('the "stock" code') }) } },
          { annotations: { idempotentHint: true } },
        ),
      ],
      {
        '0/name': 'names.go:2 "reserve"',
        '0/description': '6 "Reserve " + "stock."',
        '0/annotations/idempotentHint': '7 true',
        '0.lines/description': 'stock/stock.go:6 Lines',
        '0.lines/items.sku/description': 'stock/stock.go:3 the \\"stock\\" code',
      },
    ));

  test("a parameter called name is not the tool's name", () =>
    expectPlaces(
      {
        'main.go': `package main
func main() { mcp.AddTool(server, &mcp.Tool{Name: "greet"}, greet) }
func greet(ctx C, req R, in struct { Name string \`json:"name"\` }) {}`,
      },
      [tool('greet', undefined, { name: string() })],
      { '0.name': '3 Name' },
    ));

  test('the option builders of mcp-go', () =>
    expectPlaces(
      {
        'main.go': `package main
func main() {
	s.AddTool(mcp.NewTool("greet",
		mcp.WithReadOnlyHintAnnotation(true),
		mcp.WithString("name",
			mcp.Description("Who to greet."),
			mcp.MaxLength(20),
		),
	), greet)
	s.AddTool(mcp.NewTool("wave", mcp.WithDescription("Wave."), mcp.WithInputSchema[Wave]()), wave)
}
type Wave struct {
	Hand string \`json:"hand" jsonschema:"required,description=Which hand"\`
}`,
      },
      [
        tool(
          'greet',
          undefined,
          { name: { ...string('Who to greet.'), maxLength: 20 } },
          { annotations: { readOnlyHint: true } },
        ),
        tool('wave', 'Wave.', { hand: string('Which hand') }),
      ],
      {
        '0/description': '3 "greet"',
        '0/annotations/readOnlyHint': '4 true',
        '0.name': '5 "name"',
        '0.name/description': '6 "Who to greet."',
        '0.name/maxLength': '7 20',
        '1/description': '10 "Wave."',
        '1.hand/description': '13 Which hand',
      },
    ));
});
