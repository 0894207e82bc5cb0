import { InputError } from '../formats/errors.ts';
import type { Json } from '../formats/json.ts';
import { CONFIG_FILE } from '../formats/names.ts';
import type { Fixture, Principal } from '../formats/run-config.ts';
import type { Launch } from '../formats/target.ts';
import { listOf } from '../formats/words.ts';
import { fillIn } from '../probe/manifest/variables.ts';
import { httpLaunch, type Variables } from '../workspace/launch.ts';
import { secretsIn } from '../workspace/secrets.ts';

/** Who a trial acts as, and on what. */
export interface Conditions {
  principal?: Principal & { name: string };
  fixture?: Fixture & { name: string };
}

export interface Additions {
  env: Variables;
  headers: Variables;
}

const isGiven = (variables: Variables | undefined): boolean => Object.keys(variables ?? {}).length > 0;

export const usesTrialDir = (value: unknown): boolean => JSON.stringify(value ?? '').includes('${trialDir}');

/** The trial would run as somebody else, or on other data, and its verdict would mean nothing. */
export function refuseIneffective({ principal, fixture }: Conditions, launch: Launch): void {
  const refuse = (subject: string, cause: string): never => {
    throw new InputError(`${CONFIG_FILE}: ${subject} cannot take effect: ${cause}`);
  };
  const named = {
    principal: `the principal "${principal?.name}"`,
    fixture: `the fixture "${fixture?.name}"`,
  };
  const noEnv = 'it sets environment variables, and a server at a URL runs already.';
  const noHeaders = 'it sets headers, which a stdio server never gets. Use "env".';
  // A principal with both serves either transport.
  if (launch.transport === 'stdio') {
    if (isGiven(principal?.headers) && !isGiven(principal?.env)) refuse(named.principal, noHeaders);
  } else {
    if (isGiven(principal?.env) && !isGiven(principal?.headers))
      refuse(named.principal, `${noEnv} Use "headers".`);
    if (isGiven(fixture?.env)) refuse(named.fixture, `${noEnv} Give the server's command instead.`);
  }
}

/** The names that `${…}` may use in a principal or fixture, before its set-up has run. */
export function variablesOf(root: string, { fixture }: Conditions, trialDir: string): Map<string, Json> {
  const variables = new Map<string, Json>([
    ...Object.entries(process.env).map(([name, value]): [string, Json] => [`env:${name}`, value ?? '']),
    ['workspaceFolder', root],
    ['trialDir', trialDir],
  ]);
  for (const [name, value] of Object.entries(fillIn(fixture?.facts ?? {}, variables)))
    variables.set(name, value ?? null);
  return variables;
}

export function fillText(text: string, variables: ReadonlyMap<string, Json>): string {
  const value: Json = fillIn(text, variables);
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** The principal's variables win over the fixture's. */
export function additionsOf(
  { principal, fixture }: Conditions,
  variables: ReadonlyMap<string, Json>,
): Additions {
  const fill = (record: Variables): Variables =>
    Object.fromEntries(Object.entries(record).map(([name, value]) => [name, fillText(value, variables)]));
  return { env: fill({ ...fixture?.env, ...principal?.env }), headers: fill({ ...principal?.headers }) };
}

export function secretsOf(conditions: Conditions, variables: ReadonlyMap<string, Json>): string[] {
  const { env, headers } = additionsOf(conditions, variables);
  const facts = [...variables].filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string' && !entry[0].startsWith('env:'),
  );
  const { setup = [], teardown = [] } = conditions.fixture ?? {};
  const words = [setup, teardown].flat().map((word) => fillText(word, variables));
  return secretsIn(words, env, headers, Object.fromEntries(facts)).filter((value) => !value.includes('${'));
}

/** The variables of our own environment that the additions name in vain. */
export function unsetIn(launch: Launch, { env, headers }: Additions): string[] {
  const added = JSON.stringify(launch.transport === 'stdio' ? env : headers);
  return [...added.matchAll(/\$\{env:([^}]+)\}/g)].map(([, name]) => name!);
}

export function launchWith(launch: Launch, { env, headers }: Additions): Launch {
  const unset = unsetIn(launch, { env, headers });
  if (unset.length > 0)
    throw new InputError(`${CONFIG_FILE}: a principal or fixture needs ${listOf(unset)} to be set.`);
  if (launch.transport === 'stdio') return { ...launch, env: { ...launch.env, ...env } };
  return { ...launch, headers: httpLaunch(launch.url, launch.headers, headers).headers };
}
