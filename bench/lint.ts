import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, type FullDocumentDiagnosticReport } from 'vscode-languageserver/node';
import { Lines } from '../server/src/locate/lines.ts';
import { CLI, inScratchFolder, medianMs, processMs, type Row } from './row.ts';
import { seededCatalog } from './seeded-catalog.ts';

const PARSE_ONLY = "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))";

/** Times the built CLI on the largest catalog in a folder, or on a seeded one. */
export function benchLint(corpusFolder?: string): Promise<Row[]> {
  return inScratchFolder(async (folder) => {
    const save = (name: string, text: string): string => {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    };
    const lintMs = (file: string): Promise<number> => processMs(folder, [CLI, 'lint', file]);
    const catalog: unknown = corpusFolder ? largestCatalog(corpusFolder) : seededCatalog(3000);
    const rows: Row[] = [];
    for (const [layout, indent] of Object.entries({ minified: 0, indented: 2 })) {
      const text = JSON.stringify(catalog, null, indent);
      const file = save(`${layout}.tools.json`, text);
      const size = `${(statSync(file).size / 1e6).toFixed(1)} MB ${layout}`;
      rows.push({
        name: `keystroke to diagnostics, ${size}`,
        ours_ms: await keystrokeMs(file, text),
        floor: 'one JSON.parse',
        floor_ms: await medianMs(21, () => JSON.parse(text)),
      });
      rows.push({
        name: `lint, cold, ${size}`,
        ours_ms: await lintMs(file),
        floor: 'a script that parses it',
        floor_ms: await processMs(folder, ['-e', PARSE_ONLY, file]),
      });
    }
    const seededMs = (size: number): Promise<number> =>
      lintMs(save('tools.json', JSON.stringify(seededCatalog(size))));
    rows.push({
      name: 'lint, cold, 10,000 seeded tools',
      ours_ms: await seededMs(10_000),
      floor: 'the same for 1,000',
      floor_ms: await seededMs(1000),
    });
    return rows;
  });
}

function largestCatalog(folder: string): unknown {
  const files = readdirSync(folder).flatMap((name) =>
    name.endsWith('tools.json') ? join(folder, name) : [],
  );
  const [largest] = files.sort((a, b) => statSync(b).size - statSync(a).size);
  if (!largest) throw new Error(`${folder} holds no *.tools.json.`);
  return JSON.parse(readFileSync(largest, 'utf8'));
}

/** From sending a change to holding the parsed diagnostics, over real streams. Each run types in another tool. */
async function keystrokeMs(file: string, text: string): Promise<number> {
  const server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], { stdio: ['pipe', 'pipe', 'inherit'] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  connection.listen();
  const uri = pathToFileURL(file).href;
  const pull = (): Promise<FullDocumentDiagnosticReport> =>
    connection.sendRequest('textDocument/diagnostic', { textDocument: { uri } });
  try {
    const capabilities = { textDocument: { diagnostic: {} } };
    await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities });
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'json', version: 0, text },
    });
    await pull();

    const runs = 41;
    const lines = new Lines(file, text);
    const starts = [...text.matchAll(/"description": ?"/g)].map((match) => match.index + match[0].length);
    let version = 0;
    return await medianMs(runs, async () => {
      // From the end backwards, so that no keystroke moves the place of the next.
      const { line, column } = lines.positionAt(
        starts.at(-1 - Math.floor((starts.length * version++) / (runs + 1)))!,
      );
      const start = { line: line - 1, character: column - 1 };
      void connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version },
        contentChanges: [{ range: { start, end: start }, text: 'x' }],
      });
      const { items } = await pull();
      if (items.some(({ code }) => code === 'unreadable-file'))
        throw new Error('The keystroke broke the file.');
    });
  } finally {
    connection.dispose();
    server.kill();
  }
}
