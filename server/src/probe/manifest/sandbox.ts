import { cp, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf } from '../../formats/errors.ts';
import type { JobContext } from '../../formats/job.ts';
import type { Launch } from '../../formats/target.ts';
import { runBuild } from '../../mcp/build.ts';
import { StartFailure } from '../../mcp/start-failure.ts';
import { environmentWith, stdioLaunch } from '../../workspace/launch.ts';
import type { ManifestFile } from './load.ts';
import { Stage, type StageOptions } from './stage.ts';
import { fillIn } from './variables.ts';

const TEARDOWN_MS = 60_000;

/** Runs when the cases are done, however they ended, last first. */
export type Cleanup = () => Promise<void>;

/** Makes a sandbox's scratch folder and runs its setup. The stage's servers start with its settings. */
export async function openSandbox(
  name: string,
  file: ManifestFile,
  launch: Launch,
  options: StageOptions,
  context: JobContext,
  cleanups: Cleanup[],
): Promise<Stage> {
  const refuse = (field: string, message: string): never => {
    throw file.errorAt(['sandboxes', name, field], message);
  };
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'mcp-assay-sandbox-')));
  cleanups.push(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  const variables = new Map([['sandboxDir', folder]]);
  const { env, args, seed, setup, teardown } = fillIn(file.manifest.sandboxes![name]!, variables);
  if (launch.transport !== 'stdio' && (env ?? args)) {
    refuse(
      env ? 'env' : 'args',
      `The sandbox "${name}" cannot isolate a server at a URL, which runs already.`,
    );
  }
  if (seed !== undefined) {
    // Through a copied link, a write would reach the original.
    await cp(resolve(file.folder, seed), folder, { recursive: true, dereference: true }).catch(
      (error: unknown) => refuse('seed', `Cannot copy the folder: ${messageOf(error)}.`),
    );
  }

  const run = async (step: string, words: string[], signal: AbortSignal): Promise<string | undefined> => {
    context.emit({ type: 'step', text: `Running the ${step} of ${name}` });
    const command = stdioLaunch(words, file.folder, environmentWith(env ?? {}));
    try {
      await runBuild(command, { ...context, signal }, `The ${step} of the sandbox "${name}"`);
      return undefined;
    } catch (error) {
      context.signal.throwIfAborted();
      return error instanceof StartFailure
        ? error.message
        : `The ${step} of the sandbox "${name}" did not end in time.`;
    }
  };
  if (teardown) {
    cleanups.push(async () => {
      const text = await run('teardown', teardown, AbortSignal.timeout(TEARDOWN_MS));
      if (text) context.emit({ type: 'note', text });
    });
  }
  const fault = setup && (await run('setup', setup, context.signal));
  if (fault) refuse('setup', fault);

  const own: Launch =
    launch.transport === 'stdio'
      ? { ...launch, env: { ...launch.env, ...env }, args: [...launch.args, ...(args ?? [])] }
      : launch;
  return new Stage(own, context, options, variables);
}
