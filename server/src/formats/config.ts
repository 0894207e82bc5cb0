import * as z from 'zod';
import { JsonRecord } from './matcher.ts';
import { HOSTS, SEVERITIES } from './names.ts';
import {
  CommandLine,
  Confirmation,
  Effect,
  Fixture,
  ModelSettings,
  Preset,
  Principal,
  Surface,
} from './run-config.ts';

const strings = z.record(z.string(), z.string());
const variables = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

export const OAuthClient = z.strictObject({
  clientId: z.string().optional().describe('A client that is registered with the authorization server.'),
  clientSecret: z.string().optional().describe('Use ${env:NAME}: this file is made to be committed.'),
  scope: z.string().optional(),
  callbackPort: z.int().min(1).max(65535).optional().describe('The loopback port of the redirect URI.'),
});
export type OAuthClient = z.infer<typeof OAuthClient>;

const ServerEntry = z.strictObject({
  type: z.enum(['stdio', 'http', 'sse']).optional(),
  command: z.string().optional().describe('The program that starts a stdio server.'),
  args: z.array(z.string()).optional(),
  cwd: z.string().optional().describe("Defaults to this file's folder."),
  env: variables.optional().describe('Added to the environment. null removes a variable.'),
  envFile: z.string().optional(),
  build: CommandLine.optional().describe(
    'Run before the server starts: a shell command line, or a program and its arguments.',
  ),
  url: z.string().optional().describe('The endpoint of an HTTP server.'),
  headers: strings.optional(),
  oauth: OAuthClient.optional(),
});

export const Suppression = z.strictObject({
  rule: z.string().describe("A rule's id or AX code."),
  tool: z.string().optional().describe('Only on this tool.'),
  at: z
    .string()
    .optional()
    .describe('Only at or below this JSON pointer, which starts at the tool if "tool" is given.'),
  reason: z.string().regex(/\S/, 'must say why the finding does not apply'),
});
export type Suppression = z.infer<typeof Suppression>;

export const ProbeSettings = z.strictObject({
  read_only: z.array(z.string()).optional().describe('Tools that you vouch change nothing.'),
  skip: z.array(z.string()).optional().describe('Tools that the battery never calls.'),
  arguments: z.record(z.string(), JsonRecord).optional().describe('Valid arguments, by tool.'),
});
export type ProbeSettings = z.infer<typeof ProbeSettings>;

/** `mcp-assay.json`. */
export const Config = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).optional().describe("This file's format. 1 if left out."),
  servers: z.record(z.string(), ServerEntry).optional(),
  hosts: z.array(z.enum(HOSTS)).optional().describe('The hosts that the server must work in. Default: all.'),
  rules: z
    .record(z.string(), z.enum(['off', ...SEVERITIES]))
    .optional()
    .describe('Levels by rule id or AX code.'),
  suppressions: z.array(Suppression).optional(),
  probes: z
    .record(z.string(), ProbeSettings)
    .optional()
    .describe('By the name that the server is declared under, or else the name that it reports.'),
  principals: z.record(z.string(), Principal).optional(),
  fixtures: z.record(z.string(), Fixture).optional(),
  effects: z.record(z.string(), Effect).optional(),
  surfaces: z
    .record(z.string(), Surface)
    .optional()
    .describe('The only one is used, or the one that --surface names.'),
  confirmation: Confirmation.optional().describe('How the server has a destructive call confirmed.'),
  models: z.record(z.string(), ModelSettings).optional().describe('Settings by PROVIDER:NAME.'),
  presets: z.record(z.string(), Preset).optional(),
});
export type Config = z.infer<typeof Config>;
