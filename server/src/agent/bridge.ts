import type { Catalog } from '../formats/catalog.ts';
import { member, type Json, type JsonObject } from '../formats/json.ts';
import type { Connection } from '../mcp/connection.ts';
import { listAll, type ListName } from '../mcp/listing.ts';
import { blocksText, madeUp, resultOf, type Result } from './result.ts';

// Most hosts give a model only tools. These stand for the rest of what a server offers.

const OPTIONS = { timeoutMs: 45_000 };
const PREFIX = 'mcp_';

export interface Bridge {
  /** What cases call it. */
  route: string;
  /** It is shown if the server declares one of these. */
  capabilities: string[];
  description: string;
  inputSchema: JsonObject;
  target(args: JsonObject): string;
  call(connection: Connection, args: JsonObject): Promise<Result>;
}

const text = (description: string): JsonObject => ({ type: 'string', description });
const texts = (description: string): JsonObject => ({
  type: 'object',
  description,
  additionalProperties: { type: 'string' },
});
const takes = (properties: JsonObject = {}, ...required: string[]): JsonObject => ({
  type: 'object',
  properties,
  ...(required.length > 0 && { required }),
});

export const BRIDGES: readonly Bridge[] = [
  {
    route: 'list_capabilities',
    capabilities: ['resources', 'prompts', 'completions'],
    description: 'Tells which server this is and what it offers besides tools.',
    inputSchema: takes(),
    target: () => 'initialize',
    call: async ({ handshake: { revision, serverInfo, capabilities, instructions } }) =>
      madeUp('server', false, JSON.stringify({ revision, serverInfo, capabilities, instructions })),
  },
  {
    route: 'list_resources',
    capabilities: ['resources'],
    description: "Lists the server's resources and resource templates.",
    inputSchema: takes(),
    target: () => 'resources/list',
    call: (connection) => list(connection, 'resources', 'resourceTemplates'),
  },
  {
    route: 'read_resource',
    capabilities: ['resources'],
    description: "Reads one of the server's resources.",
    inputSchema: takes({ uri: text("The resource's URI, or a template's with its parts filled in.") }, 'uri'),
    target: ({ uri }) => String(uri ?? ''),
    call: async (connection, { uri }) =>
      resultOf(await connection.request('resources/read', { uri }, OPTIONS), (result) =>
        blocksText(member(result, 'contents')),
      ),
  },
  {
    route: 'list_prompts',
    capabilities: ['prompts'],
    description: "Lists the server's prompts and their arguments.",
    inputSchema: takes(),
    target: () => 'prompts/list',
    call: (connection) => list(connection, 'prompts'),
  },
  {
    route: 'get_prompt',
    capabilities: ['prompts'],
    description: "Gets the messages of one of the server's prompts.",
    inputSchema: takes({ name: text("The prompt's name."), arguments: texts('Its arguments.') }, 'name'),
    target: ({ name }) => String(name ?? ''),
    call: async (connection, { name, arguments: args }) =>
      resultOf(await connection.request('prompts/get', { name, arguments: args }, OPTIONS), messagesText),
  },
  {
    route: 'complete',
    capabilities: ['completions'],
    description: 'Suggests values for an argument of a prompt or a resource template.',
    inputSchema: takes(
      {
        ref_type: { type: 'string', enum: ['ref/prompt', 'ref/resource'] },
        name: text("For ref/prompt: the prompt's name."),
        uri: text("For ref/resource: the template's URI."),
        argument_name: text('The argument to suggest values for.'),
        argument_value: text('How its value starts.'),
        context_arguments: texts('The other arguments, as far as they are known.'),
      },
      'ref_type',
      'argument_name',
    ),
    target: ({ name, uri, argument_name }) => `${String(name ?? uri ?? '')}#${String(argument_name ?? '')}`,
    call: async (connection, args) => {
      const params = {
        ref: { type: args.ref_type, name: args.name, uri: args.uri },
        argument: { name: args.argument_name, value: args.argument_value ?? '' },
        context: args.context_arguments && { arguments: args.context_arguments },
      };
      return resultOf(await connection.request('completion/complete', params, OPTIONS), (result) =>
        JSON.stringify(member(result, 'completion') ?? {}),
      );
    },
  },
];

/** The bridges for these capabilities, by names that none of the server's own has. */
export function bridgesFor(
  capabilities: ReadonlySet<string>,
  taken: ReadonlySet<string>,
): Map<string, Bridge> {
  const wanted = BRIDGES.filter((bridge) => bridge.capabilities.some((each) => capabilities.has(each)));
  let prefix = PREFIX;
  for (let n = 2; wanted.some(({ route }) => taken.has(prefix + route)); n++) prefix = `mcp${n}_`;
  return new Map(wanted.map((bridge) => [prefix + bridge.route, bridge]));
}

/** What a saved catalog shows of them. */
export function capabilitiesIn({ resources, resourceTemplates, prompts }: Catalog): Set<string> {
  return new Set([
    'tools',
    ...((resources ?? resourceTemplates) ? ['resources'] : []),
    ...(prompts ? ['prompts'] : []),
  ]);
}

/** Many servers have no list of templates, so only the first list must answer. */
async function list(connection: Connection, ...names: ListName[]): Promise<Result> {
  const listings = await Promise.all(names.map((name) => listAll(connection, name, OPTIONS)));
  const items = Object.fromEntries(names.map((name, index) => [name, listings[index]!.items]));
  return resultOf(listings[0]!.pages.at(-1)!, () => JSON.stringify(items));
}

function messagesText(result: Json): string {
  return [member(result, 'messages') ?? []]
    .flat()
    .map((message) => `${String(member(message, 'role'))}: ${blocksText(member(message, 'content'))}`)
    .join('\n');
}
