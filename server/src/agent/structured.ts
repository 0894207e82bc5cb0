import { jsonrepair } from 'jsonrepair';
import * as z from 'zod';
import { EXIT, type ExitCode } from '../formats/errors.ts';
import { clip } from '../formats/words.ts';
import type { Model, Opening, PlannedConversation } from './model.ts';

const ATTEMPTS = 3;
/** Of the values in one answer. Prose full of brackets must not take long. */
const MOST_VALUES = 50;

export interface Question<T> {
  system: string;
  /** Small models follow an example of the answer far better than its schema, so end on one. */
  request: string;
  shape: z.ZodType<T>;
  /** The request shows the whole shape, so the schema is left out: a small model would copy it. */
  showsShape?: boolean;
  /** The value that an answer in plain paragraphs comes to, where it can have one. */
  fromProse?(paragraphs: string[]): unknown;
}

export type Structured<T> =
  | { value: T; failure?: undefined }
  | {
      value?: undefined;
      failure: 'spending-cap' | 'provider' | 'malformed';
      error: string;
      exitCode: ExitCode;
    };

/** For `Models.estimate`. */
export function plannedQuestion(model: Model, question: Question<unknown>): PlannedConversation {
  return { model, opening: openingOf(question), turns: 1 };
}

/** Asks for JSON of a shape, under the model's cap. An answer that does not fit is asked for again, with its fault. */
export async function askForJson<T>(model: Model, question: Question<T>): Promise<Structured<T>> {
  let fault: string | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const answer = await model.start(openingOf(question, fault), () => {}).next([]);
    if (answer.kind === 'cap')
      return { failure: 'spending-cap', error: answer.message, exitCode: EXIT.failed };
    if (answer.kind === 'gave-up')
      return { failure: 'provider', error: answer.fault.message, exitCode: EXIT.unreachable };
    // Repair would close a sentence that stops halfway, and it would pass for a whole one.
    const isCut = answer.turn.stop === 'length';
    const read = readJson(answer.turn.text, question.shape, !isCut);
    if ('value' in read) return read;
    const prose = question.shape.safeParse(question.fromProse?.(paragraphsOf(answer.turn.text, isCut)));
    if (question.fromProse && prose.success) return { value: prose.data };
    fault = isCut ? 'It was cut off for its length, so be briefer.' : read.fault;
  }
  const error = `${model.id} gave no usable answer in ${ATTEMPTS} attempts. The last: ${fault}`;
  return { failure: 'malformed', error, exitCode: EXIT.failed };
}

function openingOf({ system, request, shape, showsShape }: Question<unknown>, fault?: string): Opening {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(shape, { io: 'input', unrepresentable: 'any' });
  const fit = showsShape ? '' : ` It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
  return {
    system: `${system}\n\nAnswer with one JSON value and nothing else.${fit}`,
    request: fault ? `${request}\n\nYour last answer could not be used. ${fault}` : request,
    tools: [],
  };
}

/** The last value in a model's answer that fits: it may think aloud, or repeat the example, before it answers. */
export function readJson<T>(
  answer: string,
  shape: z.ZodType<T>,
  mayBeUnclosed: boolean = true,
): { value: T } | { fault: string } {
  const text = withoutThoughts(answer);
  const pieces = bracketed(text, mayBeUnclosed);
  const values = pieces.map(repaired).filter((value) => value !== undefined);
  // A list may come as one object after another.
  const wholes = [...values.toReversed(), ...(values.length > 1 ? [values] : [])];
  for (const value of [...wholes, ...wholes.flatMap((each) => rewrapped(each, shape))]) {
    const parsed = shape.safeParse(value);
    if (parsed.success) return { value: parsed.data };
  }
  const [longest] = values.toSorted((a, b) => JSON.stringify(b).length - JSON.stringify(a).length);
  if (longest === undefined) return { fault: 'It held no JSON.' };
  return { fault: clip(z.prettifyError(shape.safeParse(longest).error!).replace(/\s+/g, ' '), 400) };
}

/** Those that are whole, and neither code nor JSON. */
function paragraphsOf(answer: string, isCut: boolean): string[] {
  const paragraphs = withoutThoughts(answer)
    .trim()
    .split(/\n\s*\n/);
  return paragraphs.slice(0, isCut ? -1 : undefined).filter((text) => !/```|^\s*[[{"]|"\s*:/.test(text));
}

function withoutThoughts(answer: string): string {
  return answer.replace(/^\s*<think>[^]*?(?:<\/think>|$)/, '');
}

/** The outermost bracketed stretches of a text. */
function bracketed(text: string, mayBeUnclosed: boolean): string[] {
  const pieces: string[] = [];
  let [start, depth, isQuoted] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text[at]!;
    if (isQuoted) {
      if (character === '\\') at++;
      else isQuoted = character !== '"';
    } else if ('{['.includes(character)) start = depth++ === 0 ? at : start;
    else if (depth > 0 && character === '"') isQuoted = true;
    else if (depth > 0 && '}]'.includes(character) && --depth === 0) pieces.push(text.slice(start, at + 1));
  }
  if (depth > 0 && mayBeUnclosed) pieces.push(text.slice(start).replace(/\n```[^]*$/, ''));
  return pieces.slice(-MOST_VALUES);
}

function repaired(text: string): unknown {
  try {
    // Repair would make a list of a bracketed word in prose.
    return /^\[\s*[^\s"'“{[\]\d-]/.test(text) ? JSON.parse(text) : JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}

/** The value with one wrapper more or less. */
function rewrapped(value: unknown, shape: z.ZodType): unknown[] {
  const keys = shape instanceof z.ZodObject ? Object.keys(shape.shape) : [];
  const members = Object.values(value as object);
  const inner = members.length === 1 ? members : [];
  // A stray "[]" or "[1]" in prose must not pass for an answer.
  const isList = Array.isArray(value) && value.some((item) => typeof item !== 'number');
  return [...inner, ...(keys.length === 1 && isList ? [{ [keys[0]!]: value }] : [])];
}
