import type { Shape } from './form/shapes.ts';

const SECRET_WORD =
  /^(pass|pwd|pat|jwt|auth|authorization|bearer|cookie|credentials?|sig|signature|dsn)$|(token|secret|password|passwd|passphrase|(api|access|secret|private)key)s?$/;
/** Such a name is about a secret and holds none: SSH_AUTH_SOCK, TOKEN_URL, --no-auth. */
const ABOUT_A_SECRET =
  /^(no|use|require|enable|disable|skip) |^pwd$| (file|path|dir|sock|url|uri|endpoint|host|domain|issuer|audience|scopes?|type|mode|method|scheme|provider|backend|name|user|username|email|header|prefix|env|var|limit|ttl|timeout|enabled|required)$/;
const ORDINARY_KEY = /\b(project|space|issue|sort|primary|foreign|partition|cache|config|public) key\b/;
/** Secret as the name of a variable, but as that of an argument a place in a list or a store. */
const ORDINARY_ARGUMENT = /^keys?$|(page|next|continuation|cursor|sync|progress)[_-]?token$/i;

export function isSecretName(name: string): boolean {
  const words =
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  const phrase = words.join(' ');
  if (ABOUT_A_SECRET.test(phrase)) return false;
  return words.some((word) => SECRET_WORD.test(word) || (/^keys?$/.test(word) && !ORDINARY_KEY.test(phrase)));
}

export function isSecretArgument(name: string, shapes: Shape[]): boolean {
  if (shapes.some(({ schema }) => schema.format === 'password' || schema.writeOnly === true)) return true;
  return isSecretName(name) && !ORDINARY_ARGUMENT.test(name) && shapes.some(({ kind }) => kind !== 'choice');
}
