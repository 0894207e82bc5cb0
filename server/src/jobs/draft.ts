import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { Toolbox } from '../agent/toolbox.ts';
import type { Case } from '../formats/case.ts';
import type { Catalog } from '../formats/catalog.ts';
import type { DraftReport } from '../formats/drafting.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { DraftRequest, JobContext, JobResult } from '../formats/job.ts';
import { documentText } from '../formats/json.ts';
import { CONFIG_FILE, FORMATS } from '../formats/names.ts';
import { clip } from '../formats/words.ts';
import { Routes } from '../lint/records/routes.ts';
import { SUITE_NAME } from '../workspace/add-case.ts';
import { loadCases } from '../workspace/cases.ts';
import { loadConfig } from '../workspace/config.ts';
import { workspacePath } from '../workspace/files.ts';
import { writeText } from '../workspace/write.ts';
import { withCatalog } from './catalog-source.ts';
import { planOrders, subjectsOf, withoutCase, type Order, type Subject } from './draft/plan.ts';
import { questionOf, type Background, type Task } from './draft/question.ts';
import { DraftedSuite, type Refusal } from './draft/suite.ts';
import { maskSecrets } from './payload-secrets.ts';
import { inBatches, Questioner, toolLine } from './questions.ts';
import { routesOf } from './run/report.ts';
import { configured } from './run/request.ts';
import { readSurface, type ChosenSurface } from './run/surface.ts';
import { keepOwnSecrets } from './stored-trials.ts';

const FIRST_NAME = 'drafted.cases.json';
const DEFAULT_TOOLS = 12;
/** Small, so that the answers are short and come side by side. */
const BATCH = { items: 3, size: 12_000 };
const EARLIER_REQUESTS = 12;

/** Has a model write requests for the catalog's tools, and saves those that pass the lint as a new suite. */
export async function draft(request: DraftRequest, context: JobContext): Promise<JobResult<DraftReport>> {
  const { root, out, maxTools = DEFAULT_TOOLS } = request;
  if (out !== undefined && !out.endsWith('.cases.json'))
    throw new InputError(`${out} must end in .cases.json.`);
  if (out !== undefined && existsSync(resolve(root, out)))
    throw new InputError(`${out} exists already, and a draft overwrites nothing. Name another file.`);
  const config = await loadConfig(root, request.configFile);
  const existing = (await loadCases(root, [])).map((loaded) => loaded.case);
  const principal = settingOf('principal', request, existing, context);
  const fixture = settingOf('fixture', request, existing, context);
  if (principal !== undefined) configured('principal', principal, config.principals);
  const facts = fixture === undefined ? undefined : configured('fixture', fixture, config.fixtures).facts;
  const surface = await readSurface(request, config);
  await keepOwnSecrets(root, context);
  const questioner = await Questioner.open(request, config, context);

  return withCatalog(request, context, async ({ catalog }) => {
    const { routes, subjects } = survey(catalog, surface);
    const plan = planOrders(subjects, existing, { tools: request.tools, maxTools });
    const earlier_requests = existing
      .filter((each) => !each.fixed_calls && !each.request.includes('${'))
      .slice(-EARLIER_REQUESTS)
      .map((each) => clip(maskSecrets(context.redact(each.request)), 200));
    const background = context.redact(maskSecrets({ facts, earlier_requests })) as Background;
    const suite = new DraftedSuite(
      existing,
      { config, routes },
      { principal, fixture, model_written: questioner.id },
    );
    const { redrafted, dropped } = await write(plan, background, suite, questioner);

    const cases = context.redact(suite.cases(plan.flat()));
    const file = cases.length > 0 && !request.dryRun ? await save(root, out ?? FIRST_NAME, cases) : undefined;
    const uncovered = withoutCase(subjects, [...existing, ...cases]).map(({ name }) => name);
    const report = {
      format: FORMATS.draft,
      ...questioner.bill(),
      file,
      cases,
      redrafted,
      dropped,
      uncovered,
    };
    context.emit({ type: 'drafted', report });
    const ending =
      cases.length > 0
        ? { exitCode: EXIT.passed }
        : { exitCode: EXIT.failed, error: 'No drafted case passed the lint.' };
    return { ...ending, ...questioner.failure, report };
  });
}

