import type { ProbeSettings } from '../../formats/config.ts';
import { InputError } from '../../formats/errors.ts';
import type { NotMeasured } from '../../formats/finding.ts';
import { member, type JsonObject } from '../../formats/json.ts';
import { TOOL_NAME, type ProbeCase } from '../../formats/probe-manifest.ts';
import { didYouMean } from '../../formats/suggest.ts';
import type { Tool } from '../../lint/tool.ts';
import { validArguments } from '../arguments/valid.ts';
import { clearTools, type ClearedTool } from '../safety.ts';
import { CaseFailure } from './failure.ts';
import { catalogSize } from './kinds/cost.ts';
import type { Stage, ToolList } from './stage.ts';

const MOST_TOOLS = 20;
const HEADROOM = 2;
const PAGES = 5;
/** A drafted tool is called about ten times on every run. */
const TRIAL_MS = 3000;
const LATENCY = { headroom: 4, leastMs: 1000 };
const ID_LENGTH = 60;
const access = 'read_only';

interface Trial {
  tool: Tool;
  arguments: JsonObject;
  ms: number;
}

export interface Draft {
  probes: ProbeCase[];
  leftOut: NotMeasured[];
}

/** Cases for what the server does now. Only tools that the safety rules clear are tried; `only` narrows those. */
export async function draftCases(
  stage: Stage,
  tools: ToolList,
  settings: ProbeSettings | undefined,
  only: readonly string[] | undefined,
): Promise<Draft> {
  const trials: Trial[] = [];
  const leftOut: NotMeasured[] = [];
  for (const { tool, refusal } of chosen(clearTools(tools.entries, settings), only)) {
    const trial =
      refusal ??
      (trials.length < MOST_TOOLS || only
        ? await tryTool(tool, stage, settings)
        : { reason: 'too-many', message: `A draft covers ${MOST_TOOLS} tools; --tool chooses them.` });
    if ('reason' in trial) leftOut.push({ ...trial, tool: tool.name });
    else trials.push(trial);
  }
  const { connection } = await stage.shared();
  const hasSurfaces = connection.declares('resources') || connection.declares('prompts');
  const probes: ProbeCase[] = [
    ...budgets(tools),
    {
      id: 'tool-pages',
      probe: 'pagination',
      access,
      max_pages: Math.min(1000, Math.max(PAGES, HEADROOM * tools.pages)),
    },
    ...(hasSurfaces
      ? [{ id: 'surface-pages', probe: 'surface-listing', access, max_pages: PAGES } as const]
      : []),
    { id: 'unknown-version', probe: 'protocol-negotiation', access, bogus_version: '2000-01-01' },
    ...trials.flatMap(casesFor),
    ...stressCases(trials),
  ];
  return { probes: withUniqueIds(probes), leftOut };
}

function chosen(tools: ClearedTool[], only: readonly string[] | undefined): ClearedTool[] {
  if (!only) return tools;
  const byName = new Map(tools.map((cleared) => [cleared.tool.name, cleared]));
  return [...new Set(only)].map((name) => {
    const cleared = byName.get(name);
    if (!cleared)
      throw new InputError(`--tool: the server does not list "${name}".${didYouMean(name, byName.keys())}`);
    if (cleared.refusal)
      throw new InputError(`--tool: "${name}" may not be called. ${cleared.refusal.message}`);
    return cleared;
  });
}

/** Values from other results are not used: they may be real data, and the draft is made to be committed. */
async function tryTool(
  tool: Tool,
  stage: Stage,
  settings: ProbeSettings | undefined,
): Promise<Trial | NotMeasured> {
  if (!TOOL_NAME.test(tool.name))
    return { reason: 'bad-name', message: 'A manifest cannot hold such a name.' };
  const given = member(settings?.arguments, tool.name) as JsonObject | undefined;
  const args = given ?? validArguments(tool.fields.inputSchema, { tool: tool.name })?.value;
  try {
    const called = args && (await (await stage.shared()).call(tool.fields, args, TRIAL_MS));
    if (args && called && called.code === undefined) return { tool, arguments: args, ms: called.reply.ms };
    return {
      reason: 'no-arguments',
      message: 'No arguments that work were found. Give some under "probes" in mcp-assay.json.',
    };
  } catch (error) {
    if (!(error instanceof CaseFailure)) throw error;
    return { reason: 'no-reply', message: `A trial call got no usable reply within ${TRIAL_MS / 1000} s.` };
  }
}

function budgets({ entries }: ToolList): ProbeCase[] {
  const { bytes, tokens, perTool } = catalogSize(entries);
  const room = (measured: number, most: number): number => Math.min(most, Math.max(1, HEADROOM * measured));
  return [
    {
      id: 'catalog-size',
      probe: 'discovery-cost',
      access,
      max_tools: room(entries.length, 10_000),
      max_schema_bytes: room(bytes, 10_000_000),
    },
    {
      id: 'token-budget',
      probe: 'token-cost',
      access,
      max_total_tokens: room(tokens, 1_000_000),
      max_tool_tokens: room(perTool[0]?.tokens ?? 0, 100_000),
    },
  ];
}

function casesFor({ tool: { name, fields }, arguments: args, ms }: Trial): ProbeCase[] {
  const call = { access, tool: name, arguments: args } as const;
  const max_latency_ms = Math.max(LATENCY.leastMs, Math.ceil((LATENCY.headroom * ms) / 100) * 100);
  return [
    { id: `guessable-${name}`, probe: 'schema-guessability', ...call },
    { id: `repeats-${name}`, probe: 'degradation-over-n', ...call, max_attempts: 5 },
    { id: `latency-${name}`, probe: 'latency-budget', ...call, attempts: 3, max_latency_ms },
    ...(fields.outputSchema ? [{ id: `output-${name}`, probe: 'output-schema', ...call } as const] : []),
  ];
}

function stressCases(trials: Trial[]): ProbeCase[] {
  const callOf = ({
    tool,
    arguments: args,
  }: Trial): { access: typeof access; tool: string; arguments: JsonObject } => ({
    access,
    tool: tool.name,
    arguments: args,
  });
  const contention = trials.map((trial): ProbeCase => ({
    id: 'two-clients',
    probe: 'contention',
    ...callOf(trial),
  }));
  const payloads = trials.flatMap((trial) =>
    trial.tool.parameters
      .filter(({ key, schema }) => key !== '' && schema.type === 'string' && !schema.enum)
      .map(({ key }): ProbeCase => ({
        id: 'one-megabyte',
        probe: 'payload-bounds',
        ...callOf(trial),
        field: String(key),
        size_bytes: 1_000_000,
        expect_handled: false,
      })),
  );
  return [...contention.slice(0, 1), ...payloads.slice(0, 1)];
}

/** Long names are cut to fit an id, and may then be equal. */
function withUniqueIds(probes: ProbeCase[]): ProbeCase[] {
  return probes.map((probe, index) =>
    probe.id.length > ID_LENGTH ? { ...probe, id: `${probe.id.slice(0, ID_LENGTH - 1)}.${index}` } : probe,
  );
}
