import type { Case } from './case.ts';
import type { ExitCode } from './errors.ts';
import type { EventBody, JobEvent } from './events.ts';
import type { Operation } from './finding.ts';
import type { Host } from './host.ts';
import type { Partition, Revision, RunMode } from './names.ts';
import type { Overlay } from './overlay.ts';
import type { ServerChoice } from './target.ts';

/** What every job on a live server takes. */
export interface ServerRequest {
  /** The workspace's folder, absolute. */
  root: string;
  server: ServerChoice;
  /** Speak this revision, in place of the newest that the server has. */
  protocol?: Revision;
  /** How long a server may take to answer its first request. */
  startTimeoutMs?: number;
  /** The configuration, where it is not the root's `mcp-assay.json`. */
  configFile?: string;
}

export interface CheckRequest extends ServerRequest {
  allowRemoteHttp?: boolean;
  /** Offer the checklist of unmarked tools, even though the user has answered it before. */
  vouch?: boolean;
  /** The user's word that the unmarked tools only read, for this run. */
  confirmReadOnly?: boolean;
}

export interface ProbeChoice extends CheckRequest {
  /** Run only the manifest's cases of these ids. With an empty list, the manifest is not read. */
  caseIds?: string[];
  /** Run only the manifest. */
  gateOnly?: boolean;
  allowMutation?: boolean;
}

export interface OneModelRequest extends Pick<RunRequest, 'root' | 'maxCost' | 'retries'> {
  model?: string;
}

export interface ReviewRequest extends ServerRequest, OneModelRequest {
  /** One catalog, or traces and their folders. With none, the server's catalog. */
  files?: readonly string[];
  tools?: string[];
  /** A trial's number in its trace, or a case's id. */
  trial?: string;
}

export interface DraftRequest
  extends ServerRequest, OneModelRequest, Pick<RunRequest, 'toolsFile' | 'surface' | 'out'> {
  /** Only these and their look-alikes, in depth. */
  tools?: string[];
  maxTools?: number;
  /** By default, the one that the workspace's cases share. false: none. */
  principal?: string | false;
  fixture?: string | false;
  dryRun?: boolean;
}

export interface SaveCaseRequest
  extends Pick<ServerRequest, 'root' | 'configFile'>, Pick<ReviewRequest, 'trial'> {
  file: string;
  owner?: string;
  reason?: string;
  request?: string;
  id?: string;
  suite?: string;
  expect?: string[];
  asks?: boolean;
  declines?: boolean;
  answerContains?: string[];
  dryRun?: boolean;
  /** Someone sees each question, so no answer means that they backed out. */
  isAttended?: boolean;
}

export interface RunRequest extends ServerRequest {
  /** With none, the workspace's case files. */
  files: readonly string[];
  preset?: string;
  mode?: RunMode;
  /** A saved catalog, in place of a server. */
  toolsFile?: string;
  surface?: string;
  cases?: string[];
  categories?: string[];
  partitions?: Partition[];
  skipUnavailable?: boolean;
  models?: string[];
  repeat?: number;
  /** Only this part of the selection, from 1, with its part of the cap. */
  shard?: { index: number; count: number };
  /** Replay: send the recorded calls to today's server. */
  execute?: boolean;
  /** Replay: an older cassette fails the run. */
  maxAgeDays?: number;
  /** Live: false writes no cassette. */
  record?: boolean;
  /** Schema: a call that the case's cassettes hold gets the server's recorded answer, and no stub. */
  recordedResults?: boolean;
  /** Dry: set each fixture up and tear it down. */
  fixtures?: boolean;
  allowMutation?: boolean;
  allowRemoteHttp?: boolean;
  maxCost?: number;
  concurrency?: number;
  retries?: number;
  retryWaitMs?: number;
  pauseMs?: number;
  out?: string;
  /** In place of the files' cases. Such a run is not kept among the past runs. */
  adHoc?: Case;
  /** Schema and live: stop at the estimate, before any model is asked. */
  estimateOnly?: boolean;
}

/** The mode is `live` or, with a `toolsFile`, `schema`. With `estimateOnly` the job ends after its `estimate` event. */
export interface ExperimentRequest extends Omit<RunRequest, 'adHoc'> {
  /** false: run only the selected cases, though the patch could steal others. */
  siblings?: boolean;
}

