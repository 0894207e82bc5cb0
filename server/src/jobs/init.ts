import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { EXIT, InputError } from '../formats/errors.ts';
import type { NotMeasured } from '../formats/finding.ts';
import type { CheckRequest, JobContext, JobResult } from '../formats/job.ts';
import { documentText } from '../formats/json.ts';
import { PROBE_MANIFEST_FILE } from '../formats/names.ts';
import type { ProbeCase, ProbeManifest } from '../formats/probe-manifest.ts';
import { count, listOf } from '../formats/words.ts';
import { StartFailure } from '../mcp/start-failure.ts';
import { draftCases, type Draft } from '../probe/manifest/draft.ts';
import { CaseFailure } from '../probe/manifest/failure.ts';
import { ManifestFile } from '../probe/manifest/load.ts';
import { runManifest } from '../probe/manifest/run.ts';
import { readTools, Stage } from '../probe/manifest/stage.ts';
import { settingsOf } from '../probe/safety.ts';
import { loadConfig } from '../workspace/config.ts';
import { writeText } from '../workspace/write.ts';
import { LiveServer } from './live-server.ts';
import { guardRemoteUrl, requireConfirmedTarget } from './vouch.ts';

const NAMED_TOOLS = 8;

export interface InitRequest extends CheckRequest {
  out?: string;
  /** Draft cases for these tools only. */
  tools?: string[];
  /** Write nothing. */
  dryRun?: boolean;
}

/** Drafts a probe manifest, runs it once and keeps the cases that passed. It never overwrites a file. */
export async function init(request: InitRequest, context: JobContext): Promise<JobResult<ProbeManifest>> {
  const { root, out = PROBE_MANIFEST_FILE, dryRun } = request;
  const path = resolve(root, out);
  const refuseToOverwrite = (): void => {
    if (dryRun || !existsSync(path)) return;
    throw new InputError(
      `${out} exists already, and was left as it is. Give --out another name, or use --dry-run.`,
    );
  };
  refuseToOverwrite();
  const note = (text: string): void => void context.emit({ type: 'note', text });

  return LiveServer.use(request, context, async (server) => {
    try {
      const { probes, leftOut } = await draft(server, request, context);
      leftOutNotes(leftOut).forEach(note);
      const file = new ManifestFile(out, documentText(context.redact({ version: 1, probes })), dirname(path));
      const { outcomes } = await runManifest(
        file,
        file.manifest.probes,
        server.target.launch,
        request,
        context,
      );
      const kept: ProbeCase[] = [];
      for (const { probe, failure } of outcomes) {
        if (failure)
          note(`Left out the case "${probe.id}", which fails now (${failure.reason}). ${failure.message}`);
        else kept.push(probe);
      }
      if (kept.length === 0)
        return { exitCode: EXIT.failed, error: 'No drafted case passes, so nothing was written.' };
      const manifest: ProbeManifest = { version: 1, probes: kept };
      if (!dryRun) {
        refuseToOverwrite();
        await writeText(path, documentText(manifest));
        const option = request.out === undefined ? '' : ` --manifest ${out}`;
        note(`Wrote ${count(kept.length, 'passing case')} to ${out}. "mcp-assay probe${option}" runs them.`);
      }
      return { exitCode: EXIT.passed, report: manifest };
    } catch (error) {
      if (error instanceof StartFailure) return { exitCode: error.exitCode, error: error.message };
      if (error instanceof CaseFailure) return { exitCode: EXIT.unreachable, error: error.message };
      throw error;
    }
  });
}

async function draft(server: LiveServer, request: InitRequest, context: JobContext): Promise<Draft> {
  const { target } = server;
  const config = await loadConfig(request.root, request.configFile);
  await guardRemoteUrl(target, request.allowRemoteHttp, context.host);
  await requireConfirmedTarget(target, context.host);
  await server.build();
  const stage = new Stage(target.launch, context, request);
  try {
    context.emit({ type: 'step', text: 'Waiting for the server to answer' });
    const client = await stage.shared();
    const tools = await readTools(client);
    if (tools instanceof CaseFailure) throw tools;
    context.emit({ type: 'step', text: 'Trying the read-only tools' });
    const { settings } = settingsOf(config, target.name, client.connection.summary.name);
    return await draftCases(stage, tools, settings, request.tools);
  } finally {
    await stage.connector.close();
  }
}

function leftOutNotes(leftOut: readonly NotMeasured[]): string[] {
  return [...new Set(leftOut.map(({ message }) => message))].map((message) => {
    const tools = leftOut.flatMap((entry) => (entry.message === message ? (entry.tool ?? []) : []));
    return `No cases for ${listOf(tools, NAMED_TOOLS)}: ${message}`;
  });
}
