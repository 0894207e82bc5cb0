import type { OAuthClient } from './config.ts';
import type { Location } from './finding.ts';

/** How the user chose the server. With no command, URL or name: the workspace's only one. */
export interface ServerChoice {
  command?: string[];
  url?: string;
  /** A declared server's name, or `FILE#NAME` where two files use that name. */
  server?: string;
  envFiles?: string[];
  /** Each as `Name: value`. */
  headers?: string[];
  cwd?: string;
  /** In place of all the above, where one job runs several on one server. */
  resolved?: Target;
}

export interface StdioLaunch {
  transport: 'stdio';
  command: string;
  args: string[];
  cwd: string;
  /** The whole environment, ours included. */
  env: Record<string, string>;
}

export interface HttpLaunch {
  /** `http` falls back to the older HTTP+SSE transport. */
  transport: 'http' | 'sse';
  url: string;
  headers: Record<string, string>;
  oauth?: OAuthClient;
}

export type Launch = StdioLaunch | HttpLaunch;

/** The server under test, with every variable resolved. It holds secrets: never store or emit it. */
export interface Target {
  /** The name that it is declared under, if it is. */
  name?: string;
  launch: Launch;
  /** Run before the server starts. */
  build?: StdioLaunch;
  /** Values that must reach no trace, report or log. */
  secrets: string[];
  /** We picked it ourselves and it is not the workspace's own: call no tool until the user confirms. */
  unconfirmed: boolean;
  declaredAt?: Location;
}
