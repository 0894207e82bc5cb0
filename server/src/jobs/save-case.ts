import { resolve } from 'node:path';
import { freshId } from '../formats/case-parts.ts';
import type { Case } from '../formats/case.ts';
import type { SavedCaseReport } from '../formats/drafting.ts';
import { EXIT, faultsError, InputError } from '../formats/errors.ts';
import type { JobContext, JobResult, SaveCaseRequest } from '../formats/job.ts';
import type { Json } from '../formats/json.ts';
import { FORMATS } from '../formats/names.ts';
import { clip, count } from '../formats/words.ts';
import { FACT } from '../judge/facts.ts';
import { readTrace } from '../judge/trace.ts';
import { checkRecord } from '../lint/records/check.ts';
import { addCase } from '../workspace/add-case.ts';
import { loadCases } from '../workspace/cases.ts';
import { loadConfig } from '../workspace/config.ts';
import { whileLocked } from '../workspace/kept-file.ts';
import { maskSecrets } from './payload-secrets.ts';
import { MASK } from './redactor.ts';
import { withFacts } from './run/trial.ts';
import { expectationOf, faultsIn } from './save-case/expectation.ts';
import { keepOwnSecrets, readTrials, trialsNamed, type StoredTrial } from './stored-trials.ts';

const DEFAULT_SUITE = 'regressions.cases.json';
const LISTED_TRIALS = 20;
const BACKED_OUT = { exitCode: EXIT.cancelled, error: 'Cancelled.' };

/** Adds one trial of a trace to a suite, as a case with an owner and a reason. It asks for what the request lacks. */
export async function saveCase(
  request: SaveCaseRequest,
  context: JobContext,
): Promise<JobResult<SavedCaseReport>> {
  const { root, isAttended, answerContains = [] } = request;
  const { host } = context;
  const config = await loadConfig(root, request.configFile);
  const existing = (await loadCases(root, [])).map((loaded) => loaded.case);
  await keepOwnSecrets(root, context);
  const trial = await chooseTrial(request, context);
  if (!trial) return BACKED_OUT;

  const needed = async (
    given: string | undefined,
    message: string,
    lack: string,
  ): Promise<string | undefined> => {
    const text = (given?.trim() || (await host.input({ message })))?.trim();
    if (text || isAttended) return text;
    throw new InputError(lack);
  };
  // The whole trial is searched: a secret may be named as one in a call, and stand bare in the request.
  const trace = readTrace(context.redact(maskSecrets(trial.events, context.keepSecret)));
  const start = trace.start!;
  const said = await needed(
    request.request ?? start.request,
    'What did the user ask? The trace does not say',
    "The trace does not hold the user's words. Give them with --request.",
  );
  if (!said) return BACKED_OUT;
  const source = existing.find((each) => isCaseOf(each, trial));
  const expectation = await expectationOf(request, { trace, said, source, hasFailed: trial.hasFailed }, host);
  const owner =
    expectation &&
    (await needed(request.owner, 'Who owns this case?', 'Say who owns the case, with --owner.'));
  const reason =
    owner &&
    (await needed(
      request.reason,
      'Why is this what should happen?',
      'Say why the case is kept, with --reason.',
    ));
  if (!expectation || !reason) return BACKED_OUT;

  const expected = expectation.from === 'case' ? expectation.expected : withoutFacts(expectation.expected);
  const faults = faultsIn(trace);
  const { leak_waivers, model_written, ...inherited } =
    source ??
    ({
      principal: start.principal,
      fixture: start.fixture?.name,
      faults: faults.length > 0 ? faults : undefined,
    } as Partial<Case>);
  const isSameRequest = source && request.request === undefined;
  const words = context.redact(maskSecrets(said));
  const plain = {
    case_id: '',
    category: '',
    request: '',
    ...inherited,
    ...(isSameRequest ? { leak_waivers, model_written } : { request: withoutFacts(words) }),
    expected:
      answerContains.length > 0 ? { ...expected, answer_contains: withoutFacts(answerContains) } : expected,
    owner,
    reason,
  };
  const made = JSON.parse(JSON.stringify(context.redact(maskSecrets(plain)))) as Case;
  made.case_id = request.id ?? freshId(words, new Set(existing.map(({ case_id }) => case_id)));
  made.category = 'regression';

  const findings = checkRecord('case', made as Json, { config });
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw faultsError(errors);
  const { suite = DEFAULT_SUITE } = request;
  const location = request.dryRun
    ? undefined
    : await whileLocked(resolve(root, suite), () => addCase(root, suite, made));
  const report = {
    format: FORMATS.savedCase,
    case: made,
    location,
    expected_from: expectation.from,
    secrets_removed: JSON.stringify(made).includes(MASK),
    findings,
  };
  context.emit({ type: 'case_saved', report });
  return { exitCode: EXIT.passed, report };
}

async function chooseTrial(request: SaveCaseRequest, context: JobContext): Promise<StoredTrial | undefined> {
  const { root, file, trial, isAttended } = request;
  const trials = trialsNamed(await readTrials(root, resolve(root, file), context), trial);
  if (trials.length === 1) return trials[0];
  const choices = trials.map(({ number, start, events, hasFailed }) => {
    const calls = events.flatMap((event) => (event.type === 'call' ? event.route : []));
    const about = clip(context.redact(maskSecrets(start.request)) || calls.join(', '), 80);
    return { value: String(number), label: `${number}: ${about}${hasFailed ? ' (failed)' : ''}` };
  });
  const picked = await context.host.pick({ message: 'Which trial?', choices });
  if (picked !== undefined || isAttended) return trials.find(({ number }) => String(number) === picked);
  const listed = choices.slice(0, LISTED_TRIALS).map(({ label }) => `\n  ${label.replace(/\s+/g, ' ')}`);
  throw new InputError(
    `${file} holds ${count(trials.length, 'such trial')}. Choose one with --trial NUMBER:${listed.join('')}`,
  );
}

/** An id alone may since have been given to another request. */
function isCaseOf(candidate: Case, { start }: StoredTrial): boolean {
  if (start.imported || candidate.case_id !== start.case_id) return false;
  try {
    return withFacts(candidate, start.facts).request === start.request;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** In real use, `${HOME}` is only text. */
function withoutFacts<T>(value: T): T {
  return JSON.parse(JSON.stringify(value).replace(FACT, (whole) => `$${whole}`)) as T;
}
