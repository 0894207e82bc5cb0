import { RE2JS } from 're2js';
import { messageOf } from './errors.ts';
import type { JsonObject, Path } from './json.ts';
import type { ProbeKind } from './names.ts';
import type { Expectation, ProbeCase, ProbeManifest, Sandbox, Step } from './probe-manifest.ts';
import { didYouMean } from './suggest.ts';

/** The revision that a manifest's sessions ask for, as mcpeval's do. */
export const MANIFEST_REVISION = '2025-06-18';

const MAY_MUTATE: readonly ProbeKind[] = [
  'schema-guessability',
  'degradation-over-n',
  'instruction-fidelity',
  'error-honesty',
  'error-guidance',
  'state-recovery',
  'contention',
];
const RESULT_CHECKS = [
  'required_result_fields',
  'required_result_paths',
  'equals',
  'equals_paths',
  'matches_paths',
  'range_paths',
] as const;

export interface ManifestFault {
  path: Path;
  message: string;
}

export interface NamedCall {
  tool: string;
  arguments: JsonObject;
  /** To the tool's name, from the case. */
  path: Path;
}

/** Every tool call that a case names, in order. */
export function callsOf(probe: ProbeCase): NamedCall[] {
  switch (probe.probe) {
    case 'workflow':
      return probe.steps.map((step, index) => ({ ...step, path: ['steps', index, 'tool'] }));
    case 'state-recovery':
      return (['failure', 'recovery', 'validation'] as const).map((stage) => ({
        tool: probe[`${stage}_tool`],
        arguments: probe[`${stage}_arguments`],
        path: [`${stage}_tool`],
      }));
    case 'resource-subscription':
      return probe.trigger_tool
        ? [{ tool: probe.trigger_tool, arguments: probe.trigger_arguments ?? {}, path: ['trigger_tool'] }]
        : [];
    default:
      return 'tool' in probe ? [{ tool: probe.tool, arguments: probe.arguments, path: ['tool'] }] : [];
  }
}

/** One that only describes itself is the user's word, and isolates nothing. */
export function isolates({ env, args, seed, setup, teardown }: Sandbox): boolean {
  return [env, args, seed, setup, teardown].some((field) => field !== undefined);
}

/** A user's pattern, matched in linear time. Throws if it is faulty or needs backtracking. */
export function linearPattern(pattern: string): RE2JS {
  return RE2JS.compile(RE2JS.translateRegExp(pattern));
}

/** What is wrong between the fields of a manifest that has the right shape. */
export function manifestFaults({ probes, sandboxes = {} }: ProbeManifest): ManifestFault[] {
  const ids = new Set<string>();
  return probes.flatMap((probe, index) => {
    const repeated = ids.has(probe.id) ? [at(['id'], `The id "${probe.id}" is used twice.`)] : [];
    ids.add(probe.id);
    return within(['probes', index], [...repeated, ...accessFaults(probe, sandboxes), ...fieldFaults(probe)]);
  });
}

const at = (path: Path, message: string): ManifestFault => ({ path, message });

function within(base: Path, faults: ManifestFault[]): ManifestFault[] {
  return faults.map(({ path, message }) => at([...base, ...path], message));
}

function accessFaults(
  { probe, access, sandbox }: ProbeCase,
  declared: Record<string, Sandbox>,
): ManifestFault[] {
  if (access === 'mutating' && !MAY_MUTATE.includes(probe)) {
    return [at(['access'], `A "${probe}" case must be "read_only".`)];
  }
  if (!sandbox)
    return access === 'mutating' ? [at(['access'], 'A mutating case must name a "sandbox".')] : [];
  if (!Object.hasOwn(declared, sandbox)) {
    const hint = didYouMean(sandbox, Object.keys(declared));
    return [at(['sandbox'], `"sandboxes" does not declare "${sandbox}".${hint}`)];
  }
  return access === 'read_only' && !isolates(declared[sandbox]!)
    ? [
        at(
          ['sandbox'],
          'A read_only case may name only a sandbox with a server of its own, as "env" gives it.',
        ),
      ]
    : [];
}

function fieldFaults(probe: ProbeCase): ManifestFault[] {
  switch (probe.probe) {
    case 'token-cost':
      return (probe.max_tool_tokens ?? 0) > probe.max_total_tokens
        ? [at(['max_tool_tokens'], '"max_tool_tokens" must not be above "max_total_tokens".')]
        : [];
    case 'protocol-negotiation':
      return probe.bogus_version === MANIFEST_REVISION
        ? [
            at(
              ['bogus_version'],
              `${MANIFEST_REVISION} is the probe's own version. Give a date such as 2000-01-01.`,
            ),
          ]
        : [];
    case 'instruction-fidelity':
      return within(['expect'], expectationFaults(probe.expect));
    case 'workflow':
      return probe.steps.flatMap((step, index) =>
        within(['steps', index], stepFaults(step, probe.steps.slice(0, index), probe.steps.slice(index))),
      );
    default:
      return [];
  }
}

function stepFaults(step: Step, earlier: Step[], fromHere: Step[]): ManifestFault[] {
  const captured = (steps: Step[]): string[] => steps.flatMap(({ capture = {} }) => Object.keys(capture));
  const tooEarly = captured(fromHere).filter((name) => !captured(earlier).includes(name));
  const faults = (['arguments', 'expect'] as const).flatMap((field) =>
    tooEarly
      .filter((name) => JSON.stringify(step[field]).includes(`\${${name}}`))
      .map((name) => at([field], `\${${name}} is used before a step has captured it.`)),
  );
  if (step.capture && step.expect.outcome === 'error') {
    faults.push(at(['capture'], 'Only a step with the outcome "ok" has a result to capture from.'));
  }
  return [...faults, ...within(['expect'], expectationFaults(step.expect))];
}

function expectationFaults(expect: Expectation): ManifestFault[] {
  const faults: ManifestFault[] = [];
  if (expect.outcome === 'ok' && typeof expect.error_code === 'number') {
    faults.push(at(['error_code'], '"error_code" needs the outcome "error".'));
  }
  for (const field of RESULT_CHECKS) {
    const entries = expect[field] ?? [];
    if (expect.outcome === 'error' && Object.keys(entries).length > 0) {
      faults.push(at([field], `"${field}" needs the outcome "ok".`));
    }
    const twice = Array.isArray(entries) ? entries.findIndex((entry, i) => entries.indexOf(entry) < i) : -1;
    if (twice >= 0) faults.push(at([field, twice], `"${field}" has this entry twice.`));
  }
  for (const [pointer, { min = -Infinity, max = Infinity }] of Object.entries(expect.range_paths ?? {})) {
    if (min > max) faults.push(at(['range_paths', pointer], '"min" must not be above "max".'));
  }
  for (const [pointer, pattern] of Object.entries(expect.matches_paths ?? {})) {
    faults.push(...patternFaults(['matches_paths', pointer], pattern));
  }
  return [...faults, ...patternFaults(['text_matches'], expect.text_matches ?? '')];
}

function patternFaults(path: Path, pattern: string): ManifestFault[] {
  try {
    linearPattern(pattern);
    return [];
  } catch (error) {
    return [
      at(path, `Not a regular expression without look-arounds or back-references: ${messageOf(error)}.`),
    ];
  }
}
