import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { EXIT, InputError } from '../formats/errors.ts';
import type { Evidence, Finding } from '../formats/finding.ts';
import type { ImportReport, ToolUse } from '../formats/import-report.ts';
import { qualifiedName } from '../formats/import-words.ts';
import type { ImportRequest, JobContext, JobResult } from '../formats/job.ts';
import { member, toPointer } from '../formats/json.ts';
import { EXAMPLE_KINDS, FORMATS, LOCAL_FOLDER } from '../formats/names.ts';
import { fold } from '../formats/suggest.ts';
import { clip, count, figure } from '../formats/words.ts';
import { applyPolicy } from '../lint/policy.ts';
import { findingOf } from '../probe/finding.ts';
import type { Call, Episode } from '../transcripts/episode.ts';
import { readTranscripts, type Reading } from '../transcripts/read.ts';
import { USE_RULES } from '../transcripts/rules/index.ts';
import { LARGE_CHARACTERS } from '../transcripts/rules/oversized-in-use.ts';
import { countsOf, Tally, type ToolTally } from '../transcripts/tally.ts';
import { loadConfig } from '../workspace/config.ts';
import { expandPaths, filesNamed } from '../workspace/find-files.ts';
import { localPath } from '../workspace/local-folder.ts';
import { secretsIn } from '../workspace/secrets.ts';
import { verdict } from './assess.ts';
import { Catalogs, placeFindings, type Home } from './import/catalogs.ts';
import { TraceStore } from './import/traces.ts';

const TRANSCRIPT_FILES = ['*.json', '*.jsonl', '*.ndjson'];
const PAUSE_EVERY_MS = 100;
const STEP_EVERY_MS = 1000;
/** The most called tools get examples, and so does any with a finding. */
const TOOLS_WITH_EXAMPLES = 50;
const COMMON_ERRORS = 3;
const QUOTE_LENGTH = 300;

/** Reads other agents' transcripts and our recordings into a report on each tool. It starts nothing. */
export async function importTranscripts(
  request: ImportRequest,
  context: JobContext,
): Promise<JobResult<ImportReport>> {
  const { root, servers } = request;
  for (const secret of secretsIn([], process.env as Record<string, string>)) context.keepSecret(secret);
  const [config, catalogs, paths] = await Promise.all([
    loadConfig(root, request.configFile),
    Catalogs.open(root),
    findTranscripts(request),
  ]);
  const wanted = servers && new Set(servers.map(fold));
  const tally = new Tally(wanted && (({ server }) => wanted.has(fold(server ?? ''))));
  const traces = new TraceStore(root, catalogs, context);
  const reading = await readAll(request, paths, tally, traces, context);

  const tallies = tally.tools;
  const tools = tallies.map((each) => useOf(each, traces));
  const found: Finding[] = [];
  const homes = new Map<Finding, Home>();
  for (const [index, use] of tools.entries()) {
    const counted = tallies[index]!;
    const samples = tally.examples.of(counted);
    const faults = use.builtin
      ? []
      : USE_RULES.flatMap((rule) => {
          const details = rule.judge(use, counted);
          return details ? [{ rule, details }] : [];
        });
    const home = faults.length > 0 ? catalogs.homeOf(use, tools) : undefined;
    for (const { rule, details } of faults) {
      const shown =
        (rule.example === 'error' && commonErrors(counted)[0]?.first) || samples[rule.example]?.call;
      const part =
        rule.isAboutDescription && member(home?.tool, 'description') !== undefined ? 'description' : 'name';
      const finding = findingOf(rule, {
        ...details,
        tool: use.name,
        cause: qualifiedName(use),
        pointer: home && toPointer(['tools', home.index, part]),
        evidence: shown && evidenceOf(traces, shown),
      });
      found.push(finding);
      if (home) homes.set(finding, home);
    }
    if (index >= TOOLS_WITH_EXAMPLES && faults.length === 0) continue;
    for (const kind of EXAMPLE_KINDS) {
      const sample = samples[kind];
      if (!sample || (kind === 'large' && (sample.call.answer?.size ?? 0) <= LARGE_CHARACTERS)) continue;
      const saved = await traces.save(sample.episode);
      if (saved) use.examples.push({ kind, trace: saved.file, line: saved.lines.get(sample.call)! });
    }
  }
  const { findings, suppressed } = applyPolicy(await placeFindings(root, found, homes), config);

  const summary = { format: FORMATS.import, ...reading, ...tally.totals, tools, suppressed };
  context.emit({ type: 'imported', report: summary });
  if (findings.length > 0) context.emit({ type: 'findings', findings });
  const report = { ...summary, findings };
  return report.calls > 0
    ? verdict(report)
    : { exitCode: EXIT.badInput, report, error: whyNoCalls(report, servers) };
}

