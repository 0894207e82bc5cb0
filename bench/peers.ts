// Other people's tools, from a folder where they are installed. main.ts gives them a network with only loopback.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { TextDocument, type Position } from 'vscode-languageserver-textdocument';
import { medianMs } from './row.ts';

const SCHEMA = join(import.meta.dirname, '../schemas/catalog.schema.json');

interface Installed {
  /** With its version. */
  name: string;
  folder: string;
  bin: Record<string, string>;
}

function installed(peers: string, name: string): Installed {
  const folder = join(peers, 'node_modules', name);
  const { version, bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Installed & {
    version: string;
  };
  return { name: `${name} ${version}`, folder, bin };
}

/** It only lists, which is the least of what it can do. */
export function inspectorPeer(peers: string, server: string[]): { name: string; args: string[] } {
  const { name, folder, bin } = installed(peers, '@modelcontextprotocol/inspector');
  return { name, args: [join(folder, bin['mcp-inspector']!), '--cli', ...server, '--method', 'tools/list'] };
}

interface JsonService {
  parseJSONDocument(document: TextDocument): unknown;
  doValidation(document: TextDocument, parsed: unknown, settings: object, schema: unknown): Promise<unknown>;
}

/** Parses and validates against our schema of a catalog. It is called in process, so it pays for no messages. */
export async function jsonServicePeer(
  peers: string,
  text: string,
  places: Position[],
): Promise<{ name: string; ms: number }> {
  const { name, folder } = installed(peers, 'vscode-json-languageservice');
  const library = createRequire(import.meta.url)(folder) as {
    getLanguageService(options: object): JsonService;
  };
  const service = library.getLanguageService({});
  const schema: unknown = JSON.parse(readFileSync(SCHEMA, 'utf8'));
  const document = TextDocument.create('file:///tools.json', 'json', 0, text);
  const ms = await medianMs(places.length - 1, () => {
    const start = places.shift()!;
    TextDocument.update(document, [{ range: { start, end: start }, text: 'x' }], document.version + 1);
    return service.doValidation(document, service.parseJSONDocument(document), {}, schema);
  });
  return { name, ms };
}
