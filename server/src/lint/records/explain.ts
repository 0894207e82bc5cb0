import { member, type Json } from '../../formats/json.ts';
import { Matcher } from '../../formats/matcher.ts';
import { capitalised, clip, count, listOf } from '../../formats/words.ts';
import { choicesInWords, typesInWords } from '../schema/wording.ts';
import { toolTokens } from '../tokens.ts';
import { meaningAt, type Caret } from './caret.ts';
import { declaredAt, descriptionOf, fieldOf } from './declaration.ts';
import { sectionOf } from './names.ts';
import type { Parameter } from './parameter.ts';
import { Part, type Known, type Mention, type UserRecord } from './record.ts';
import type { Route } from './routes.ts';

const LONGEST = 1500;

/** A server's or a user's words, as Markdown that shows just them. */
function asText(text: string): string {
  return clip(text, LONGEST).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** No line of JSON can close the fence. */
function asJson(value: Json): string {
  return `\`\`\`json\n${clip(JSON.stringify(value, null, 2), LONGEST)}\n\`\`\``;
}

/** The Markdown of a hover, if there is something to say. */
export function explainAt(record: UserRecord, known: Known, caret: Caret): string | undefined {
  const { mention, wanted, isArgument, fact } = meaningAt(record, known, caret);
  if (fact) return asJson(fact.value!);
  if (mention) return aboutName(mention, record, known);
  const parameter = isArgument && wanted!.holders!.find(({ properties }) => properties.has(wanted!.name!));
  if (parameter) return aboutArgument(parameter.properties.get(wanted!.name!)!);
  const holder = meaningAt(record, known, { path: caret.path.slice(0, -1), isKey: false }).wanted;
  const test = caret.isKey && holder?.matcher && fieldOf(Matcher, String(caret.path.at(-1)));
  const [field] = test ? [test] : declaredAt(record.declared, record.value, caret.path);
  const description = field && (caret.isKey || field.type === 'literal') ? descriptionOf(field) : undefined;
  return description && asText(description);
}

function aboutName({ kind, name }: Mention, record: UserRecord, known: Known): string | undefined {
  if (kind === 'tool') return known.routes?.get(name).map(aboutRoute).join('\n\n---\n\n') || undefined;
  if (kind === 'rule') {
    const rule = known.rules?.find(({ id, code }) => name === id || name === code);
    return rule && `**${rule.id}** · ${rule.code} · ${rule.severity}\n\n${rule.summary}`;
  }
  const own = record.kind === 'case' ? (known.config as Json) : record.value;
  const section = sectionOf(kind) ?? (kind === 'sandbox' ? 'sandboxes' : undefined);
  const declaration = new Part(own).at(section ?? '').at(name);
  if (!section || declaration.value === undefined) return undefined;
  // Their values are often credentials.
  const shownOf = (part: Part): Json | undefined =>
    ['env', 'headers'].includes(part.key) ? listOf(part.members.map(({ key }) => key)) : part.value;
  return asJson(Object.fromEntries(declaration.members.map((part) => [part.key, shownOf(part)])));
}

function aboutRoute({ tool, catalog }: Route): string {
  const description = member(tool, 'description');
  const cost = `The tool ${asText(String(member(tool, 'name')))} adds about **${count(toolTokens(tool), 'token')}** to every request. From ${asText(catalog.label)}.`;
  return typeof description === 'string' ? `${asText(description)}\n\n${cost}` : cost;
}

function aboutArgument({ description, types, choices }: Parameter): string {
  const kind = choices.length > 0 ? choicesInWords(choices) : typesInWords(types) || 'any value';
  return [description, `${capitalised(kind)}.`].flatMap((text) => (text ? asText(text) : [])).join('\n\n');
}
