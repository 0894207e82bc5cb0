// What decides whether a finding is mended: a case of the manifest, a case for a model, or the finding's own rule.
import { digestOf } from '../../agent/digest.ts';
import { EXIT, InputError, type ExitCode } from '../../formats/errors.ts';
import type { BaselineRequest, JobContext } from '../../formats/job.ts';
import { CONFIG_FILE } from '../../formats/names.ts';
import { callsOf } from '../../formats/probe-manifest-faults.ts';
import type { Expectation, ProbeCase } from '../../formats/probe-manifest.ts';
import type { ProbeReport } from '../../formats/probe-report.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { didYouMean } from '../../formats/suggest.ts';
import type { Verification } from '../../formats/verification.ts';
import { levelOf } from '../../lint/policy.ts';
import { CATALOG_RULES } from '../../lint/rules/index.ts';
import { loadManifest } from '../../probe/manifest/load.ts';
import { errorAsSuccess } from '../../probe/rules/error-as-success.ts';
import { PROBE_RULES } from '../../probe/rules/index.ts';
import { startFailed } from '../../probe/rules/start-failed.ts';
import { TOOL_RULES } from '../../probe/tools/judge.ts';
import { loadCases, type LoadedCase } from '../../workspace/cases.ts';
import { loadConfig } from '../../workspace/config.ts';
import { probe } from '../probe.ts';
import { ALL_RULES } from '../rules.ts';
import { measure } from '../run.ts';

export type Wanted = Pick<Verification, 'finding' | 'case' | 'model'>;

type Decision =
  | { result: 'green' }
  | { result: 'red'; reason: string; message: string }
  | { result: 'errored'; exitCode: ExitCode; message: string };

export interface Check {
  digest: string;
  run(): Promise<Decision>;
}

export interface CheckSetting {
  request: BaselineRequest & { manifestFile?: string; maxCost?: number };
  context: JobContext;
  /** The battery runs once, however many findings it decides. */
  battery(): Promise<ProbeReport>;
}

const GREEN = { result: 'green' } as const;

/** A rule may be given by its code, and is kept by its name. */
export function readFinding(finding: string): { finding: string; rule?: RuleInfo; tool?: string } {
  const [, name, tool] = /^([^:]*)(?::(.+))?$/s.exec(finding) ?? [];
  const rule = ALL_RULES.find(({ id, code }) => name === id || name === code);
  return rule ? { finding: tool === undefined ? rule.id : `${rule.id}:${tool}`, rule, tool } : { finding };
}

export async function checkFor(wanted: Wanted, setting: CheckSetting): Promise<Check> {
  if (wanted.case === undefined) return ruleCheck(wanted, setting);
  const { root, manifestFile } = setting.request;
  const manifest = (await loadManifest(root, manifestFile))?.manifest;
  const declared = manifest?.probes.find(({ id }) => id === wanted.case);
  if (declared) {
    const { probes: _all, ...shared } = manifest!;
    return { digest: digestOf([declared, shared]), run: probeCheck(wanted, declared, setting) };
  }
  const cases = await loadCases(root, []);
  const loaded = cases.find((each) => each.case.case_id === wanted.case);
  if (loaded)
    return { digest: digestOf([loaded.case, wanted.model]), run: trialCheck(wanted, loaded, setting) };
  const known = [...(manifest?.probes.map(({ id }) => id) ?? []), ...cases.map((each) => each.case.case_id)];
  throw new InputError(
    `Neither the probe manifest nor a case file has a case "${wanted.case}".${didYouMean(wanted.case, known)}`,
  );
}

function refuseOtherTool(wanted: Wanted, tools: readonly string[]): void {
  const { tool } = readFinding(wanted.finding);
  if (tool !== undefined && !tools.includes(tool))
    throw new InputError(
      `The case "${wanted.case}" does not call ${tool}, so it cannot show that ${wanted.finding} is mended.`,
    );
}

function probeCheck(wanted: Wanted, declared: ProbeCase, { request, context }: CheckSetting): Check['run'] {
  refuseOtherTool(
    wanted,
    callsOf(declared).map(({ tool }) => tool),
  );
  if (readFinding(wanted.finding).rule === errorAsSuccess && !seesPastSuccess(declared))
    throw new InputError(
      `The case "${declared.id}" would pass on a false success. Give it an "expect" that wants an error, or that looks into the result.`,
    );
  return async () => {
    const { report } = await probe({ ...request, gateOnly: true, caseIds: [declared.id] }, context);
    const [result] = report!.cases;
    const { reason = 'failed', message = 'The server failed to start.', not_exercised } = result ?? {};
    if (!result || result.errored) return { result: 'errored', exitCode: EXIT.unreachable, message };
    if (not_exercised) return { result: 'errored', exitCode: EXIT.badInput, message: not_exercised };
    return result.passed ? GREEN : { result: 'red', reason, message };
  };
}

