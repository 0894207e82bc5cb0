import { setMaxListeners } from 'node:events';
import type { ServerSummary } from '../../formats/finding.ts';
import type { JobContext } from '../../formats/job.ts';
import type { Json } from '../../formats/json.ts';
import type { ProbeKind } from '../../formats/names.ts';
import { callsOf, isolates } from '../../formats/probe-manifest-faults.ts';
import type { ProbeCase } from '../../formats/probe-manifest.ts';
import { didYouMean } from '../../formats/suggest.ts';
import type { Launch } from '../../formats/target.ts';
import { Tool } from '../../lint/tool.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import { classOf } from '../safety.ts';
import { CaseRun, type Probe } from './case-run.ts';
import type { Client } from './client.ts';
import { CaseFailure, noSession } from './failure.ts';
import { PROBES } from './kinds/index.ts';
import type { ManifestFile } from './load.ts';
import { openSandbox, type Cleanup } from './sandbox.ts';
import { readTools, Stage, type StageOptions, type ToolList } from './stage.ts';
import { resultOf, type Outcome } from './verdict.ts';

const NO_TOOLS: ToolList = { entries: [], pages: 0, byName: new Map() };

export interface ManifestRun {
  outcomes: Outcome[];
  server: ServerSummary;
  /** Missing if they could not be listed. */
  tools?: Json[];
}

/** Where a case runs, settled before the first one does. */
interface Seat {
  stage: Stage;
  tools: ToolList | CaseFailure;
  /** A session of the case's own, if it had to be opened to look its tool up. */
  client?: Client;
}

/** A server may list a tool only to a client that can answer its requests. */
const asksClient = ({ probe }: ProbeCase): boolean => probe === 'sampling' || probe === 'elicitation';

/**
 * Runs the cases in order, on sessions that nothing else uses, and ends those. Throws a `StartFailure` if
 * the server does not start, and an `InputError` before any call if a case cannot be meant for this server.
 */
export async function runManifest(
  file: ManifestFile,
  cases: readonly ProbeCase[],
  launch: Launch,
  request: StageOptions,
  context: JobContext,
): Promise<ManifestRun> {
  const options = { ...request, timeoutMs: file.manifest.timeout_ms ?? undefined };
  setMaxListeners(0, context.signal); // Each sandbox listens, and Node warns past ten.
  const cleanups: Cleanup[] = [];
  const shared = new Map<string | undefined, Seat & { server: ServerSummary }>();
  const sharedSeat = async ({ sandbox }: ProbeCase): Promise<Seat> => {
    const name = sandbox && isolates(file.manifest.sandboxes![sandbox]!) ? sandbox : undefined;
    if (!shared.has(name)) {
      const stage = name
        ? await openSandbox(name, file, launch, options, context, cleanups)
        : new Stage(launch, context, options);
      cleanups.push(() => stage.connector.close());
      context.emit({ type: 'step', text: 'Waiting for the server to answer' });
      const client = await stage.shared();
      shared.set(name, { stage, server: client.connection.summary, tools: await readTools(client) });
    }
    return shared.get(name)!;
  };

  try {
    const seats: Seat[] = [];
    for (const probe of cases) seats.push(await seatFor(probe, await sharedSeat(probe), file));
    const outcomes: Outcome[] = [];
    for (const [index, probe] of cases.entries()) {
      context.emit({ type: 'step', text: `Case ${index + 1} of ${cases.length}: ${probe.id}` });
      outcomes.push(await runCase(probe, seats[index]!));
      context.signal.throwIfAborted();
      context.emit({ type: 'probed', result: resultOf(outcomes[index]!) });
    }
    const { server, tools } = [...shared.values()][0]!;
    return { outcomes, server, tools: tools instanceof CaseFailure ? undefined : tools.entries };
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}

async function seatFor(probe: ProbeCase, common: Seat, file: ManifestFile): Promise<Seat> {
  let seat = common;
  const lacks = (tool: string): boolean =>
    !(seat.tools instanceof CaseFailure || seat.tools.byName.has(tool));
  if (asksClient(probe) && callsOf(probe).some(({ tool }) => lacks(tool))) {
    const client = await seat.stage.fresh({ [probe.probe]: {} });
    seat = { stage: seat.stage, client, tools: await readTools(client) };
  }
  if (seat.tools instanceof CaseFailure) return seat;
  for (const { tool, path } of callsOf(probe)) {
    const refuse = (why: string): never => {
      throw file.errorAt(file.pathOf(probe, ...path), `The case "${probe.id}" calls "${tool}", ${why}`);
    };
    const { byName } = seat.tools;
    const entry =
      byName.get(tool) ?? refuse(`which the server does not list.${didYouMean(tool, byName.keys())}`);
    if (probe.probe === 'workflow' && !probe.sandbox && classOf(new Tool(entry)) === 'writer') {
      refuse(
        'which is marked as writing. A workflow may do that only in a sandbox with a server of its own.',
      );
    }
  }
  return seat;
}

async function runCase(probe: ProbeCase, { stage, tools, client }: Seat): Promise<Outcome> {
  let run: CaseRun | undefined;
  let own = client;
  try {
    if (tools instanceof CaseFailure && probe.probe !== 'pagination') throw tools;
    if (asksClient(probe)) own ??= await stage.fresh({ [probe.probe]: {} });
    if (probe.probe === 'workflow') own = await stage.fresh();
    run = new CaseRun(stage, own ?? (await stage.shared()), tools instanceof CaseFailure ? NO_TOOLS : tools);
    await (PROBES[probe.probe] as Probe<ProbeKind>)(probe, run);
    return { probe, run };
  } catch (error) {
    if (error instanceof CaseFailure) return { probe, run, failure: error };
    if (error instanceof StartFailure) return { probe, run, failure: noSession(error) };
    throw error;
  } finally {
    await own?.close();
  }
}
