import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { InputError } from '../formats/errors.ts';
import type { HttpLaunch, StdioLaunch } from '../formats/target.ts';
import { readText, workspacePath } from './files.ts';

export type Variables = Record<string, string>;

/** Later layers win, and null removes a name. */
function merge(layers: Record<string, string | null | undefined>[], ignoreCase: boolean): Variables {
  const merged = new Map<string, [string, string]>();
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer))) {
    const key = ignoreCase ? name.toLowerCase() : name;
    if (typeof value === 'string') merged.set(key, [name, value]);
    else merged.delete(key);
  }
  return Object.fromEntries(merged.values());
}

/** Our own environment with these changes. */
export function environmentWith(...layers: Record<string, string | null>[]): Variables {
  return merge([process.env, ...layers], process.platform === 'win32');
}

export async function readEnvFiles(root: string, files: readonly string[] = []): Promise<Variables> {
  const variables: Variables = {};
  for (const file of files.map((name) => resolve(root, name))) {
    // Node's own parser loses the variable that follows a line of spaces.
    const { parse } = (await import('dotenv')).default;
    Object.assign(variables, parse(await readText(file, workspacePath(root, file))));
  }
  return variables;
}

export function parseHeaders(lines: readonly string[] = []): Variables {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^\s*([^\s:]+)\s*:(.*)$/s.exec(line) ?? [];
      // The line is not quoted, as it may be a bare token.
      if (!name) throw new InputError('Give each header as "Name: value".');
      return [name, value!.trim()];
    }),
  );
}

export function stdioLaunch(words: readonly string[], cwd: string, env: Variables): StdioLaunch {
  const [command, ...args] = words;
  if (!command) throw new InputError("The server's command is empty.");
  if (!existsSync(cwd) || !statSync(cwd).isDirectory()) {
    throw new InputError(`Cannot start the server in ${cwd}: there is no such folder.`);
  }
  return { transport: 'stdio', command, args, cwd, env };
}

export function httpLaunch(address: string, ...headerLayers: Variables[]): HttpLaunch {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError("The server's URL is not an HTTP address such as http://localhost:3000/mcp.");
  }
  // fetch refuses a URL with credentials, so they travel as the header that they stand for.
  const userinfo = unescape(`${url.username}:${url.password}`);
  const basic =
    userinfo === ':' ? {} : { Authorization: `Basic ${Buffer.from(userinfo).toString('base64')}` };
  url.username = url.password = '';
  const headers = merge([basic, ...headerLayers], true);
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new InputError("A header's name is not valid in HTTP.");
    if (/[^\t\x20-\x7e\x80-\xff]/.test(value)) {
      throw new InputError(`The header "${name}" holds a line break or another character that HTTP forbids.`);
    }
  }
  return { transport: 'http', url: url.href, headers };
}
