// Patches for keywords whose values are invalid, or valid only in an older dialect.
import { isObject, member, type Json, type JsonObject } from '../../formats/json.ts';
import { nearestName } from '../../formats/suggest.ts';
import type { Fix } from '../rule.ts';
import type { SchemaNode } from '../schema-walk.ts';
import type { Dialect } from './dialect.ts';
import { at, remove, removeKeywords, replaceWith, review, safe, set } from './fixes.ts';
import { anyMemberOf, guessType, likelyItemTypes } from './guess-type.ts';
import { KEYWORDS } from './keywords.ts';
import { hasLostProperties } from './position.ts';
import { converted, typeCalled, TYPES } from './types.ts';
import { shown } from './wording.ts';

export function keywordFixes(keyword: string, value: Json, node: SchemaNode, dialect: Dialect): Fix[] {
  const path = at(node, keyword);
  const isEmpty = value === null || (Array.isArray(value) && value.length === 0);
  const expectation = KEYWORDS.get(keyword);
  const isValid = (meant: Json | undefined): boolean => expectation?.accepts(meant, dialect) === true;
  const distinct = Array.isArray(value) ? [...new Set(value)] : undefined;

  if (distinct && isValid(distinct)) return [safe('Remove the repeats', set(path, distinct))];
  if (keyword === 'type') return typeFixes(node, value);
  if (keyword === 'items') return Array.isArray(value) && !isEmpty ? [tupleFix(node, value)] : [];
  if (isEmpty && keyword === 'properties') {
    return [(hasLostProperties(node.schema) ? review : safe)('Change it to {}', set(path, {}))];
  }
  // The schema would be left with no type.
  if (value === null && /Of$|^\$\w*ref$/i.test(keyword) && node.schema.type === undefined) return [];
  if (isEmpty && expectation?.type === 'object') return [safe('Leave it out', remove(path))];
  if (value === null || (isEmpty && keyword === 'required')) return [safe('Leave it out', remove(path))];
  if (keyword === 'required' && typeof value === 'boolean') return requiredFlagFixes(node, value);
  if (keyword.startsWith('exclusive') && typeof value === 'boolean') return [exclusiveFlagFix(node, keyword)];
  if (keyword === 'properties' && Array.isArray(value)) return propertyListFixes(node, value);
  const meant = converted(value, expectation?.type ?? '');
  const isGuess = keyword === 'enum' && (typeof value !== 'string' || /[,|]/.test(value));
  return isValid(meant) && !isGuess ? replaceWith(path, meant) : [];
}

function typeMeant(name: Json): string | undefined {
  return typeCalled(name) ?? (typeof name === 'string' ? nearestName(name, TYPES) : undefined);
}

function typeFixes(node: SchemaNode, value: Json): Fix[] {
  if (value === null) return [];
  const written = typeof value === 'string' ? value.split(/ ?[|,] ?/) : [value].flat();
  const types = [...new Set(written.map(typeMeant))];
  if (types.length === 0 || !types.every((type) => type !== undefined)) return [];
  const type = types.length > 1 ? types : (types[0] ?? null);
  return [declareType(node, type)];
}

/** Sets the type, and for an array its items too, without which VS Code refuses it. */
function declareType(node: SchemaNode, type: Json): Fix {
  const keywords: JsonObject = { type };
  if ([type].flat().includes('array') && node.schema.items === undefined) {
    keywords.items = { type: likelyItemTypes(node.schema)[0] };
  }
  // A parameter that had no schema has no description either, and only the author can write it.
  const needsWords = !isObject(node.value) && node.propertyName !== undefined;
  if (needsWords) keywords.description = '';
  const changes = isObject(node.value)
    ? Object.entries(keywords).map(([keyword, held = null]) => set(at(node, keyword), held))
    : [set(node.path, keywords)];
  const items = keywords.items ? `, with items of the type ${shown(member(keywords.items, 'type'))}` : '';
  const fix = review(`Set the type to ${shown(type)}${items}`, ...changes);
  return needsWords ? { ...fix, cursor: at(node, 'description') } : fix;
}

