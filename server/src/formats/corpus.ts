import * as z from 'zod';
import { ProbeSettings } from './config.ts';
import { FORMATS } from './names.ts';

const name = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'use up to 64 letters, digits, "_", "." and "-"')
  .describe('It names the report, NAME.json.');
const texts = z.record(z.string(), z.string());
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);

const PinnedPackage = z.strictObject({
  runtime: z.enum(['npm', 'uvx']),
  name: z.string().regex(/^(@\w[\w.-]*\/)?\w[\w.-]*$/, "give the package's name alone"),
  version: z.string().regex(/^\d+(\.\d+)+([-+.]?[A-Za-z][\w.+-]*|-\d+)?$/, 'give an exact version'),
  bin: z
    .string()
    .regex(/^\w[\w.-]*$/)
    .optional()
    .describe("The package's program, if it is named otherwise or there are several."),
});

export const CorpusTarget = z
  .strictObject({
    name,
    command: z.string().min(1).optional().describe("It starts in this file's folder."),
    package: PinnedPackage.optional().describe('Fetched and started in the temporary home.'),
    url: z.string().optional(),
    args: z.array(z.string()).optional(),
    env: texts.optional().describe('All that the server gets, besides PATH and its temporary home.'),
    headers: texts.optional(),
    start_timeout: z.number().positive().max(3600).optional().describe('Seconds. 25, or 120 for a package.'),
    probes: ProbeSettings.optional(),
  })
  .check(({ value, issues }) => {
    const refuse = (message: string, ...path: string[]): unknown =>
      issues.push({ code: 'custom', input: value, path, message });
    if ([value.command, value.package, value.url].filter((way) => way !== undefined).length !== 1)
      refuse('give one of "command", "package" and "url"');
    const isRemote = value.url !== undefined;
    for (const key of isRemote ? (['args', 'env'] as const) : (['headers'] as const))
      if (value[key]) refuse(`this ${isRemote ? 'does not go with' : 'needs'} "url"`, key);
    if (value.package?.runtime === 'npm' && !/^\d+\.\d+\.\d+($|[-+])/.test(value.package.version))
      refuse('give an exact version', 'package', 'version');
  });
export type CorpusTarget = z.infer<typeof CorpusTarget>;

/** The list of servers, which the user writes. */
export const CorpusTargets = z
  .strictObject({
    $schema: z.string().optional(),
    format: z.literal(FORMATS.corpusTargets),
    targets: z.array(CorpusTarget).min(1),
  })
  .check(({ value, issues }) => {
    // Some file systems ignore case.
    const seen = new Set<string>();
    for (const [index, target] of value.targets.entries()) {
      const [key, path] = [target.name.toLowerCase(), ['targets', index, 'name']];
      if (seen.has(key))
        issues.push({ code: 'custom', input: value, path, message: 'an earlier target has this name' });
      seen.add(key);
    }
  });

/** Why a target left no report. */
export const ABSENCES = ['missing-variable', 'refused'] as const;
export type Absence = (typeof ABSENCES)[number];

export const Observation = z.strictObject({
  name,
  status: z.enum(['observed', 'untested', 'errored']),
  reason: z.string().optional().describe('A fixed label, unless it was observed.'),
  report_sha256: sha256.optional(),
  tools: z.int().optional(),
  called: z.int().optional(),
  readiness: z.number().optional().describe('Without latency, which turns on the machine.'),
  areas: z.record(z.string(), z.number()).optional().describe('Likewise.'),
});
export type Observation = z.infer<typeof Observation>;

const Evaluator = z.strictObject({ version: z.string(), platform: z.string(), standard: z.string() });
export type Evaluator = z.infer<typeof Evaluator>;

/** `corpus.json`, which `corpus collect` writes. */
export const Corpus = z.strictObject({
  format: z.literal(FORMATS.corpus),
  evaluator: Evaluator,
  targets_sha256: sha256,
  population: z.array(Observation).describe('In the order of the targets.'),
});
export type Corpus = z.infer<typeof Corpus>;

const Replayed = z.strictObject({
  ...Observation.shape,
  differences: z.array(z.string()).describe('From the corpus. Empty if the two agree.'),
});

export const CorpusCounts = z.strictObject({
  population: z.int(),
  observed: z.int().describe('In the corpus.'),
  agreed: z.int(),
  differed: z.int(),
});
export type CorpusCounts = z.infer<typeof CorpusCounts>;

/** `verification.json`, which `corpus replay` writes. */
export const Verification = z.strictObject({
  format: z.literal(FORMATS.corpusVerification),
  passed: z.boolean().describe('Every target agrees, and at least one was observed.'),
  evaluator: Evaluator,
  corpus_sha256: sha256,
  counts: CorpusCounts,
  population: z.array(Replayed),
});
export type Verification = z.infer<typeof Verification>;

/** What `corpus check` may say of evidence that is not valid. None of it comes from the files. */
export const EVIDENCE_FAULTS = {
  unreadable: 'A file is missing, malformed or in a format that this version does not read.',
  layout: 'A folder holds a link or a file that does not belong there, or lacks a report.',
  targets: 'The targets are not the ones that the corpus was collected from.',
  corpus: 'The corpus does not follow from its reports.',
  origin: 'The replay was made from another corpus.',
  replay: "The replay's results do not follow from its reports.",
} as const;
export type EvidenceFault = keyof typeof EVIDENCE_FAULTS;

/** What `corpus check` prints: no name, path, digest or content. */
export const CorpusCheck = z.object({
  format: z.literal(FORMATS.corpusCheck),
  valid: z.boolean(),
  passed: z.boolean(),
  fault: z.enum(Object.keys(EVIDENCE_FAULTS) as EvidenceFault[]).optional(),
  counts: CorpusCounts.optional().describe('Only of valid evidence.'),
});
export type CorpusCheck = z.infer<typeof CorpusCheck>;
