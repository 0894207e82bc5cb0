import { isObject, member, type Json } from '../../formats/json.ts';

export interface ShapeFault {
  /** Such as `content[].text`: without indexes, so that repeats are one fault. */
  at: string;
  problem: string;
  /** Allowed, but only by a later revision than the one that was agreed. */
  tooNew?: boolean;
}

type Shape = (value: Json | undefined, at: string, revision: string) => ShapeFault[];

const must =
  (wanted: string, test: (value: Json) => boolean): Shape =>
  (value, at) =>
    value !== undefined && test(value)
      ? []
      : [{ at, problem: value === undefined ? 'is missing' : `must be ${wanted}` }];

const string = must('a string', (value) => typeof value === 'string');
const boolean = must('true or false', (value) => typeof value === 'boolean');
const anyObject = must('an object', isObject);
const anyArray = must('an array', Array.isArray);
const base64 = must('plain base64 text', (value) => typeof value === 'string' && !/[^\w+/=\s-]/.test(value));
const oneOf = (...values: string[]): Shape =>
  must(values.map((value) => `"${value}"`).join(' or '), (value) => values.includes(value as string));

const optional =
  (shape: Shape): Shape =>
  (value, at, revision) =>
    value === undefined ? [] : shape(value, at, revision);

const object =
  (members: Record<string, Shape>): Shape =>
  (value, at, revision) =>
    isObject(value)
      ? Object.entries(members).flatMap(([key, shape]) =>
          shape(member(value, key), at ? `${at}.${key}` : key, revision),
        )
      : anyObject(value, at, revision);

const list =
  (shape: Shape): Shape =>
  (value, at, revision) =>
    Array.isArray(value)
      ? value.flatMap((item) => shape(item, `${at}[]`, revision))
      : anyArray(value, at, revision);

const resourceContents: Shape = (value, at, revision) =>
  object({ uri: string, ...(member(value, 'blob') === undefined ? { text: string } : { blob: base64 }) })(
    value,
    at,
    revision,
  );

const media = object({ data: base64, mimeType: string });
const BLOCKS = new Map<Json | undefined, { since: string; shape: Shape }>([
  ['text', { since: '2024-11-05', shape: object({ text: string }) }],
  ['image', { since: '2024-11-05', shape: media }],
  ['resource', { since: '2024-11-05', shape: object({ resource: resourceContents }) }],
  ['audio', { since: '2025-03-26', shape: media }],
  ['resource_link', { since: '2025-06-18', shape: object({ uri: string, name: string }) }],
]);

const contentBlock: Shape = (value, at, revision) => {
  const type = member(value, 'type');
  const block = BLOCKS.get(type);
  if (!block) return object({ type: oneOf(...(BLOCKS.keys() as Iterable<string>)) })(value, at, revision);
  if (revision >= block.since) return block.shape(value, at, revision);
  return [
    { at: `${at}.type`, problem: `is "${type}", which came only with revision ${block.since}`, tooNew: true },
  ];
};

const flag = optional(boolean);
const capabilities = object({
  tools: optional(object({ listChanged: flag })),
  resources: optional(object({ listChanged: flag, subscribe: flag })),
  prompts: optional(object({ listChanged: flag })),
  logging: optional(anyObject),
  completions: optional(anyObject),
});
const instructions = optional(string);
const description = optional(string);

/** A list without its array is for `broken-listing` to name, and a tool's entry for the linter. */
const page =
  (key?: string, entry?: Shape): Shape =>
  (value, at, revision) =>
    object({
      nextCursor: optional(string),
      ...(key && entry && Array.isArray(member(value, key)) && { [key]: list(entry) }),
    })(value, at, revision);

const RESULTS = new Map<string, Shape>(
  Object.entries({
    initialize: object({
      protocolVersion: string,
      capabilities,
      serverInfo: object({ name: string, version: string }),
      instructions,
    }),
    'server/discover': object({ supportedVersions: list(string), capabilities, instructions }),
    'tools/list': page(),
    'resources/list': page('resources', object({ uri: string, name: string, description })),
    'resources/templates/list': page(
      'resourceTemplates',
      object({ uriTemplate: string, name: string, description }),
    ),
    'prompts/list': page(
      'prompts',
      object({
        name: string,
        description,
        arguments: optional(list(object({ name: string, required: flag }))),
      }),
    ),
    'tools/call': object({ content: list(contentBlock), isError: flag }),
    'resources/read': object({ contents: list(resourceContents) }),
    'prompts/get': object({
      messages: list(object({ role: oneOf('user', 'assistant'), content: contentBlock })),
    }),
    'completion/complete': object({ completion: object({ values: list(string) }) }),
  }),
);

const resultType = object({ resultType: oneOf('complete', 'input_required') });
const cacheHints = object({
  ttlMs: must('a whole number, 0 or more', (value) => Number.isInteger(value) && Number(value) >= 0),
  cacheScope: oneOf('public', 'private'),
});
const legacyStructured = object({ structuredContent: optional(anyObject) });

/** How a result departs from what its method must return under this revision. */
export function shapeFaults(method: string, result: Json, revision: string, modern: boolean): ShapeFault[] {
  const type = member(result, 'resultType');
  if (modern ? type === 'input_required' || type === 'task' : member(result, 'task') !== undefined) return [];
  const shapes = [
    RESULTS.get(method),
    modern && resultType,
    modern && /^server\/discover$|\/list$|^resources\/read$/.test(method) && cacheHints,
    !modern && method === 'tools/call' && legacyStructured,
  ];
  return shapes.flatMap((shape) => (shape ? shape(result, '', revision) : []));
}