/** Unless told, drafts run as the model's other cases all do: with no fixture, one that writes would be skipped. */
function settingOf(
  field: 'principal' | 'fixture',
  request: DraftRequest,
  existing: readonly Case[],
  context: JobContext,
): string | undefined {
  if (request[field] !== undefined) return request[field] || undefined;
  const [shared, ...others] = new Set(existing.flatMap((each) => (each.fixed_calls ? [] : [each[field]])));
  if (shared === undefined || others.length > 0) return undefined;
  context.emit({ type: 'note', text: `The drafts get the ${field} of your other cases, ${shared}.` });
  return shared;
}

function survey(
  catalog: Catalog,
  { surface, routesFile }: ChosenSurface,
): { routes: Routes; subjects: Subject[] } {
  const hiddenRoutes = routesFile?.catalog.tools ?? [];
  const routes = new Routes(
    [{ label: 'the catalog', tools: catalog.tools }],
    [{ surface, routes: routesFile && { label: routesFile.lines.file, tools: hiddenRoutes } }],
  );
  const toolbox = new Toolbox(catalog, new Set(), { surface, hiddenRoutes, readOnly: [] });
  const entries = routesOf({ surface }, { toolbox, routes });
  if (!entries)
    throw new InputError(
      `The catalog does not show this surface's routes. List them in its "routes" in ${CONFIG_FILE}.`,
    );
  const subjects = subjectsOf(entries, toolbox);
  if (subjects.length === 0) throw new InputError('The catalog has no tool to draft cases for.');
  return { routes, subjects };
}

/** Asks for every order, and once more for those that were refused. */
async function write(
  plan: readonly Order[][],
  background: Background,
  suite: DraftedSuite,
  questioner: Questioner,
): Promise<Pick<DraftReport, 'redrafted' | 'dropped'>> {
  const refusals = new Map<Order, Refusal & { request?: string }>();
  const taskOf = (order: Order): Task => {
    const { request, message = '' } = refusals.get(order) ?? {};
    return { ...order, refused: request ? { request, because: message } : undefined };
  };
  const round = async (groups: readonly Order[][], isFirst: boolean): Promise<void> => {
    const sizeOf = ([first]: Order[]): number => toolLine(first!.subject.entry).line.length;
    const batches = inBatches(groups, sizeOf, BATCH).map((batch) => batch.flat());
    const questions = batches.map((batch) => questionOf(batch.map(taskOf), background));
    if (isFirst) questioner.estimate(questions);
    const answers = await questioner.askAll(
      questions,
      isFirst ? 'Drafting cases' : 'Redrafting what the lint refused',
    );
    for (const [at, answer] of answers.entries()) {
      for (const [index, order] of batches[at]!.entries()) {
        const written = answer.value?.cases.find(({ number }) => number === index + 1);
        const refusal = answer.failure
          ? (refusals.get(order) ?? { reason: 'not-asked', message: answer.error })
          : suite.offer(order, written);
        if (refusal) refusals.set(order, { request: written?.request, ...refusal });
        else refusals.delete(order);
      }
    }
  };
  await round(plan, true);
  const refusedAtFirst = refusals.size;
  const isWorthAsking = (order: Order): boolean =>
    (refusals.get(order)?.reason ?? 'not-asked') !== 'not-asked';
  const again = plan.map((group) => group.filter(isWorthAsking)).filter((group) => group.length > 0);
  if (again.length > 0) await round(again, false);
  return {
    redrafted: refusedAtFirst - refusals.size,
    dropped: [...refusals].map(([{ subject, kind }, { reason, message }]) => ({
      tool: subject.name,
      kind,
      reason,
      message,
    })),
  };
}

/** Under the first name that is free: the file may have appeared while the model wrote. */
async function save(root: string, name: string, cases: Case[]): Promise<string> {
  let path = resolve(root, name);
  for (let serial = 2; existsSync(path); serial++)
    path = resolve(root, name.replace(SUITE_NAME, `-${serial}$&`));
  const suite = { suite: basename(path).replace(SUITE_NAME, ''), version: 1, cases };
  await writeText(path, documentText(suite));
  return workspacePath(root, path);
}
