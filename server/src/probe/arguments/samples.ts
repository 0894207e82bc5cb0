import RandExp from 'randexp';
import type { Json, JsonObject } from '../../formats/json.ts';
import { singular, wordsOf } from '../../lint/text/words.ts';
import { numberAt } from './shape.ts';

// Every host and address here is reserved: none leads anywhere.
const BY_FORMAT = new Map(
  Object.entries({
    'date-time': '2025-01-15T12:00:00Z',
    date: '2025-01-15',
    time: '12:00:00Z',
    duration: 'PT1H',
    email: 'user@example.invalid',
    hostname: 'example.invalid',
    ipv4: '192.0.2.1',
    ipv6: '2001:db8::1',
    uri: 'https://example.invalid/',
    url: 'https://example.invalid/',
    'uri-reference': 'https://example.invalid/',
    uuid: '00000000-0000-4000-8000-000000000000',
  }),
);

const BY_NAME: [RegExp, string | undefined][] = [
  [/\b(?:url|uri|link|href|endpoint|website|webhook)$/, BY_FORMAT.get('uri')],
  [/\b(?:host|hostname|host name|domain|domain name)$/, BY_FORMAT.get('hostname')],
  [/\bip(?: address)?$/, BY_FORMAT.get('ipv4')],
  [/\be ?mail(?: address)?$/, BY_FORMAT.get('email')],
  [/\b(?:timezone|time zone|tz)$/, 'UTC'],
  [/\b(?:timestamp|datetime|since|until|at)$/, BY_FORMAT.get('date-time')],
  [/\bdate\b/, BY_FORMAT.get('date')],
  [/\btime$/, '12:00'],
  [/\b(?:path|dir|directory|folder)$/, '.'],
  [/\b(?:language|lang|locale)$/, 'en'],
  [/\bcurrency$/, 'USD'],
  [/\bcountry(?: code)?$/, 'US'],
  [/\b(?:city|location)$/, 'London'],
  [/\b(?:revision|ref|commit)$/, 'HEAD'],
  [/\buuid$/, BY_FORMAT.get('uuid')],
  [/\bid$/, '1'],
];

const ADDRESS_NAME = /\b(?:url|uri|link|href|endpoint|website|webhook|host|hostname|domain|ip|e ?mail)\b/;
const DOTTED_HOST = /[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}|\blocalhost\b|\b[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}/gi;
const HOST_IN_URL = /(?<=\w:\/\/)[^\s/?#]+/g;
const HOST_LIKE = /^(?:localhost|[\w.-]+\.(?:com|org|net|io|dev|edu|gov|ai|co)|\d+(?:\.\d+){3})(?=$|[:/])/gi;
const RESERVED = /\.(?:invalid|example|test)$|^192\.0\.2\.\d+$|^2001:db8:/i;

const phraseOf = (name: string): string => wordsOf(name).map(singular).join(' ');

export const namesAddress = (name: string): boolean => ADDRESS_NAME.test(phraseOf(name));

/** Whether the value could send the server to a real host, as a documented example URL would. */
export function aimsAtHost(value: Json | undefined, name: string, shape: JsonObject = {}): boolean {
  if (Array.isArray(value)) return value.some((item) => aimsAtHost(item, name, shape));
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value).some(([key, part]) => aimsAtHost(part, key));
  }
  if (typeof value !== 'string') return false;
  // Here even a bare word may be a machine on the local network.
  if (/\bhost ?(?:name)?$/.test(phraseOf(name))) return !RESERVED.test(value);
  const isAddress = namesAddress(name) || /hostname|ipv|email/.test(String(shape.format));
  const hosts = value.match(HOST_IN_URL) ?? value.match(isAddress ? DOTTED_HOST : HOST_LIKE) ?? [];
  return hosts.some((host) => !RESERVED.test(host));
}

const EXAMPLE_IN_PROSE =
  /\b(?:e\.g\.?|for example|for instance|examples?|such as|like|one of)[:,]?\s+(?:["'`]([^"'`\n]{1,100})["'`]|([^\s,;()"'`]{1,100}))/gi;

/** The values that follow "e.g." and its like. */
export function examplesInProse(description: Json | undefined): string[] {
  if (typeof description !== 'string') return [];
  return [...description.matchAll(EXAMPLE_IN_PROSE)].flatMap(([, quoted, bare = '']) => {
    const word = bare.replace(/\.$/, '');
    return quoted ?? (/^(?:a|an|the|this|those|these|)$/.test(word) ? [] : word);
  });
}

/** Made up from the format, the name and the pattern, the likeliest first. */
export function* stringSamples(name: string, shape: JsonObject): Generator<string> {
  const phrase = phraseOf(name);
  const suggested = [BY_FORMAT.get(String(shape.format)), BY_NAME.find(([test]) => test.test(phrase))?.[1]];
  yield* suggested.filter((sample) => sample !== undefined);
  const least = Math.min(numberAt(shape, 'minLength') ?? 0, MAX_SAMPLE_LENGTH);
  yield 'test'.padEnd(least, 'x').slice(0, numberAt(shape, 'maxLength'));
  if (typeof shape.pattern === 'string') yield* patternSamples(shape.pattern, least);
}

const MAX_SAMPLE_LENGTH = 10_000;

function* patternSamples(pattern: string, leastLength: number): Generator<string> {
  const counts = [...pattern.matchAll(/\{(\d+)/g)].map(([, digits]) => Number(digits) || 1);
  for (const step of [1, 0, leastLength]) {
    const repeats = (pattern.match(/[*+]|,\}/g) ?? []).map(() => step + 1);
    const longest = [...counts, ...repeats.slice(0, 2)].reduce((product, each) => product * each, 1);
    if (longest > MAX_SAMPLE_LENGTH ** 1.5) continue;
    try {
      const generator = new RandExp(pattern);
      let choices = 0;
      generator.max = step;
      generator.randInt = (from, to) => {
        if (++choices > MAX_SAMPLE_LENGTH) throw new RangeError('The sample grows too long.');
        return Math.min(from + step, to);
      };
      yield generator.gen();
    } catch {
      // A pattern that cannot be read, or has no short match, gives no sample.
    }
  }
}

export function numberSample(name: string, shape: JsonObject, isInteger: boolean): number {
  const step = numberAt(shape, 'multipleOf') ?? (isInteger ? 1 : undefined);
  const [above, below] = [numberAt(shape, 'exclusiveMinimum'), numberAt(shape, 'exclusiveMaximum')];
  const highest = numberAt(shape, 'maximum') ?? below ?? Infinity;
  const lowest = numberAt(shape, 'minimum') ?? above ?? -Infinity;
  const margin = isInteger ? 1 : Math.min(step ?? 1, (highest - lowest) / 2);
  const wanted = /\byear$/.test(phraseOf(name)) ? 2025 : 1;
  const value = Math.min(
    Math.max(wanted, above === undefined ? lowest : above + margin),
    below === undefined ? highest : below - margin,
  );
  if (step === undefined) return value;
  const up = Math.ceil(value / step) * step;
  return (up > highest || up === below ? up - step : up) + 0;
}
