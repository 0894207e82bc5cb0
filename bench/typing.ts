import { spawn } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TextDocument, type Position } from 'vscode-languageserver-textdocument';
import { createMessageConnection, type FullDocumentDiagnosticReport } from 'vscode-languageserver/node';
import { samples, seededCatalog } from './catalogs.ts';
import { jsonServicePeer } from './peers.ts';
import { peakMb, runNode } from './processes.ts';
import { CLI, FRAME, medianMs, scratchFolder, type Folders, type Row, type Timing } from './row.ts';

const ROOT = join(import.meta.dirname, '..');
const KEYSTROKES = 41;
const DESCRIPTION = /\bdescription"?:\s*["']/g;
/** Typed first, to prove that what is typed gets linted. */
const INVISIBLE = '\u202E';

/** From a key to the diagnostics, in the language server. */
export async function* benchTyping({ corpus, peers }: Folders): AsyncGenerator<Row> {
  for (const { name, text, isLarge } of samples(corpus)) {
    yield {
      name: `A keystroke in ${name}`,
      ...(await keystroke(scratchFolder(), 'tools.json', 'json', text)),
      floor: 'one JSON.parse',
      floor_ms: await medianMs(21, () => JSON.parse(text)),
      target: isLarge ? { ratio: 3 } : undefined,
      peers: peers ? [await jsonServicePeer(peers, text, placesToType(text))] : undefined,
    };
  }

  const folder = scratchFolder();
  const cases = Array.from({ length: 1000 }, (_, at) => ({
    case_id: `case-${at}`,
    request: `What is A-${at} about?`,
    expected: { calls: [{ tool: 'get_issue', arguments: { id: `A-${at}` } }] },
  }));
  cpSync(join(ROOT, 'examples/issue-tracker/tools.json'), join(folder, 'tools.json'));
  const suite = JSON.stringify({ cases }, null, 2);
  const typed = await keystroke(folder, 'bench.cases.json', 'json', suite, /"request": "/g);
  yield { name: 'A keystroke in a suite of 1,000 cases', ...typed, ...FRAME };

  const published = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem');
  yield await inSource('the source of server-filesystem', 'index.js', (root) =>
    cpSync(join(published, 'dist'), root, { recursive: true }),
  );
  yield await inSource('a source file of 500 seeded tools', 'index.js', (root) =>
    writeFileSync(join(root, 'index.js'), serverOf(500)),
  );
}

function serverOf(size: number): string {
  const tools = seededCatalog(size).tools.map(({ name, description, inputSchema }) => {
    const { properties } = inputSchema as { properties: Record<string, { description?: string }> };
    const fields = Object.entries(properties).map(
      ([key, field]) =>
        `    ${key}: z.string()${field.description ? `.describe('${field.description}')` : ''},\n`,
    );
    return `server.registerTool('${name}', {\n  description: '${description}',\n  inputSchema: {\n${fields.join('')}  },\n}, async () => ({ content: [] }));\n`;
  });
  return `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';
const server = new McpServer({ name: 'seeded', version: '1' });
${tools.join('')}await server.connect(new StdioServerTransport());`;
}

/** The server is linted once, as its source is linted only against a known catalog. */
async function inSource(name: string, file: string, fill: (root: string) => void): Promise<Row> {
  const root = scratchFolder();
  fill(root);
  writeFileSync(join(root, 'package.json'), '{"type":"module"}');
  symlinkSync(join(ROOT, 'node_modules'), join(root, 'node_modules'), 'junction');
  await runNode(root, [CLI, 'lint', '--', process.execPath, file, '.']);
  const typed = await keystroke(root, file, 'javascript', readFileSync(join(root, file), 'utf8'));
  return { name: `A keystroke in ${name}`, ...typed, ...FRAME };
}

/** Spread over the text, from its end backwards, so that no keystroke moves the place of the next. */
function placesToType(text: string, before: RegExp = DESCRIPTION): Position[] {
  const document = TextDocument.create('', '', 0, text);
  const starts = [...text.matchAll(before)].map((match) => match.index + match[0].length);
  return Array.from({ length: KEYSTROKES + 1 }, (_, at) =>
    document.positionAt(starts.at(-1 - Math.floor((starts.length * at) / (KEYSTROKES + 1)))!),
  );
}

/** From sending a change to holding the parsed diagnostics, over real streams. */
async function keystroke(
  root: string,
  file: string,
  languageId: string,
  text: string,
  before: RegExp = DESCRIPTION,
): Promise<Timing> {
  writeFileSync(join(root, file), text);
  const server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  connection.listen();
  const uri = pathToFileURL(join(root, file)).href;
  let version = 0;
  const type = async (start: Position, key: string): Promise<unknown[]> => {
    void connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version: ++version },
      contentChanges: [{ range: { start, end: start }, text: key }],
    });
    const { items } = await connection.sendRequest<FullDocumentDiagnosticReport>('textDocument/diagnostic', {
      textDocument: { uri },
    });
    const rules = items.map(({ code }) => code);
    if (rules.includes('unreadable-file')) throw new Error(`A keystroke broke ${file}.`);
    return rules;
  };
  try {
    await connection.sendRequest('initialize', {
      processId: null,
      rootUri: null,
      workspaceFolders: [{ uri: pathToFileURL(root).href, name: 'bench' }],
      capabilities: { textDocument: { diagnostic: {} } },
    });
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId, version, text },
    });
    const places = placesToType(text, before);
    const rules = await type(places[0]!, before === DESCRIPTION ? INVISIBLE : 'x');
    if (before === DESCRIPTION && !rules.includes('invisible-characters'))
      throw new Error(`What is typed in ${file} is not linted.`);
    const ms = await medianMs(KEYSTROKES, () => type(places.shift()!, 'x'));
    return { ms, peak_mb: peakMb(server.pid!) };
  } finally {
    connection.dispose();
    server.kill();
  }
}