function seesPastSuccess(declared: ProbeCase): boolean {
  if (declared.probe === 'error-honesty' || declared.probe === 'error-guidance') return true;
  const expected: Expectation[] =
    declared.probe === 'workflow'
      ? declared.steps.map(({ expect }) => expect)
      : 'expect' in declared
        ? [declared.expect]
        : [];
  return expected.some(
    ({ outcome, error_code: _code, ...checks }) =>
      outcome === 'error' || Object.values(checks).some((check) => Object.keys(check ?? {}).length > 0),
  );
}

function trialCheck(
  wanted: Wanted,
  { case: testCase }: LoadedCase,
  { request, context }: CheckSetting,
): Check['run'] {
  const { case_id, fixed_calls } = testCase;
  // A model's case may be there to show that a tool is left alone, so only fixed calls are held to the tool.
  if (fixed_calls)
    refuseOtherTool(
      wanted,
      fixed_calls.map(({ tool }) => tool),
    );
  else if (wanted.model === undefined)
    throw new InputError(
      `The case "${case_id}" is run live, as a replay shows nothing new. Name the model to ask with --model.`,
    );
  const models = wanted.model === undefined ? undefined : [wanted.model];
  return async () => {
    const { report, exitCode, error } = await measure(
      { ...request, files: [], cases: [case_id], models, mode: 'live', record: false },
      context,
    );
    const { outcome, reason = 'failed', message = error ?? 'It was not run.' } = report.trials[0] ?? {};
    if (outcome === 'passed') return GREEN;
    if (outcome === 'failed') return { result: 'red', reason, message };
    return { result: 'errored', exitCode: exitCode === EXIT.unreachable ? exitCode : EXIT.badInput, message };
  };
}

async function ruleCheck({ finding }: Wanted, { request, battery }: CheckSetting): Promise<Check> {
  const { rule, tool } = readFinding(finding);
  const isLint = CATALOG_RULES.some((each) => each === rule);
  if (!rule || !(isLint || PROBE_RULES.includes(rule))) {
    const slip = rule
      ? ''
      : didYouMean(
          finding.split(':')[0]!,
          ALL_RULES.map(({ id }) => id),
        );
    throw new InputError(
      `"${finding}" is no rule of lint or of the battery.${slip} For any other finding, name the case that shows it with --case.`,
    );
  }
  const config = await loadConfig(request.root, request.configFile);
  const isSilenced =
    levelOf({ rule: rule.id, code: rule.code }, config) === 'off' ||
    config.suppressions?.some(
      (each) => [rule.id, rule.code].includes(each.rule) && (each.tool ?? tool) === (tool ?? each.tool),
    );
  if (isSilenced)
    throw new InputError(`${CONFIG_FILE} turns off or suppresses ${finding}, so no run could be red.`);

  const run = async (): Promise<Decision> => {
    const { findings, catalog, called = [], not_measured = [] } = await battery();
    const found = findings.find((each) => each.rule === rule.id && (tool ?? each.tool) === each.tool);
    if (found) return { result: 'red', reason: rule.id, message: found.message };
    const failure = findings.find((each) => each.rule === startFailed.id);
    if (failure) return { result: 'errored', exitCode: EXIT.unreachable, message: failure.message };
    const unmeasured = (message: string): Decision => ({
      result: 'errored',
      exitCode: EXIT.badInput,
      message,
    });
    const names = catalog?.tools.map(({ name }) => name) ?? [];
    if (tool !== undefined && !names.includes(tool))
      return unmeasured(`The server does not list "${tool}".${didYouMean(tool, names)}`);
    const needsCalls = tool === undefined ? TOOL_RULES.some(({ id }) => id === rule.id) : !isLint;
    const gap = not_measured.find((each) => tool !== undefined && each.tool === tool);
    if (needsCalls && (gap || !called.some((name) => name === (tool ?? name))))
      return unmeasured(`${tool ?? 'The tools'} could not be probed. ${gap?.message ?? ''}`.trim());
    return GREEN;
  };
  return { digest: digestOf([finding, config.hosts, config.probes]), run };
}
