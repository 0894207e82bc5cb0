import { isObject, parsed, type Json } from '../formats/json.ts';
import { exceedsDepth } from '../formats/limits.ts';
import { isSecretArgument } from '../formats/secret-names.ts';
import { secretsIn } from '../workspace/secrets.ts';
import { MASK, Redactor } from './redactor.ts';

// Real traffic holds secrets that nobody has declared to us. They are told by their names and their looks.

const MAY_HOLD_ONE = /pass|pwd|token|secret|key|auth|bearer|cookie|credential|jwt|sig|dsn|"pat"|:\/\//i;
const STATEMENT =
  /:\/\/[^\s"'<>]{1,2000}|(?<![\w-])(?:[\w-]{0,40}[_-])?(?:\w{0,20}(?:token|secret|passw(?:or)?d)|(?:api|access|secret|private)[_-]?key|authorization)\\?["']?(?:=|: ?| is )\\?["']?(?:bearer |basic )?[^\s"'\\,]{1,2000}|\bbearer [\w.~+/=-]{16,2000}/gi;
const WELL_KNOWN =
  /\b(?:sk-[\w-]{20,}|[sr]k_live_\w{16,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|xox[a-z]-[\w-]{10,}|AKIA[A-Z\d]{16}|AIza[\w-]{35}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+)|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+/g;
const PLACE_IN_A_LIST = /(?:page|next|continuation|cursor|sync|progress)[_-]?token/i;
/** An image, a sound or a file. */
const BINARY = /^[A-Za-z\d+/]{1000}/;
const MOST_NAMES = 10_000;

const verdicts = new Map<string, boolean>();

function isSecretMember(name: string): boolean {
  if (verdicts.size > MOST_NAMES) verdicts.clear();
  if (!verdicts.has(name)) verdicts.set(name, isSecretArgument(name, [{ kind: 'string', schema: {} }]));
  return verdicts.get(name)!;
}

function secretsInProse(text: string): string[] {
  const stated = (MAY_HOLD_ONE.test(text) ? (text.match(STATEMENT) ?? []) : []).flatMap((statement) => {
    if (statement.startsWith('://')) return /@|=/.test(statement) ? secretsIn([statement]) : [];
    if (PLACE_IN_A_LIST.test(statement)) return [];
    const value = statement.replace(/^[\w-]+\\?["']?(?:=|: ?| is | )\\?["']?/, '').replace(/[.;)]+$/, '');
    // "token: string" and "password is required" are no secrets.
    return /\d|^\S{20}/.test(value) ? secretsIn([], { password: value }) : [];
  });
  return [...stated, ...(text.match(WELL_KNOWN) ?? [])];
}

/** Masks the members that are named as secrets, and collects every secret that can safely be masked anywhere. */
function maskMembers(value: Json | undefined, name: string, found: Set<string>): Json | undefined {
  if (typeof value === 'string') return maskText(value, name, found);
  if (typeof value !== 'object' || value === null) return value;
  let copy: Record<string, Json | undefined> | undefined;
  for (const [key, part] of Object.entries(value)) {
    const masked = maskMembers(part, isObject(value) ? key : name, found);
    if (masked !== part)
      (copy ??= (isObject(value) ? { ...value } : [...value]) as never)[key] = masked as never;
  }
  return copy ?? value;
}

function maskText(text: string, name: string, found: Set<string>): string {
  if (text === '' || text === MASK) return text;
  if ((name === 'data' || name === 'blob') && BINARY.test(text)) return text;
  if (isSecretMember(name)) {
    for (const secret of secretsIn([], { password: text })) found.add(secret);
    return MASK;
  }
  const inner = /^\s*[[{]/.test(text) && MAY_HOLD_ONE.test(text) ? parsed(text) : undefined;
  if (inner === undefined || exceedsDepth(inner)) {
    for (const secret of secretsInProse(text)) found.add(secret);
    return text;
  }
  const masked = maskMembers(inner, '', found);
  return masked === inner ? text : JSON.stringify(masked);
}

/** The value itself if it holds no secret. `keep` is told of each one, so that its echoes can be masked. */
export function maskSecrets<Value>(value: Value, keep?: (secret: string) => void): Value {
  const found = new Set<string>();
  const masked = maskMembers(value as Json, '', found) as Value;
  const redactor = new Redactor();
  for (const secret of found) {
    redactor.add(secret);
    keep?.(secret);
  }
  return redactor.redact(masked);
}