/** The type that the schema points to, or else the common ones to choose from. */
export function typeChoices(node: SchemaNode): Fix[] {
  const guess = guessType(node);
  return (guess ? [guess] : ['string', 'number', 'boolean']).map((type) => declareType(node, type));
}

function requiredFlagFixes(node: SchemaNode, isRequired: boolean): Fix[] {
  const { parent, propertyName } = node;
  const removal = remove(at(node, 'required'));
  const listed = parent?.schema.required ?? [];
  if (!isRequired) return [safe('Leave it out', removal)];
  if (!parent || propertyName === undefined) return [review('Leave it out', removal)];
  if (!Array.isArray(listed)) return [];
  if (listed.includes(propertyName)) return [safe('Leave it out', removal)];
  const listing =
    listed.length > 0
      ? set(at(parent, 'required', '-'), propertyName)
      : set(at(parent, 'required'), [propertyName]);
  return [review(`List ${shown(propertyName)} in the object's "required"`, removal, listing)];
}

/** Draft-04 marks a bound as exclusive with a flag; later dialects give the bound itself. */
export function exclusiveFlagFix(node: SchemaNode, keyword: string): Fix {
  const boundKeyword = keyword === 'exclusiveMinimum' ? 'minimum' : 'maximum';
  const bound = node.schema[boundKeyword];
  const path = at(node, keyword);
  return node.schema[keyword] && typeof bound === 'number'
    ? review(`Change it to ${bound}`, set(path, bound), remove(at(node, boundKeyword)))
    : safe('Leave it out', remove(path));
}

/** No form of tuple is valid in every dialect, so this gives up the order of the members. */
export function tupleFix(node: SchemaNode, members: Json[]): Fix {
  const { additionalItems, maxItems } = node.schema;
  const changes = [
    set(at(node, 'items'), anyMemberOf(isObject(additionalItems) ? [...members, additionalItems] : members)),
    ...removeKeywords(node, ['additionalItems']),
  ];
  if (additionalItems === false && maxItems === undefined)
    changes.push(set(at(node, 'maxItems'), members.length));
  return review('Use one schema for all items', ...changes);
}

/** `[{"name": "id", "type": "string"}]`, as prompts and OpenAPI list their arguments. */
function propertyListFixes(node: SchemaNode, list: Json[]): Fix[] {
  if (!list.every((each): each is JsonObject => typeof member(each, 'name') === 'string')) return [];
  const properties = Object.fromEntries(
    list.map(({ name, required, ...schema }) => [
      name,
      Array.isArray(required) ? { ...schema, required } : schema,
    ]),
  );
  const names = list.filter(({ required }) => required === true).map(({ name }) => name ?? '');
  const changes = [set(at(node, 'properties'), properties)];
  if (names.length > 0 && node.schema.required === undefined) changes.push(set(at(node, 'required'), names));
  return [review('Key them by name', ...changes)];
}

/** Undefined unless this "property" is plainly a keyword of the object around it. */
export function misplacedKeywordFixes(node: SchemaNode): Fix[] | undefined {
  const { parent, value, propertyName: name } = node;
  const isKeyword =
    (name === 'required' && Array.isArray(value)) ||
    (name === 'additionalProperties' && typeof value === 'boolean') ||
    (name === 'type' && value === 'object');
  if (!parent || !isKeyword || value === undefined) return undefined;
  const existing = parent.schema[name];
  if (existing === value) return [review('Remove it', remove(node.path))];
  return existing === undefined
    ? [review('Move it beside "properties"', remove(node.path), set(at(parent, name), value))]
    : [];
}

export function notSchemaFixes(node: SchemaNode, value: Json): Fix[] {
  const flag = typeof value === 'string' ? converted(value, 'boolean') : undefined;
  if (node.keyword?.startsWith('additional')) {
    return value === null ? [safe('Leave it out', remove(node.path))] : replaceWith(node.path, flag);
  }
  const type = typeof value === 'string' ? typeCalled(value) : undefined;
  return type === undefined ? [] : [declareType(node, type)];
}