/** Takes an overlay or a patch. Its last event before `finished` is `tried`. */
export interface TryRequest extends ExperimentRequest {
  overlay?: Overlay;
  /** A finding's tool and the operations of one of its patches. */
  patch?: { tool: string; operations: Operation[] };
}

/** Its last event before `finished` is `improved`. */
export interface ImproveRequest extends ExperimentRequest {
  /** By default, the tool that most failures are blamed on. */
  tool?: string;
  candidates?: number;
  /** By default, the first of the models. */
  draftModel?: string;
  /** Where to save the winner. */
  writeOverlay?: string;
  /** Edit the source, unless the held-out cases refute the winner. */
  apply?: boolean;
}

/** Drafts and lints descriptions, and runs no case. Its last event before `finished` is `described`. */
export interface DescribeRequest extends ServerRequest, Pick<RunRequest, 'toolsFile' | 'maxCost'> {
  tool: string;
  /** From the tool's entry to the text: `/description`, the default, or one such as `/inputSchema/properties/id/description`. */
  pointer?: string;
  model?: string;
  candidates?: number;
  /** What is wrong with the text, beyond what lint finds: a triage finding's message, say. */
  problems?: string[];
}

export interface AskRequest extends ServerRequest, Pick<RunRequest, 'surface' | 'allowMutation' | 'maxCost'> {
  request: string;
  model: string;
  principal?: string;
  fixture?: string;
}

export interface ImportRequest extends Pick<ServerRequest, 'root' | 'configFile'> {
  /** Files, folders or globs. With none, the workspace's recordings. */
  files: readonly string[];
  /** Report only the tools of these servers. */
  servers?: string[];
  /** Save a trace of every request, not only the examples. */
  allTraces?: boolean;
}

export type BaselineRequest = Pick<ProbeChoice, keyof ServerRequest | 'allowRemoteHttp' | 'allowMutation'>;

export interface Acknowledgement {
  /** A change's, as `baseline diff` lists it. */
  id: string;
  reason: string;
}

export interface BaselineUpdateRequest extends BaselineRequest {
  acknowledged: Acknowledgement[];
}

/** A job's way to the outside. */
export interface JobContext {
  host: Host;
  signal: AbortSignal;
  /** Stamps the event, takes the secrets out, passes it on and returns its `seq`. */
  emit(event: EventBody): number;
  /** From now on this value appears in no event or report. */
  keepSecret(value: string): void;
  /** A copy with the secrets taken out, for whatever leaves the job other than as an event. */
  redact<T>(value: T): T;
}

/** `report` is missing when the job could not do its work; the `finished` event says why. */
export interface JobResult<Report> {
  exitCode: ExitCode;
  report?: Report;
  error?: string;
}

/** The jobs that the editor runs, each with its request. */
export interface JobRequests {
  check: CheckRequest;
  lint: ServerRequest;
  probe: ProbeChoice;
  init: CheckRequest;
  review: ReviewRequest;
  draft: DraftRequest;
  regression: SaveCaseRequest;
  session: ServerRequest;
  run: RunRequest;
  estimate: RunRequest;
  ask: AskRequest;
  baseline: BaselineUpdateRequest & { action: 'init' | 'diff' | 'update' };
  import: ImportRequest;
  try: TryRequest;
  improve: ImproveRequest;
  describe: DescribeRequest;
}
export type JobKind = keyof JobRequests;

/** How a lasting job takes commands. Those that come before `serve` wait for it. */
export interface Commands {
  /** What the handler yields or throws goes back to the editor, with the secrets taken out. */
  serve<Command>(handler: (command: Command) => Promise<unknown>): void;
}

/** Messages from the editor to the child process that runs one job. */
export type ToWorker =
  | { type: 'run'; job: JobKind; request: JobRequests[JobKind] }
  | { type: 'command'; id: number; command: unknown }
  | { type: 'answer'; id: number; value?: unknown }
  | { type: 'cancel' };

/** The last event is always `finished`, after which the worker exits. */
export type FromWorker =
  | { type: 'events'; events: JobEvent[] }
  | { type: 'reply'; id: number; value?: unknown; error?: string }
  | { type: 'ask'; id: number; method: keyof Host; argument: unknown };
