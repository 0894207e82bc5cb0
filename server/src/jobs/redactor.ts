export const MASK = '[secret]';
/** A secret that was cut short is still recognised from this many of its first characters. */
const TELLING_LENGTH = 8;

/** Takes known secrets out of any value, in the spellings that JSON and URLs give them too. */
export class Redactor {
  /** Longest first, so that a secret which holds another is masked whole. */
  private spellings: string[] = [];

  add(secret: string): void {
    if (secret === '' || this.spellings.includes(secret)) return;
    const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
    // Twice, as tools often return JSON inside a JSON string.
    const forms = [
      secret,
      inJson(secret),
      inJson(inJson(secret)),
      secret.replaceAll('/', '\\/'),
      encodeURIComponent(secret.toWellFormed()),
    ];
    this.spellings = [...new Set([...this.spellings, ...forms, ...longLinesOf(secret)])].sort(
      (a, b) => b.length - a.length,
    );
  }

  /** Parts that hold no secret are shared with the original, not copied. */
  redact<T>(value: T): T {
    if (this.spellings.length === 0) return value;
    if (typeof value === 'string') return this.spellings.reduce(mask, value) as T;
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value);
    const clean = entries.map(([key, item]) => [
      Array.isArray(value) ? key : this.redact(key),
      this.redact(item),
    ]);
    if (clean.every(([key, item], index) => key === entries[index]?.[0] && item === entries[index]?.[1]))
      return value;
    return (Array.isArray(value) ? clean.map(([, item]) => item) : Object.fromEntries(clean)) as T;
  }
}

/** A private key is logged line by line. */
function longLinesOf(secret: string): string[] {
  return secret
    .split(/\r?\n/)
    .filter((line) => line.length >= TELLING_LENGTH * 2 && !line.startsWith('-----'));
}

function mask(text: string, secret: string): string {
  const start = secret.slice(0, TELLING_LENGTH);
  if (!text.includes(start)) return text;
  const masked = text.replaceAll(secret, MASK);
  for (let at = masked.indexOf(start); at >= 0; at = masked.indexOf(start, at + 1)) {
    const cut = masked.slice(at, at + secret.length).indexOf('…');
    if (cut > 0 && secret.startsWith(masked.slice(at, at + cut)))
      return masked.slice(0, at) + MASK + mask(masked.slice(at + cut), secret);
  }
  return masked;
}
