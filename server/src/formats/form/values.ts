import {
  createScanner,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { isObject, member, type Json, type JsonObject } from '../json.ts';
import { MAX_DEPTH, tooDeep } from '../limits.ts';
import { schemaInside, shapesOf, type Shape } from './shapes.ts';

// A form edits the JSON itself, so that its two views cannot disagree. `undefined` is a field that is not set.
export type Draft = Json | undefined;
export type Reading = { value: Draft; error?: undefined } | { value?: undefined; error: string };

/** A schema may require itself. */
const SEEDED_DEPTH = 4;

export const isSame = (a: Draft, b: Draft): boolean => JSON.stringify(a) === JSON.stringify(b);

export function canShow(shape: Shape, value: Json): boolean {
  switch (shape.kind) {
    case 'choice':
      return shape.options.some((option) => isSame(option.value, value));
    case 'string':
      return typeof value === 'string';
    case 'number':
    case 'integer':
      return typeof value === 'number';
    case 'array':
      return Array.isArray(value);
    case 'object':
      return isObject(value);
    case 'null':
      return value === null;
    case 'json':
      return true;
  }
}

/** The branch of a union that a value belongs to, if any can show it. */
export function shapeFor(root: Draft, shapes: Shape[], value: Json): Shape | undefined {
  const likeness = (shape: Shape): number => {
    if (shape.kind !== 'object') return shape.kind === 'json' ? -Infinity : 0;
    const scores = Object.entries(value as JsonObject).map(([name, part]): number => {
      const property = member(shape.properties, name);
      if (property === undefined || part === undefined) return 0;
      return shapesOf(root, property).some((inner) => canShow(inner, part)) ? 2 : -100;
    });
    return scores.reduce(
      (a, b) => a + b,
      -shape.required.filter((name) => member(value, name) === undefined).length,
    );
  };
  const able = shapes.filter((shape) => canShow(shape, value));
  if (able.length < 2) return able[0];
  const scores = able.map(likeness);
  return able[scores.indexOf(Math.max(...scores))];
}

/** What a field holds once it is added: only what is required and has one obvious value. */
export function startOf(root: Draft, shape: Shape, depth: number = 0): Draft {
  const { default: fallback = null } = shape.schema;
  if (fallback !== null && depth > 0) return fallback;
  if (shape.kind === 'choice') return shape.options.length === 1 ? shape.options[0]!.value : undefined;
  if (shape.kind === 'array') return [];
  if (shape.kind !== 'object' || depth > SEEDED_DEPTH) return undefined;
  return shape.required.reduce<JsonObject>(
    (object, name) =>
      withMember(
        object,
        name,
        startOf(root, firstShape(shapesOf(root, schemaInside(shape, name))), depth + 1),
      ),
    {},
  );
}

export function firstShape(shapes: Shape[]): Shape {
  return shapes.find(({ kind }) => kind !== 'null') ?? shapes[0]!;
}

export function withMember(object: JsonObject, name: string, value: Draft): JsonObject {
  return { ...object, [name]: value };
}

/** What is sent. A member or an item that is not set is left out, never null. */
export function settled<Value extends Draft>(draft: Value): Value {
  if (Array.isArray(draft)) return draft.filter((item) => item !== undefined).map(settled) as Value;
  if (!isObject(draft)) return draft;
  const set = Object.entries(draft).filter(([, value]) => value !== undefined);
  return Object.fromEntries(set.map(([name, value]) => [name, settled(value)])) as Value;
}

export function textOf(kind: Shape['kind'], value: Draft): string {
  if (value === undefined) return '';
  return kind === 'string' ? String(value) : JSON.stringify(settled(value), null, 2);
}

export function readText(kind: Shape['kind'], text: string): Reading {
  if (kind === 'string') return { value: text === '' ? undefined : text };
  if (text.trim() === '') return { value: undefined };
  if (kind !== 'number' && kind !== 'integer') return readJson(text);
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text.trim())) return { error: 'This is not a number.' };
  return isExact(text.trim()) ? { value: Number(text) } : { error: inexact(text.trim()) };
}

const inexact = (digits: string): string => `${digits} is too large to be sent exactly.`;

function isExact(digits: string): boolean {
  const value = Number(digits);
  return (
    Number.isFinite(value) &&
    (!/^[-+]?\d+$/.test(digits) || BigInt(digits) === BigInt(value) || String(value) === digits)
  );
}

/** The parser recurses. */
function isTooDeep(text: string): boolean {
  const scanner = createScanner(text, true);
  let depth = 0;
  while (depth <= MAX_DEPTH && scanner.getPosition() < text.length) {
    scanner.scan();
    const first = text.charAt(scanner.getTokenOffset());
    depth += first === '[' || first === '{' ? 1 : first === ']' || first === '}' ? -1 : 0;
  }
  return depth > MAX_DEPTH;
}

function readJson(text: string): Reading {
  if (isTooDeep(text)) return { error: tooDeep('This').message };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [fault] = errors;
  if (fault) {
    const cause = printParseErrorCode(fault.error).replace(
      /\B[A-Z]/g,
      (letter) => ` ${letter.toLowerCase()}`,
    );
    return { error: `${cause} on line ${text.slice(0, fault.offset).split('\n').length}.` };
  }
  if (!tree) return { value: undefined };
  const numbersIn = ({ type, offset, length, children = [] }: Node): string[] =>
    type === 'number' ? [text.slice(offset, offset + length)] : children.flatMap(numbersIn);
  const rounded = numbersIn(tree).find((digits) => !isExact(digits));
  return rounded ? { error: inexact(rounded) } : { value: settled(getNodeValue(tree) as Json) };
}
