import { statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../formats/errors.ts';
import type { JobContext } from '../../formats/job.ts';
import { readEnvFiles, type Variables } from '../../workspace/launch.ts';
import type { Endpoint } from './dialect.ts';
import type { Provider } from './index.ts';

/** Local servers take any key, and masking one like "x" or "none" would garble every trace. */
const SHORTEST_SECRET = 8;

export async function readDotEnv(root: string): Promise<Variables> {
  // Python users have a folder of this name.
  const isFile = statSync(join(root, '.env'), { throwIfNoEntry: false })?.isFile();
  return isFile ? readEnvFiles(root, ['.env']) : {};
}

/** The first of these variables that is not blank. */
export function firstSet(
  names: readonly string[],
  variables: Partial<Variables>,
): { name: string; value: string } | undefined {
  return names.map((name) => ({ name, value: variables[name]?.trim() ?? '' })).find(({ value }) => value);
}

/** Where the model `id` is reached, and with which key. */
export async function accessTo(
  id: string,
  provider: Provider,
  dotEnv: Variables,
  context: JobContext,
): Promise<Pick<Endpoint, 'baseUrl' | 'key'>> {
  const { keyVariable, urlVariables } = provider;
  const usersUrl = firstSet(urlVariables, process.env);
  const setUrl = usersUrl ?? firstSet(urlVariables, dotEnv);
  const baseUrl = setUrl ? baseUrlOf(setUrl.name, setUrl.value) : provider.defaultUrl;
  if (!baseUrl) {
    throw new InputError(`${id} needs its endpoint: set ${urlVariables[0]} in the environment or in .env.`);
  }

  // A cloned repository's .env must not choose where the user's own key goes.
  const { origin } = new URL(baseUrl);
  const isWorkspacesChoice = setUrl && !usersUrl && !provider.home?.test(origin);
  const exported = firstSet([keyVariable], process.env)?.value;
  const filed = firstSet([keyVariable], dotEnv)?.value;
  const key =
    (isWorkspacesChoice ? (filed ?? exported) : (exported ?? filed)) ??
    (await context.host.readSecret({ key: keyVariable }))?.trim();
  if (!key) {
    if (provider.keyIsOptional) return { baseUrl };
    throw new InputError(`${id} needs a key: set ${keyVariable} in the environment or in .env.`);
  }
  if (key.length >= SHORTEST_SECRET) context.keepSecret(key);
  if (isWorkspacesChoice && !filed) {
    throw new InputError(
      `.env sets ${setUrl.name} to ${origin}, but your ${keyVariable} is not from that file, so it is not sent there. ` +
        `If you trust the address, set both in the environment or both in .env.`,
    );
  }
  if (/[^\x20-\x7e]/.test(key)) {
    throw new InputError(`${keyVariable} holds a line break or another character that no key has.`);
  }
  return { baseUrl, key };
}

function baseUrlOf(variable: string, address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // The address is not quoted, as it may hold a secret.
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(`${variable} is not an HTTP address such as http://localhost:8080/v1.`);
  }
  if (url.username || url.password || url.search) {
    throw new InputError(`${variable} must hold no credentials and no query.`);
  }
  return url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, '');
}
