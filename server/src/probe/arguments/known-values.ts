import { isObject, type Json } from '../../formats/json.ts';
import { verbAt } from '../../lint/text/verbs.ts';
import { singular, wordsOf } from '../../lint/text/words.ts';

type Scalar = string | number;

const IDENTIFYING = ['id', 'key', 'slug', 'number', 'uuid', 'name'];
const WRAPPER = /^(?:item|result|data|value|record|row|entry|node|content|)$/;
const ID_IN_TEXT = /\b(?:[A-Za-z]{1,12}[-_]\d[\w-]{0,40}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\b/g;
const LABELLED_IN_TEXT = /\b([A-Za-z_]{2,30})[:=] ?([\w.@-]{1,80})(?=$|[\s,;)])/gm;
const PATH_LINE = /^(?:\/|[A-Z]:\\)[^\n]{1,200}$/gm;
const BARE_NAME = /^[\p{L}\d_.-]{0,80}$/u;
const KEPT_PER_NAME = 3;
const READ_CHARACTERS = 10_000;
const READ_ITEMS = 5;

const keyOf = (name: string): string => wordsOf(name).map(singular).join(' ');

/** What a tool is about: "issue" for list_issues and get_issue_by_id. */
function subjectOf(tool: string): string {
  const words = wordsOf(tool).map(singular);
  const end = words.findIndex((word) => /^(?:by|for|in|of|from)$/.test(word));
  const nouns = words.slice(0, end < 1 ? undefined : end).filter((_, index) => !verbAt(words, index));
  return nouns.findLast((noun) => !/^(?:detail|info)$/.test(noun)) ?? '';
}

/** Ids and names from earlier results, by what they were called there. */
export class KnownValues {
  private readonly byKey = new Map<string, Scalar[]>();

  learn(tool: string, value: Json): void {
    const subject = subjectOf(tool);
    if (typeof value !== 'string') return this.learnFrom(value, subject);
    const text = value.slice(0, READ_CHARACTERS);
    for (const [, label = '', word = ''] of text.matchAll(LABELLED_IN_TEXT)) this.note(subject, label, word);
    for (const [id] of text.matchAll(ID_IN_TEXT)) this.note(subject, 'id', id);
    const names = text.split(/\r?\n|, ?/, READ_ITEMS).map((line) => line.replace(/^[-*] /, '').trim());
    if (/(?:^|[^a-z])list/i.test(tool) && names.every((name) => BARE_NAME.test(name)))
      for (const name of names) this.note(subject, 'name', name);
    for (const [path] of text.matchAll(PATH_LINE)) this.note(subject, 'path', path);
  }

  /** Values that this parameter may mean, the likeliest first. */
  valuesFor(parameter: string, tool = ''): Scalar[] {
    const key = keyOf(parameter);
    const qualified = IDENTIFYING.map((suffix) => `${key} ${suffix}`);
    const keys = [`${subjectOf(tool)} ${key}`, key, ...qualified];
    return keys.flatMap((each) => this.byKey.get(each) ?? []);
  }

  /** Every id, whatever it is of: a pattern can tell which one fits. */
  ids(): Scalar[] {
    return [...this.byKey].flatMap(([key, values]) => (/\bid$/.test(key) ? values : []));
  }

  private learnFrom(value: Json | undefined, owner: string): void {
    if (Array.isArray(value)) {
      for (const item of value.slice(0, READ_ITEMS)) {
        if (typeof item === 'string') this.note(owner, 'name', item);
        else this.learnFrom(item, owner);
      }
    } else if (isObject(value)) {
      for (const [name, part] of Object.entries(value)) {
        if (typeof part === 'string' || typeof part === 'number') this.note(owner, name, part);
        else this.learnFrom(part, WRAPPER.test(keyOf(name)) ? owner : keyOf(name));
      }
    }
  }

  private note(owner: string, name: string, value: Scalar): void {
    if (value === '' || String(value).length > 200) return;
    for (const key of [keyOf(name), `${owner} ${keyOf(name)}`]) {
      const values = this.byKey.get(key) ?? [];
      if (values.length < KEPT_PER_NAME && !values.includes(value)) this.byKey.set(key, [...values, value]);
    }
  }
}
