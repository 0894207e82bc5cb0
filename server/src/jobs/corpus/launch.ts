import { join } from 'node:path';
import type { CorpusTarget } from '../../formats/corpus.ts';
import type { Target } from '../../formats/target.ts';
import { httpLaunch, stdioLaunch, type Variables } from '../../workspace/launch.ts';
import { secretsIn } from '../../workspace/secrets.ts';

const VARIABLE = /\$\{(?:env:([^}]+)|home|targetsDir)\}/g;
/** Without these no program is found or, on Windows, starts. */
const INHERITED = ['PATH', 'PATHEXT', 'SYSTEMROOT', 'WINDIR', 'COMSPEC'];

export interface Places {
  home: string;
  targetsDir: string;
}

const valueOf = (name: string): string => (Object.hasOwn(process.env, name) && process.env[name]) || '';

function askedVariables({
  command = '',
  url = '',
  args = [],
  env = {},
  headers = {},
}: CorpusTarget): string[] {
  const texts = [command, url, ...args, ...Object.values(env), ...Object.values(headers)];
  return [
    ...new Set(texts.flatMap((text) => [...text.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []))),
  ];
}

/** An empty one counts too, as that is how CI leaves a missing secret. */
export function missingVariables(declared: CorpusTarget): string[] {
  return askedVariables(declared).filter((name) => valueOf(name) === '');
}

function programOf({ command = '', package: pinned }: CorpusTarget): string[] {
  if (!pinned) return [command];
  const { runtime, name, version, bin } = pinned;
  if (runtime === 'uvx') return ['uvx', '--from', `${name}==${version}`, bin ?? name];
  return ['npx', '--yes', ...(bin ? [`--package=${name}@${version}`, '--', bin] : [`${name}@${version}`])];
}

export function temporaryFolder(home: string): string {
  return join(home, 'tmp');
}

function bareEnvironment(home: string): Variables {
  const temporary = temporaryFolder(home);
  const inherited = INHERITED.map((name) => [name, valueOf(name)]).filter(([, value]) => value !== '');
  const windows = { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TEMP: temporary, TMP: temporary };
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    TMPDIR: temporary,
    ...(process.platform === 'win32' && windows),
  };
}

export function corpusTarget(declared: CorpusTarget, { home, targetsDir }: Places): Target {
  const expand = (text: string): string =>
    text.replace(VARIABLE, (whole, name?: string) =>
      name === undefined ? (whole === '${home}' ? home : targetsDir) : valueOf(name),
    );
  const expandAll = (record: Variables = {}): Variables =>
    Object.fromEntries(Object.entries(record).map(([key, text]) => [key, expand(text)]));
  const { name, url, args = [] } = declared;
  const words = (url === undefined ? [...programOf(declared), ...args] : [url]).map(expand);
  const env = expandAll(declared.env);
  const launch =
    url === undefined
      ? stdioLaunch(words, declared.package ? home : targetsDir, { ...bareEnvironment(home), ...env })
      : httpLaunch(words[0]!, expandAll(declared.headers));
  // A secret may be handed on under a name that does not show it to be one.
  const borrowed = Object.fromEntries(
    askedVariables(declared).map((variable) => [variable, valueOf(variable)]),
  );
  const secrets = secretsIn(words, env, borrowed, launch.transport === 'stdio' ? {} : launch.headers);
  return { name, launch, secrets, unconfirmed: false };
}
