import { resolve } from 'node:path';
import type { OAuthClient } from '../formats/config.ts';
import type { Launch, ServerChoice, Target } from '../formats/target.ts';
import { environmentWith, httpLaunch, parseHeaders, stdioLaunch, type Variables } from './launch.ts';
import { secretsIn } from './secrets.ts';

/** How to reach a server, whoever said so. It has a command or a URL. */
export interface Entry {
  /** The program and its arguments. */
  command?: string[];
  url?: string;
  sse?: boolean;
  /** Relative to the workspace's root, like `envFile`. */
  cwd?: string;
  env?: Record<string, string | null>;
  envFile?: string;
  headers?: Variables;
  oauth?: OAuthClient;
  /** A shell command line, or a program and its arguments. */
  build?: string | string[];
}

export function shellCommand(line: string): string[] {
  return process.platform === 'win32' ? ['cmd.exe', '/d', '/s', '/c', line] : ['/bin/sh', '-c', line];
}

/** The target for an entry whose variables are resolved, with what the user's flags add to it. */
export function targetOf(entry: Entry, root: string, choice: ServerChoice, fileEnv: Variables): Target {
  const env = environmentWith(entry.env ?? {}, fileEnv);
  const headers = parseHeaders(choice.headers);
  const folder = resolve(root, entry.cwd ?? '.');
  const launch: Launch =
    entry.url === undefined
      ? stdioLaunch(entry.command ?? [], choice.cwd ? resolve(root, choice.cwd) : folder, env)
      : {
          ...httpLaunch(entry.url, entry.headers ?? {}, headers),
          transport: entry.sse ? 'sse' : 'http',
          oauth: entry.oauth,
        };
  const build = typeof entry.build === 'string' ? shellCommand(entry.build) : entry.build;
  const words = [entry.command ?? [], entry.url ?? [], build ?? []].flat();
  const sent = launch.transport === 'stdio' ? headers : launch.headers;
  return {
    launch,
    build: build && stdioLaunch(build, folder, env),
    secrets: secretsIn(words, env, sent, { clientSecret: entry.oauth?.clientSecret ?? '' }),
    unconfirmed: false,
  };
}
