import { resolve } from 'node:path';
import type { Models } from '../agent/model.ts';
import { openModels } from '../agent/models.ts';
import { askForJson, plannedQuestion } from '../agent/structured.ts';
import type { Config } from '../formats/config.ts';
import { EXIT, InputError } from '../formats/errors.ts';
import type { DescribeRequest, JobContext, JobResult } from '../formats/job.ts';
import { isObject, toPath, valueAt } from '../formats/json.ts';
import { FORMATS } from '../formats/names.ts';
import type { DescribeReport } from '../formats/try-report.ts';
import { loadConfig } from '../workspace/config.ts';
import { DEFAULT_CANDIDATES, requireTool, Subject } from './improve/drafting.ts';
import { LiveServer } from './live-server.ts';
import { readCatalogText } from './run/survey.ts';
import { placeChanges, type Origin } from './try/changes.ts';
import { unstarted } from './try/outcome.ts';

/** Has a model draft descriptions for one tool or parameter. It lists the catalog, and calls no tool. */
export async function describe(
  request: DescribeRequest,
  context: JobContext,
): Promise<JobResult<DescribeReport>> {
  const { root, model, maxCost } = request;
  const config = await loadConfig(root, request.configFile);
  const models = await openModels(model === undefined ? [] : [model], { root, config, maxCost }, context);
  const from = (origin: Origin): Promise<JobResult<DescribeReport>> =>
    draft(request, origin, models, config, context);
  if (request.toolsFile !== undefined) {
    const toolsFile = await readCatalogText(root, resolve(root, request.toolsFile));
    return from({ root, catalog: toolsFile.catalog, toolsFile });
  }
  return LiveServer.use(request, context, async (server) =>
    from({ root, catalog: context.redact((await server.start()).catalog), target: server.target }),
  ).catch(unstarted);
}

async function draft(
  { tool, pointer = '/description', candidates: amount = DEFAULT_CANDIDATES, problems = [] }: DescribeRequest,
  origin: Origin,
  models: Models,
  config: Config,
  context: JobContext,
): Promise<JobResult<DescribeReport>> {
  const path = toPath(pointer);
  const isShown = path.at(-1) === 'description' && (path.length === 1 || path[0] === 'inputSchema');
  if (!isShown || !isObject(valueAt(requireTool(origin.catalog, tool), path.slice(0, -1))))
    throw new InputError(`${pointer} is not the description of ${tool} or of one of its parameters.`);
  const subject = new Subject(origin.catalog, tool, path, config);
  const question = subject.question(amount, context.redact(problems));
  models.estimate([plannedQuestion(models.drafter, question)]);
  context.emit({ type: 'step', text: `Waiting for ${models.drafter.id} to draft descriptions` });
  const answer = await askForJson(models.drafter, question);
  context.emit({ type: 'spent', ...models.spent() });
  if (answer.failure) return { exitCode: answer.exitCode, error: answer.error };
  const candidates = subject.candidates(answer.value.descriptions, amount);
  await placeChanges(
    candidates.flatMap(({ changes }) => changes),
    origin,
  );
  const report = {
    format: FORMATS.describe,
    tool,
    drafted_by: models.drafter.id,
    candidates,
    spent: models.spent(),
  };
  context.emit({ type: 'described', report });
  return { exitCode: EXIT.passed, report };
}
