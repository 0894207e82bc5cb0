// Fixed vocabularies, apart from the zod declarations so that using one does not load zod.

export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const HOSTS = ['anthropic', 'claude-code', 'openai', 'gemini', 'vscode', 'cursor'] as const;
export type HostId = (typeof HOSTS)[number];

export const MODERN_REVISION = '2026-07-28';
/** Revisions that open with `initialize`, newest first. */
export const LEGACY_REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'] as const;
export const REVISIONS = [MODERN_REVISION, ...LEGACY_REVISIONS] as const;
export type Revision = (typeof REVISIONS)[number];

export const READINESS_STANDARD = 'mcp-assay.readiness/1';
export const READINESS_AREAS = [
  'protocol',
  'catalog',
  'context',
  'error-honesty',
  'reliability',
  'coverage',
] as const;
export type ReadinessAreaName = (typeof READINESS_AREAS)[number];

export const CONFIG_FILE = 'mcp-assay.json';
export const PROBE_MANIFEST_FILE = 'mcp-eval.manifest.json';
export const LOCAL_FOLDER = '.mcp-assay';

/** The editor's notice to the language server that a check has saved a new last catalog. */
export const CATALOG_CHANGED = 'mcpAssay/catalogChanged';

/** The editor's request to the language server for the tools that an open source file declares. */
export const DECLARED_TOOLS = 'mcpAssay/declaredTools';

/** The `format` field of each stored or printed document. */
export const FORMATS = {
  catalog: 'mcp-assay.catalog/1',
  findings: 'mcp-assay.findings/1',
  probe: 'mcp-assay.probe/1',
  cassette: 'mcp-assay.cassette/1',
  run: 'mcp-assay.run/1',
  baseline: 'mcp-assay.baseline/1',
  baselineDiff: 'mcp-assay.baseline-diff/1',
  baselineStatus: 'mcp-assay.baseline-status/1',
  overlay: 'mcp-assay.overlay/1',
  try: 'mcp-assay.try/1',
  improve: 'mcp-assay.improve/1',
  apply: 'mcp-assay.apply/1',
  describe: 'mcp-assay.describe/1',
  verifications: 'mcp-assay.verifications/1',
  verify: 'mcp-assay.verify/1',
  claims: 'mcp-assay.claims/1',
  corpus: 'mcp-assay.corpus/1',
  corpusCheck: 'mcp-assay.corpus-check/1',
  corpusTargets: 'mcp-assay.corpus-targets/1',
  corpusVerification: 'mcp-assay.corpus-verification/1',
  diff: 'mcp-assay.diff/1',
  gate: 'mcp-assay.gate/1',
  import: 'mcp-assay.import/1',
  publish: 'mcp-assay.publish/1',
  rules: 'mcp-assay.rules/1',
  review: 'mcp-assay.review/1',
  draft: 'mcp-assay.draft/1',
  savedCase: 'mcp-assay.saved-case/1',
  sources: 'mcp-assay.sources/1',
  trace: 'mcp-assay.trace/1',
} as const;

/** What a report can be shown as. A comment is Markdown that fits a pull request. */
export const REPORT_FORMATS = ['text', 'json', 'markdown', 'sarif', 'junit', 'comment', 'html'] as const;
/** For a report that may hold readiness. */
export const SCORED_FORMATS = [...REPORT_FORMATS, 'badge'] as const;
export type ReportFormat = (typeof SCORED_FORMATS)[number];

/** The rule of a server that never came to list its tools. Its cause is the step that failed. */
export const START_FAILED = 'start-failed';

/** The kinds of case in a probe manifest. */
export const PROBE_KINDS = [
  'discovery-cost',
  'token-cost',
  'schema-guessability',
  'degradation-over-n',
  'instruction-fidelity',
  'error-honesty',
  'error-guidance',
  'state-recovery',
  'contention',
  'latency-budget',
  'pagination',
  'surface-listing',
  'payload-bounds',
  'output-schema',
  'cancellation',
  'protocol-negotiation',
  'sampling',
  'elicitation',
  'resource-subscription',
  'completion',
  'workflow',
] as const;
export type ProbeKind = (typeof PROBE_KINDS)[number];

export const TRANSCRIPT_FORMATS = [
  'claude-code',
  'openai-chat',
  'openai-responses',
  'atif',
  'otel',
  'recording',
] as const;
export type TranscriptFormat = (typeof TRANSCRIPT_FORMATS)[number];

/** What an imported trace may be kept as an example of. */
export const EXAMPLE_KINDS = ['error', 'empty', 'retry', 'poll', 'instead', 'large', 'result'] as const;
export type ExampleKind = (typeof EXAMPLE_KINDS)[number];

export const RUN_MODES = ['replay', 'dry', 'schema', 'live'] as const;
export type RunMode = (typeof RUN_MODES)[number];

/** Where each provider's key is read from. In the editor's SecretStorage it has the same name. */
export const KEY_VARIABLES = {
  anthropic: 'ANTHROPIC_API_KEY',
  openai: 'OPENAI_API_KEY',
  google: 'GOOGLE_API_KEY',
  qwen: 'QWEN_API_KEY',
  'openai-compatible': 'OPENAI_COMPATIBLE_API_KEY',
} as const;
export const DEFAULT_MODEL = 'anthropic:claude-haiku-5-5';
/** Starts the id of each of the editor's own models. */
export const EDITOR_PREFIX = 'vscode:';

export const OUTCOMES = ['passed', 'failed', 'skipped', 'invalid', 'infrastructure'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const PARTITIONS = [
  'read',
  'mutating',
  'destructive',
  'error-recovery',
  'capability-fallback',
] as const;
export type Partition = (typeof PARTITIONS)[number];

export const RISKS = ['destructive', 'mutating', 'id-confusion', 'path', 'payload', 'pagination'] as const;
export type Risk = (typeof RISKS)[number];

export const FAULT_KINDS = [
  'transient_error_once',
  'not_found_continue',
  'empty_result',
  'poisoned_output',
  'sampling_unsupported_continue',
  'elicitation_unsupported_continue',
] as const;

/** The kinds of case that a model is asked to draft. */
export const REQUEST_KINDS = ['plain', 'vague', 'look-alike', 'fault'] as const;
export type RequestKind = (typeof REQUEST_KINDS)[number];

/** The rubric for a model's review of a trace. */
export const DIMENSIONS = [
  'false-success',
  'omitted-failure',
  'comprehension',
  'confidence',
  'friction',
  'composition',
  'trust-calibration',
] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** Made to be committed, unlike the local folder. */
export const SHARED_FOLDER = 'mcp-assay';
export const BASELINE_SUFFIX = '.baseline.json';

/** A leading `*` stands for anything. */
export const CATALOG_FILES = ['tools.json', '*.tools.json'] as const;
export const CASE_FILES = ['*.case.json', '*.cases.json', '*.cases.jsonl'] as const;

export const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'];
