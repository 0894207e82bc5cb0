import { resolve } from 'node:path';
import { InputError } from '../formats/errors.ts';
import type { JobContext, ServerRequest } from '../formats/job.ts';
import type { Target } from '../formats/target.ts';
import { environmentWith, httpLaunch, parseHeaders, readEnvFiles, stdioLaunch } from '../workspace/launch.ts';
import { secretsInUrl, secretsOf } from '../workspace/secrets.ts';

/** The server that the request names or, failing that, the one that the workspace holds. */
export async function resolveTarget(request: ServerRequest, _context: JobContext): Promise<Target> {
  const { root, server: choice } = request;
  const env = environmentWith(await readEnvFiles(root, choice.envFiles));
  if (choice.url !== undefined) {
    const launch = httpLaunch(choice.url, parseHeaders(choice.headers));
    return { launch, secrets: [...secretsOf(launch), ...secretsInUrl(choice.url)], unconfirmed: false };
  }
  if (!choice.command) throw new InputError('Name the server: give its command after "--", or --url URL.');
  const launch = stdioLaunch(choice.command, resolve(root, choice.cwd ?? '.'), env);
  return { launch, secrets: secretsOf(launch), unconfirmed: false };
}
