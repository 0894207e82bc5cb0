import type { ProbeSettings } from '../../formats/config.ts';
import type { Finding, NotMeasured } from '../../formats/finding.ts';
import type { JobContext } from '../../formats/job.ts';
import { toPointer } from '../../formats/json.ts';
import type { Connector } from '../../mcp/connector.ts';
import { listAll } from '../../mcp/listing.ts';
import type { Auditor } from '../audit/auditor.ts';
import { judgedRevision } from '../audit/frame-rule.ts';
import { judgeRefusals } from '../rules/backend-refused.ts';
import { judgeDiscovery } from '../rules/discover-mishandled.ts';
import { judgeCrashes } from '../rules/server-crash.ts';
import { judgeListings } from '../rules/unstable-tool-list.ts';
import { judgeAgreedVersion } from '../rules/version-negotiation.ts';
import type { ClearedTool } from '../safety.ts';
import { Exercise, type Depth } from '../tools/exercise.ts';
import { judgeTrials } from '../tools/judge.ts';
import type { Trial } from '../tools/trial.ts';
import { probeFreshSession } from './fresh-session.ts';
import { Line } from './line.ts';
import type { ProbedServer } from './request-rule.ts';
import { probeRequests, type RequestOutcome } from './requests.ts';

export interface BatteryPlan {
  server: ProbedServer;
  connector: Connector;
  auditor: Auditor;
  /** Every tool, with or without a refusal. */
  tools: readonly ClearedTool[];
  settings: ProbeSettings;
  depth: Depth;
  report(findings: Finding[]): Promise<void>;
}

export interface BatteryOutcome {
  findings: Finding[];
  requests: RequestOutcome[];
  trials: Trial[];
  /** Missing if a fresh session could be probed. */
  freshNotMeasured?: NotMeasured;
}

const PATIENCE = { leastMs: 2000, mostMs: 10_000, starts: 3 };

/** The probes run side by side; their findings go out in a fixed order. */
export async function runBattery(plan: BatteryPlan, context: JobContext): Promise<BatteryOutcome> {
  const { server, connector, auditor, tools, settings, depth } = plan;
  const { handshake } = server.connection;
  const findings: Finding[] = [];
  const places = new Map(tools.map(({ tool, index }) => [tool.name, toPointer(['tools', index, 'name'])]));
  const report = (found: Finding[]): Promise<void> => {
    context.signal.throwIfAborted();
    const placed = found.map((each) => ({ ...each, pointer: each.pointer ?? places.get(each.tool ?? '') }));
    findings.push(...placed);
    return plan.report(placed);
  };

  // A machine that was slow to start the server gets longer for everything else.
  const startMs = Math.max(
    handshake.reply.ms,
    connector.discovery?.reply.kind === 'lost' ? 0 : (connector.discovery?.reply.ms ?? 0),
  );
  const patienceMs = Math.min(PATIENCE.mostMs, Math.max(PATIENCE.leastMs, startMs * PATIENCE.starts));
  const line = new Line(server.connection, connector, patienceMs);
  const asking = probeRequests(server, line, depth === 'quick' ? patienceMs : patienceMs * 2);
  const calling = new Exercise(line, context, { depth, settings, patienceMs }).run(
    tools.filter(({ refusal }) => !refusal),
  );
  const restarting = probeFreshSession(connector, handshake, patienceMs);
  // Each is awaited below, unless an earlier one has thrown.
  void Promise.allSettled([asking, calling, restarting]);

  context.emit({ type: 'step', text: 'Probing the protocol' });
  const requests = await asking;
  await report([...judgeAgreedVersion(handshake), ...requests.flatMap(({ finding }) => finding ?? [])]);

  context.emit({ type: 'step', text: 'Calling the read-only tools' });
  const trials = await calling;
  const crashes = await line.findCrashes();
  await report([
    ...judgeCrashes(crashes),
    ...judgeTrials(trials, judgedRevision(handshake.revision)),
    ...judgeRefusals(trials),
  ]);

  context.emit({ type: 'step', text: 'Waiting for the server to shut down' });
  const connection = await line.current();
  const again = connection && (await listAll(connection, 'tools', { timeoutMs: patienceMs }));
  const fresh = await restarting;
  const { discovery } = connector;
  await report([
    ...auditor.noiseFindings(),
    ...auditor.messageFindings(),
    ...(discovery && !auditor.wasAnswered(discovery.reply.sent)
      ? judgeDiscovery(discovery.reply, discovery.session)
      : []),
    ...fresh.findings,
    ...judgeListings(
      server.listings.tools,
      [again, fresh.listing].flatMap((listing) => listing ?? []),
      auditor.heard('notifications/tools/list_changed'),
    ),
  ]);
  return { findings, requests, trials, freshNotMeasured: fresh.notMeasured };
}