async function findTranscripts({ root, files }: ImportRequest): Promise<string[]> {
  const recordings = localPath(root, 'recordings');
  if (files.length === 0 && !existsSync(recordings)) {
    throw new InputError(
      `Name the transcripts to import, such as ~/.claude/projects. "mcp-assay record" has left nothing in ${LOCAL_FOLDER} here.`,
    );
  }
  // No shell expands it in a quoted glob, or on Windows.
  const named = files.map((file) => file.replace(/^~(?=[\\/])/, () => homedir()));
  const paths = await expandPaths(root, files.length > 0 ? named : [recordings], {
    find: (folder) => filesNamed(TRANSCRIPT_FILES, folder),
    what: '.json, .jsonl or .ndjson file',
  });
  // Of a call that is both recorded and in a transcript, the first is kept. The transcript has the user's request.
  const isOurs = (path: string): number => Number(path.endsWith('.trace.jsonl'));
  return paths.sort((a, b) => isOurs(a) - isOurs(b));
}

async function readAll(
  { root, allTraces }: ImportRequest,
  paths: string[],
  tally: Tally,
  traces: TraceStore,
  context: JobContext,
): Promise<Reading> {
  const unsaved: Episode[] = [];
  const saveAll = async (): Promise<void> => {
    for (const episode of unsaved.splice(0)) await traces.save(episode);
  };
  const take = (episode: Episode): void => {
    tally.add(episode);
    if (allTraces && episode.steps.some((step) => step.kind === 'call' && tally.isWanted(step)))
      unsaved.push(episode);
  };
  let [pausedAt, toldAt] = [performance.now(), performance.now()];
  const pause = async (done: number): Promise<void> => {
    if (unsaved.length > 0) await saveAll();
    const now = performance.now();
    if (now - pausedAt < PAUSE_EVERY_MS) return;
    pausedAt = now;
    await nextTurn();
    context.signal.throwIfAborted();
    if (now - toldAt < STEP_EVERY_MS) return;
    toldAt = now;
    context.emit({
      type: 'step',
      text: `Read ${figure(done)} of ${count(paths.length, 'file')}`,
    });
  };
  context.emit({ type: 'step', text: `Reading ${count(paths.length, 'file')}` });
  const reading = await readTranscripts(root, paths, take, pause);
  await saveAll();
  return reading;
}

function commonErrors({ errors }: ToolTally): { first: Call; count: number }[] {
  return [...errors.values()].sort((a, b) => b.count - a.count).slice(0, COMMON_ERRORS);
}

function useOf(tally: ToolTally, traces: TraceStore): ToolUse {
  // What the host's own tools say is the user's business, and no part of a report on a server.
  const common_errors = (tally.first.isBuiltin ? [] : commonErrors(tally)).map((error) => ({
    text: clip(traces.quote(error.first).received ?? '', QUOTE_LENGTH),
    count: error.count,
  }));
  return { ...countsOf(tally), common_errors, examples: [] };
}

function evidenceOf(traces: TraceStore, call: Call): Evidence[] {
  const quoted = traces.quote(call);
  return (['sent', 'received'] as const).flatMap((kind) =>
    quoted[kind] ? [{ kind, text: clip(quoted[kind], QUOTE_LENGTH) }] : [],
  );
}

function whyNoCalls(
  { files, skipped: [first, ...rest] }: ImportReport,
  servers: string[] | undefined,
): string {
  if (files > 0) {
    const whose = servers
      ? ` to the server ${servers.join(' or ')}. Leave --server out to see the servers' names`
      : '';
    return `There is no tool call in ${count(files, 'transcript')}${whose}.`;
  }
  const others = rest.length > 0 ? ` Nor could ${count(rest.length, 'other file')} be read.` : '';
  return `Cannot import ${first?.file}: ${first?.reason}.${others} MCP Assay reads Claude Code transcripts, OpenAI chat and Responses logs, ATIF, OpenTelemetry GenAI spans and its own recordings.`;
}
