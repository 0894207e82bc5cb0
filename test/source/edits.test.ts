import { describe, expect, test } from 'vitest';
import { findingAt, patchAt, server, string, tool } from './support.ts';

const set = (pointer, value) => patchAt(pointer, { value });

describe('a missing description is added, with the cursor in it', () => {
  const served = [tool('ping', undefined, { host: string() })];
  const go = (code) => `package main\nfunc main() { ${code} }`;
  const goStruct = (tag) =>
    `${go('mcp.AddTool(s, &mcp.Tool{Name: "ping"}, ping)')}\ntype In struct { Host string \`json:"host"${tag}\` }\nfunc ping(c C, r R, in In) {}`;

  // «…» is what the patch adds.
  test.each([
    ['a.ts', '0', `server.tool('ping'«, '‸'», { host: z.string() }, ping);`],
    [
      'a.ts',
      '0',
      `server.registerTool("ping", {\n  inputSchema: { host: z.string() }«,\n  description: "‸"»,\n}, ping);`,
    ],
    ['a.ts', '0', `tools.push({ name: 'ping'«, description: '‸'», inputSchema: { host: z.string() } });`],
    ['a.ts', '0.host', `server.tool('ping', { host: z.string().optional()«.describe('‸')» }, ping);`],
    [
      'a.ts',
      '0.host',
      `const host = z.string();\nserver.tool( 'ping', { host«: host.describe('‸')» }, ping);`,
    ],
    [
      'a.js',
      '0.host',
      `t = { name: 'ping', inputSchema: { type: 'object', properties: { host: { type: 'string'«, description: '‸'» } } } };`,
    ],
    ['a.py', '0', `@mcp.tool\ndef ping(host: str):\n    «"""‸"""\n    »return 1\n`],
    ['a.py', '0', `Tool(name="ping", inputSchema=dict(host=1) and {"host": 1}«, description="‸"»)`],
    ['a.py', '0.host', `@mcp.tool()\ndef ping(host: str = Field(max_length=9«, description="‸"»)): ...`],
    [
      'a.py',
      '0.host',
      `from __future__ import annotations\n«from typing import Annotated\nfrom pydantic import Field\n»import os\n@mcp.tool()\ndef ping(host: «Annotated[»str | None«, Field(description="‸")]» = None): ...`,
    ],
    ['a.go', '0', goStruct('').replace('"ping"', '"ping"«, Description: "‸"»')],
    ['a.go', '0.host', goStruct('« jsonschema:"‸"»')],
    ['a.go', '0', go('mcp.NewTool("ping"«, mcp.WithDescription("‸")», mcp.WithString("host"))')],
    ['a.go', '0.host', go('mcp.NewTool("ping", mcp.WithString("host"«, mcp.Description("‸")»))')],
  ])('%s %s: %s', async (file, owner, code) => {
    const { patched } = server({ [file]: code.replace(/«[^»]*»/g, '') }, served);
    expect(await patched(set(`${owner}/description`, ''))).toBe(code.replace(/[«»]/g, ''));
  });
});

describe('a description is changed where it is written', () => {
  const change = (literal, served, wanted, before = '') =>
    server({ 'a.ts': `${before}server.tool('ping', ${literal}, ping);` }, [tool('ping', served)])
      .patched(set('0/description', wanted))
      .then((text) => text?.slice(text.indexOf("'ping', ") + 8, -8));

  test('only the literal that holds the change', async () => {
    expect(
      await change(`'Ping a host. ' + "Use pong."`, 'Ping a host. Use pong.', 'Ping a host. Use "echo".'),
    ).toBe(`'Ping a host. ' + "Use \\"echo\\"."`);
  });

  test('joined literals become one when the change spans them', async () => {
    expect(await change(`'Ping a ' +\n 'host.'`, 'Ping a host.', "It's new")).toBe(`'It\\'s new'`);
  });

  test('a template keeps its holes, and a change inside one gets no edit', async () => {
    const template = '`Waits ${wait()} seconds for the host.`';
    const served = 'Waits 5 seconds for the host.';
    expect(await change(template, served, 'Waits 5 seconds for a reply.')).toBe(
      '`Waits ${wait()} seconds for a reply.`',
    );
    expect(await change(template, served, 'Waits 9 seconds for the host.')).toBeUndefined();
  });

  test('a constant that code may rely on is left alone', async () => {
    expect(
      await change('`Pings ${HOST}`', 'Pings local', 'Pings remote', `const HOST = 'local';`),
    ).toBeUndefined();
    expect(await change('`Pings ${HOST}`', 'Pings local', 'Pings local.', `const HOST = 'local';`)).toBe(
      '`Pings ${HOST}.`',
    );
  });

  test('source that says something else than the server gets no edit', async () => {
    expect(await change(`'Newer words.'`, 'Ping a host.', 'Ping it.')).toBeUndefined();
  });

  test('a docstring keeps its indentation and line breaks', async () => {
    const code = (middle) =>
      `@mcp.tool\r\ndef ping():\r\n    """\r\n    Ping a host.\r\n\r\n    ${middle}\r\n    """\r\n`;
    const { patched } = server({ 'a.py': code('It waits.') }, [tool('ping', 'Ping a host.\n\nIt waits.')]);
    expect(await patched(set('0/description', 'Ping a host.\n\nIt waits.\nThen it ends.'))).toBe(
      code('It waits.\r\n    Then it ends.'),
    );
  });
});

