import { existsSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { isSecretName } from '../formats/secret-names.ts';

const COMMON_VALUE = /^(password|postgres|required|optional|disabled|undefined|changeme|localhost)$/i;
const AUTH_SCHEME = /^(?:bearer|basic|token) +/i;

function isPath(value: string): boolean {
  // A key in base64 may start with a slash too.
  if (/^(\.{0,2}|~|[a-z]:)[\\/]/i.test(value)) return /[.\\]/.test(value) || existsSync(value);
  return /^[\w./\\-]+\.(json|pem|txt|[cm]?[jt]s|py)$/.test(value);
}

/** Masking "true", "4096" or a path would corrupt every frame that happens to hold it. */
function isWorthMasking(value: string): boolean {
  const shortest = /^([a-z]+|[\d.]+)$/i.test(value) ? 8 : 6;
  return value.length >= shortest && !COMMON_VALUE.test(value) && !isPath(value);
}

const withBareToken = (value: string): string[] => [value, value.replace(AUTH_SCHEME, '')];

/** Credentials inside a URL, a connection string, a header line or a shell command. */
function credentialsInText(text: string): string[] {
  const found: string[] = [];
  for (const [, user = '', password] of text.matchAll(/:\/\/([^\s/:@]*)(?::([^\s/]*))?@/g)) {
    // With the user's name, even a short password can be masked safely. A long name alone is a token.
    if (password) found.push(`${user}:${password}`, password, unescape(password));
    if (user.length >= 20) found.push(user);
  }
  const namedValue =
    /(?<![\w-])([\w-]+)("?[=:] ?| +)(?=["']?((?:bearer |basic |token )?[^\s"'&;]{1,8192}))/gi;
  for (const [, name = '', separator = '', value = ''] of text.matchAll(namedValue)) {
    const isAssigned = separator.trim() !== '' || (name.startsWith('-') && !value.startsWith('-'));
    if (isAssigned && !value.startsWith('//') && isSecretName(name)) {
      found.push(...withBareToken(value), unescape(value));
    }
  }
  return found;
}

function credentialsInWord(word: string, index: number, words: readonly string[]): string[] {
  const flag = words[index - 1] ?? '';
  if (/^--?[\w-]+$/.test(flag) && !word.startsWith('-') && isSecretName(flag)) return withBareToken(word);
  const [, name = '', value = ''] = /^([\w-]+)=(.+)$/s.exec(word) ?? [];
  return [...(isSecretName(name) ? [value] : []), ...credentialsInText(word)];
}

function credentialsInRecord(record: Record<string, string>): string[] {
  return Object.entries(record).flatMap(([name, value]) => [
    ...(isSecretName(name) || /^bearer \S+$/i.test(value) ? withBareToken(value) : []),
    ...(/:\/\/|=/.test(value) ? credentialsInText(value) : []),
  ]);
}

/** The values that must reach no trace, report or log, out of arguments or URLs, variables and headers. */
export function secretsIn(words: readonly string[], ...records: Record<string, string>[]): string[] {
  const found = [...words.flatMap(credentialsInWord), ...records.flatMap(credentialsInRecord)];
  return [...new Set(found)].filter(isWorthMasking);
}

/** The words of a command, or a URL, with even the shortest credential hidden. Variables stay. */
export function hideCredentials(words: readonly string[]): string[] {
  return words.map((word, index) =>
    credentialsInWord(word, index, words)
      .filter((value) => value !== '' && !/\$\{|^\$[A-Z_]+$/.test(value) && !isPath(value))
      .reduce((shown, value) => shown.replaceAll(value, '***'), word),
  );
}
