import type { JobContext, ServerRequest } from '../formats/job.ts';
import type { Target } from '../formats/target.ts';
import { targetOf } from '../workspace/entry.ts';
import { readEnvFiles } from '../workspace/launch.ts';

/** The server that the request names or, failing that, the one that the workspace holds. */
export async function resolveTarget(request: ServerRequest, context: JobContext): Promise<Target> {
  const { root, server: choice } = request;
  if (choice.resolved) return choice.resolved;
  const { command, url } = choice;
  const fileEnv = await readEnvFiles(root, choice.envFiles);
  if (command?.length || url !== undefined) return targetOf({ command, url }, root, choice, fileEnv);
  // Loaded only here, so that a server given by its command starts without waiting for it.
  const { discoverTarget } = await import('./discover-target.ts');
  return discoverTarget(request, context, fileEnv);
}