describe('shared and generated source', () => {
  const code = `const id = z.string().describe('An id.');
server.tool('get', 'Get.', { id }, get);
server.tool('put', 'Put.', { id }, put);`;
  const served = [
    tool('get', 'Get.', { id: string('An id.') }),
    tool('put', 'Put.', { id: string('An id.') }),
  ];

  test('a shared literal is edited only if every tool asks for that edit', async () => {
    const { patched } = server({ 'a.ts': code }, served);
    const [first, second] = [set('0.id/description', 'A key.'), set('1.id/description', 'A key.')];
    expect(await patched(first)).toBeUndefined();
    expect(await patched(first, set('1.id/description', 'A name.'))).toBeUndefined();
    expect(await patched(first, second)).toContain(`describe('A key.')`);
  });

  test('nor if a tool that was not found may use it', async () => {
    const { patched } = server({ 'a.ts': code.replace("server.tool('put', 'Put.'", 'make(x') }, served);
    expect(await patched(set('0.id/description', 'A key.'))).toBeUndefined();
  });

  test('shared annotations are not changed for one tool', async () => {
    const shared = `const annotations = { readOnlyHint: true };
server.registerTool('get', { description: 'Get.', annotations }, get);
server.registerTool('put', { description: 'Put.', annotations }, put);`;
    const annotations = { readOnlyHint: true };
    const { patched } = server({ 'a.ts': shared }, [
      tool('get', 'Get.', {}, { annotations }),
      tool('put', 'Put.', {}, { annotations }),
    ]);
    expect(await patched(set('1/annotations/readOnlyHint', false))).toBeUndefined();
    expect(await patched(set('1/annotations/destructiveHint', true))).toBeUndefined();
    expect(await patched(patchAt('1/annotations/readOnlyHint', { op: 'remove' }))).toBeUndefined();
  });

  test('build output is never edited', async () => {
    expect(
      await server({ 'dist/a.js': code }, served).patched(set('0/description', 'Read.')),
    ).toBeUndefined();
  });
});

describe('other operations, where the source mirrors the JSON', () => {
  const code = `export const tools = [{
  name: 'get it',
  description: 'Get.',
  inputSchema: { type: 'object', properties: {
    id: {
      type: 'string',
      maxlength: 9,
      enum: ['a', 'b'],
    },
  } },
  annotations: { title: 'Get', readOnlyHint: true },
}];`;
  const served = [
    tool(
      'get it',
      'Get.',
      { id: { type: 'string', maxlength: 9, enum: ['a', 'b'] } },
      { annotations: { title: 'Get', readOnlyHint: true } },
    ),
  ];

  test.each([
    [set('0/name', 'get_it'), "'get it'", "'get_it'"],
    [set('0/annotations/readOnlyHint', false), 'true', 'false'],
    [set('0/inputSchema/required/-', 'id'), '  } },', "  }, required: ['id'] },"],
    [set('0.id/enum/-', 'c'), "'b'", "'b', 'c'"],
    [patchAt('0.id/enum/0', { op: 'remove' }), "'a', ", ''],
    [patchAt('0.id/maxlength', { op: 'rename', to: 'maxLength' }), 'maxlength', 'maxLength'],
    [patchAt('0.id/maxlength', { op: 'remove' }), '      maxlength: 9,\n', ''],
    [patchAt('0/annotations/readOnlyHint', { op: 'remove' }), ', readOnlyHint: true', ''],
  ])('%#', async (finding, before, after) => {
    expect(await server({ 'a.js': code }, served).patched(finding)).toBe(code.replace(before, after));
  });

  test('a name that the dispatcher spells too, or that the handler reads, stays', async () => {
    const { patched } = server({ 'a.js': `${code}\nif (name === "get it") get();` }, served);
    expect(await patched(set('0/name', 'get_it'))).toBeUndefined();
    expect(await patched(patchAt('0.id', { op: 'rename', to: 'key' }))).toBeUndefined();
  });

  test('a keyword is not written into a zod shape', async () => {
    const { patched } = server(
      {
        'a.ts': `server.registerTool('get', { description: 'Get.', inputSchema: { type: z.string() } }, get);`,
      },
      [tool('get', 'Get.', { type: string() })],
    );
    expect(await patched(set('0/inputSchema/required', ['type']))).toBeUndefined();
    expect(await patched(set('0.type/enum', ['a']))).toBeUndefined();
    expect(await patched(patchAt('0/inputSchema/type', { op: 'remove' }))).toBeUndefined();
  });
});

