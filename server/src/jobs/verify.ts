import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { advance, type Attempt } from '../compare/verification.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { JobContext, JobResult } from '../formats/job.ts';
import { sortedBy } from '../formats/lists.ts';
import { FORMATS, SHARED_FOLDER } from '../formats/names.ts';
import type { ProbeReport } from '../formats/probe-report.ts';
import {
  Verifications,
  type Verification,
  type VerifyReport,
  type VerifyResult,
} from '../formats/verification.ts';
import { shareable } from '../probe/shareable.ts';
import { verifyExitCode } from '../report/verify.ts';
import { labelOf } from '../workspace/baselines.ts';
import { readTextIfPresent } from '../workspace/files.ts';
import { keptText, parseKept, whileLocked } from '../workspace/kept-file.ts';
import { writeText } from '../workspace/write.ts';
import { meet } from './baseline/observe.ts';
import { probe } from './probe.ts';
import { checkFor, readFinding, type CheckSetting, type Wanted } from './verify/checks.ts';
import { serverDigest } from './verify/server-digest.ts';

const FILE = `${SHARED_FOLDER}/verifications.json`;

/** With no finding: all that the ledger holds for the server. */
export type VerifyRequest = CheckSetting['request'] & Partial<Wanted>;

/** Runs each finding's check once, and moves it along in the ledger. */
export async function verify(asked: VerifyRequest, context: JobContext): Promise<JobResult<VerifyReport>> {
  const { root } = asked;
  if (asked.finding === undefined && asked.case !== undefined)
    throw new InputError('Name the finding that the case is for, with --finding.');
  if (asked.finding?.trim() === '')
    throw new InputError('The finding is blank. Give RULE, RULE:TOOL or a label.');
  const ledger = await readLedger(root);
  const met = await meet(asked, context);
  if ('gap' in met) return { exitCode: met.gap.exitCode, error: `${met.error}\nThe ledger is unchanged.` };

  const server = labelOf(met.server);
  const request = { ...asked, ...met.request };
  let probed: Promise<ProbeReport> | undefined;
  const battery = (): Promise<ProbeReport> =>
    (probed ??= probe({ ...request, caseIds: [] }, context).then(({ report }) => shareable(report!)));
  const { wanted, leftOut } = choose(asked, server, ledger);
  // Bad input is refused before anything runs.
  const checks = await Promise.all(wanted.map((each) => checkFor(each, { request, context, battery })));
  const digests = {
    server: await serverDigest(root, met.request.server.resolved!, context),
    evaluator: manifest.version,
  };

  const results: VerifyResult[] = [];
  for (const [index, check] of checks.entries()) {
    const named = context.redact({ server, ...wanted[index]! });
    const decision = await check.run();
    context.signal.throwIfAborted();
    const message = decision.result === 'green' ? undefined : decision.message;
    if (decision.result === 'errored') {
      const { state = 'open', streak = 0 } = ledger.find((each) => isSame(each, named)) ?? {};
      results.push({
        ...shown({ ...named, state, streak }),
        result: 'errored',
        message,
        exit_code: decision.exitCode,
      });
      continue;
    }
    const { result } = decision;
    const run = {
      at: new Date().toISOString(),
      result,
      reason: result === 'red' ? decision.reason : undefined,
    };
    results.push({
      ...(await record(root, { ...named, digests: { ...digests, case: check.digest }, run })),
      message,
    });
  }
  const report = {
    format: FORMATS.verify,
    passed: results.every(({ result }) => result === 'green'),
    file: FILE,
    results: [...results, ...leftOut],
  };
  return { exitCode: verifyExitCode(report), report };
}

/** The ledger as it is. Nothing is run. */
export async function listVerifications(root: string): Promise<JobResult<VerifyReport>> {
  const results = (await readLedger(root)).map(shown);
  return { exitCode: EXIT.passed, report: { format: FORMATS.verify, passed: true, file: FILE, results } };
}

/** A model costs money, so it is asked only for a finding that is named, or if it is named itself. */
function choose(
  asked: VerifyRequest,
  server: string,
  ledger: Verification[],
): { wanted: Wanted[]; leftOut: VerifyResult[] } {
  const own = ledger.filter((each) => each.server === server);
  if (asked.finding !== undefined) {
    const { finding } = readFinding(asked.finding.trim());
    const known = own.find((each) => each.finding === finding);
    const keepsCase = asked.case === undefined || asked.case === known?.case;
    const model = asked.model ?? (keepsCase ? known?.model : undefined);
    return { wanted: [{ finding, case: asked.case ?? known?.case, model }], leftOut: [] };
  }
  const isRun = ({ model }: Verification): boolean => model === undefined || model === asked.model;
  const wanted = own.filter(isRun).map(({ finding, case: id, model }) => ({ finding, case: id, model }));
  if (wanted.length === 0)
    throw new InputError(
      `${FILE} has no finding of "${server}"${own.length > 0 ? ' that runs without its --model' : ''}. Name one with --finding.`,
    );
  const leftOut = own.flatMap((each) =>
    isRun(each) ? [] : { ...shown(each), message: `Not run, as it asks a model. Add --model ${each.model}.` },
  );
  return { wanted, leftOut };
}

function record(root: string, attempt: Attempt): Promise<VerifyResult> {
  const path = join(root, FILE);
  return whileLocked(path, async () => {
    const ledger = await readLedger(root);
    const before = ledger.find((each) => isSame(each, attempt));
    const { entry, restarted } = advance(before, attempt);
    if (entry !== before) {
      const findings = sortedBy(
        [...ledger.filter((each) => each !== before), entry],
        ({ server, finding }) => `${server}\0${finding}`,
      );
      await writeText(path, keptText({ format: FORMATS.verifications, findings } satisfies Verifications));
    }
    return {
      ...shown(entry),
      result: attempt.run.result,
      was: before?.state,
      restarted: restarted.length > 0 ? restarted : undefined,
    };
  });
}

async function readLedger(root: string): Promise<Verification[]> {
  const text = await readTextIfPresent(join(root, FILE), FILE);
  return text === undefined ? [] : parseKept(Verifications, FORMATS.verifications, FILE, text).findings;
}

type Named = Pick<Verification, 'server' | 'finding'>;

function isSame(a: Named, b: Named): boolean {
  return a.server === b.server && a.finding === b.finding;
}

function shown({ server, finding, case: id, state, streak }: VerifyResult): VerifyResult {
  return { server, finding, case: id, state, streak };
}
