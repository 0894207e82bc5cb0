import { parseArgsStringToArgv } from 'string-argv';
import type { OAuthClient } from '../../formats/config.ts';
import { isObject, type Json, type JsonObject, type Path } from '../../formats/json.ts';
import type { Entry } from '../entry.ts';

/** What keeps one declared server from being used. The message never quotes a value. */
export class EntryFault extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

const isScalar = (value: Json | undefined): boolean => ['string', 'number', 'boolean'].includes(typeof value);

function text(declared: JsonObject, key: string): string | undefined {
  const value = declared[key] ?? undefined;
  if (value === undefined || typeof value === 'string') return value || undefined;
  throw new EntryFault([key], `"${key}" must be a string.`);
}

function words(declared: JsonObject, key: string): string[] {
  const value = declared[key] ?? [];
  if (Array.isArray(value) && value.every(isScalar)) return value.map(String);
  throw new EntryFault([key], `"${key}" must be a list of strings.`);
}

function pairs(declared: JsonObject, key: string): [string, string | null][] {
  const value = declared[key] ?? {};
  if (!isObject(value)) throw new EntryFault([key], `"${key}" must be an object of names and values.`);
  return Object.entries(value).map(([name, item]) => {
    if (item !== null && !isScalar(item)) throw new EntryFault([key, name], `"${name}" must be a string.`);
    return [name, item === null ? null : String(item)];
  });
}

/** VS Code, Claude Code and Gemini CLI write `oauth`, and Cursor `auth` with keys of its own. */
function oauthClient({ oauth, auth }: JsonObject): OAuthClient | undefined {
  const client = oauth ?? auth;
  if (!isObject(client)) return undefined;
  return {
    clientId: text(client, 'clientId') ?? text(client, 'CLIENT_ID'),
    clientSecret: text(client, 'clientSecret') ?? text(client, 'CLIENT_SECRET'),
    scope: text(client, 'scope') ?? (Array.isArray(client.scopes) ? client.scopes.join(' ') : undefined),
    callbackPort: typeof client.callbackPort === 'number' ? client.callbackPort : undefined,
  };
}

/** Reads one server in any host's form. Keys that only matter to that host are passed over. */
export function readEntry(declared: Json | undefined): Entry {
  if (!isObject(declared)) throw new EntryFault([], 'It must be an object with a "command" or a "url".');
  const type = text(declared, 'type');
  const program = text(declared, 'command');
  const url = text(declared, 'httpUrl') ?? text(declared, 'url');
  const common: Entry = {
    cwd: text(declared, 'cwd'),
    env: Object.fromEntries(pairs(declared, 'env')),
    envFile: text(declared, 'envFile'),
    build: Array.isArray(declared.build) ? words(declared, 'build') : text(declared, 'build'),
  };
  if (program && (!url || type === undefined || type === 'stdio')) {
    const args = words(declared, 'args');
    // People write a whole command line here. A path with a space in it starts otherwise.
    const isLine = args.length === 0 && /^[\w.-]+\s/.test(program);
    return { ...common, command: isLine ? parseArgsStringToArgv(program) : [program, ...args] };
  }
  if (!url) throw new EntryFault([], 'It has neither a "command" nor a "url".');
  const headers = pairs(declared, 'headers').filter((pair): pair is [string, string] => pair[1] !== null);
  const oauth = oauthClient(declared);
  return { ...common, url, sse: type === 'sse', headers: Object.fromEntries(headers), oauth };
}

/** A sound declaration that asks for something which MCP Assay does not do. */
export function unsupportedPart(declared: JsonObject, { url = '' }: Entry): EntryFault | undefined {
  const transports = 'MCP Assay speaks stdio, Streamable HTTP and SSE';
  if (!/^(stdio|sse|(streamable[-_]?)?http)?$/i.test(text(declared, 'type') ?? '')) {
    return new EntryFault(['type'], `Its transport is not supported: ${transports}.`);
  }
  const scheme = /^(unix|pipe|wss?):/i.exec(url)?.[1];
  if (scheme) return new EntryFault(['url'], `A ${scheme}: URL is not supported: ${transports}.`);
  if (declared.headersHelper === undefined) return undefined;
  return new EntryFault(
    ['headersHelper'],
    'MCP Assay does not run "headersHelper". Use --url with --header, or "headers" with a variable.',
  );
}