test.each([
  ['a.ts', `console.log('Other');\n«console.log»(\`Listening on \${port}\`);`, 'console.error'],
  ['a.py', `import sys\nprint("Listening on", port«»)`, ', file=sys.stderr'],
  [
    'a.go',
    `package main\nimport "os"\nfunc main() { «fmt.Printf(»"Listening on %d\\n", port) }`,
    'fmt.Fprintf(os.Stderr, ',
  ],
])('noise on stdout is sent to stderr in %s', async (file, code, added) => {
  const noise = findingAt('', {
    rule: 'stdout-noise',
    pointer: undefined,
    evidence: [{ kind: 'stdout', text: 'Listening on 80' }],
  });
  expect(await server({ [file]: code.replace(/[«»]/g, '') }, []).patched(noise)).toBe(
    code.replace(/«.*»/, added),
  );
});

const noise = (text) =>
  findingAt('', { rule: 'stdout-noise', pointer: undefined, evidence: [{ kind: 'stdout', text }] });

test.each([
  ['a.py', 'import logging, sys\nlogging.basicConfig(level=10, stream=sys.stdout)'],
  ['a.py', 'import logging, sys\nlogging.basicConfig(handlers=[logging.StreamHandler(sys.stdout)])'],
  ['a.go', 'package main\nfunc main() { log.SetOutput(os.Stdout) }'],
])('a logger on stdout is pointed at stderr in %s', async (file, code) => {
  const { patched, place } = server({ [file]: code }, []);
  expect(await patched(noise('INFO:root:ready'))).toBe(code.replace('tdout', 'tderr'));
  expect((await place([noise('A banner from a library')]))[0].location).toBeUndefined();
});

test('of two builds that print the same line, the one that runs is named', async () => {
  const code = `console.log('The server is starting');`;
  const { place } = server({ 'dist/index.js': code, 'dist/index.cjs': code }, []);
  expect((await place([noise('The server is starting')]))[0].location.file).toBe('dist/index.js');
});

describe('a tool with no annotations is marked read-only', () => {
  const marked = (file, code) =>
    server({ [file]: code.replace('«»', '') }, [tool('get', 'Get it.')]).patched(
      patchAt('0/annotations/readOnlyHint', { value: true }),
    );
  const hints = 'annotations={"readOnlyHint": True}';
  const go = (sdk) =>
    `package main\nimport "github.com/${sdk}/mcp"\nfunc main() { mcp.AddTool(s, &mcp.Tool{Name: "get", Description: "Get it."«»}, get) }`;

  test.each([
    ['a.py', '@mcp.tool(«»)\ndef get():\n    "Get it."\n', hints],
    ['a.py', '@mcp.tool«»\ndef get():\n    "Get it."\n', `(${hints})`],
    ['a.py', '@app.tool(name="get"«»)\ndef other():\n    "Get it."\n', `, ${hints}`],
    ['a.py', 'T = types.Tool(name="get", description="Get it.", inputSchema={}«»)\n', `, ${hints}`],
    ['a.go', go('modelcontextprotocol/go-sdk'), ', Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}'],
  ])('in %s: %#', async (file, code, added) => {
    expect(await marked(file, code)).toBe(code.replace('«»', added));
  });

  test('but not through a decorator or a struct that may take no such thing', async () => {
    expect(await marked('a.py', '@my_tool()\ndef get():\n    "Get it."\n')).toBeUndefined();
    expect(await marked('a.go', go('mark3labs/mcp-go'))).toBeUndefined();
  });
});
