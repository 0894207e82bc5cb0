import { resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError } from '../formats/errors.ts';
import type { ServerRequest } from '../formats/job.ts';
import { REPORT_FORMATS, REVISIONS, type ReportFormat, type Revision } from '../formats/names.ts';

const LONGEST_TIMEOUT_S = 3600;

// Commander would mix what follows "--" with the files before it.
const allArguments = process.argv.slice(2);
const divider = allArguments.indexOf('--');
export const ownArguments = divider < 0 ? allArguments : allArguments.slice(0, divider);
export const serverCommand = divider < 0 ? undefined : allArguments.slice(divider + 1);

export { REPORT_FORMATS };

export interface OutputOptions {
  format: ReportFormat;
  /** A file that the report is also saved to. */
  out?: string;
  all?: boolean;
  verbose?: boolean;
}

export interface ServerOptions extends OutputOptions {
  url?: string;
  server?: string;
  envFile?: string[];
  header?: string[];
  cwd?: string;
  config?: string;
  protocol?: Revision;
  startTimeout?: number;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function formatOption(formats: readonly string[] = ['text', 'json']): Option {
  return new Option('--format <format>', 'what goes to stdout').choices(formats).default('text');
}

export function outOption(): Option {
  return new Option('--out <file>', 'also save the report: .md, .sarif, .xml (JUnit), .html, or else JSON');
}

export function refuseToReplace(inputs: readonly string[], { out }: OutputOptions): void {
  if (out !== undefined && inputs.some((file) => resolve(file) === resolve(out)))
    throw new InputError(`--out would replace ${out}, which is being read. Give the report another name.`);
}

export function allOption(): Option {
  return new Option('--all', 'in text, show every place of every finding');
}

/** Adds the ways to choose and reach a server. */
export function withServerOptions(command: Command, formats?: readonly string[]): Command {
  return command
    .addOption(formatOption(formats))
    .option('--verbose', "print each frame and the server's stderr as they come")
    .option('--config <file>', 'the configuration, in place of mcp-assay.json')
    .optionsGroup('Choosing the server (default: the one that this folder declares or holds):')
    .addOption(new Option('--url <url>', 'an HTTP server').conflicts('server'))
    .option('--server <name>', 'a server in mcp-assay.json, .mcp.json, .vscode/mcp.json or their like')
    .option('--env-file <file>', "add to the server's environment (repeatable)", collect)
    .option('--header <header>', 'send "Name: value" with each request (repeatable)', collect)
    .option('--cwd <folder>', 'where the server starts')
    .addOption(
      new Option('--protocol <revision>', "speak this revision, not the server's newest").choices(REVISIONS),
    )
    .option('--start-timeout <seconds>', 'how long to wait for the first answer (default: 25)', parseSeconds)
    .optionsGroup('Options:');
}

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_S) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${LONGEST_TIMEOUT_S}.`);
}

export function serverRequest(options: ServerOptions): ServerRequest {
  const { url, server, envFile, header, cwd, config, protocol, startTimeout } = options;
  if (serverCommand?.length === 0) throw new InputError('Give the server\'s command after "--".');
  if (serverCommand && (url ?? server) !== undefined) {
    throw new InputError('Choose the server in one way only: "-- COMMAND", --url or --server.');
  }
  return {
    root: process.cwd(),
    server: { command: serverCommand, url, server, envFiles: envFile, headers: header, cwd },
    configFile: config,
    protocol,
    startTimeoutMs: startTimeout && startTimeout * 1000,
  };
}

export function numberUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^(?:\d+\.?\d*|\.\d+)(?:e-?\d{1,2})?$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a number from 0${most === Infinity ? ' up' : ` to ${most}`}.`);
  };
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** For an option that may be repeated, and takes several of `names` with commas between. */
export function someOf<Name extends string>(
  plural: string,
  names: readonly Name[],
): (text: string, earlier?: Name[]) => Name[] {
  return (text, earlier = []) => {
    const given = text.split(',') as Name[];
    if (given.every((each) => names.includes(each))) return [...earlier, ...given];
    throw new InvalidArgumentError(`The ${plural} are ${names.join(', ')}.`);
  };
}
