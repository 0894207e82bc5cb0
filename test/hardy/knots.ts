// Schemas that would hang or trip a careless reader, by the name of their tool.
const SLOW = '^(a+)+$';
const SLOW_WITH_LOOKAHEAD = '^(?=a)(a+)+\\1$';
export const BAIT = `${'a'.repeat(60)}!`;

const taking = (value, rest = {}) => ({
  type: 'object',
  properties: { value },
  required: ['value'],
  ...rest,
});
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const slow = (pattern) => ({ type: 'string', pattern, default: BAIT, examples: [BAIT], minLength: 50 });
const doubling = (keyword) =>
  Object.fromEntries(
    Array.from({ length: 41 }, (_, at) => [
      `d${at}`,
      at === 40 ? { type: 'integer' } : { [keyword]: [ref(`d${at + 1}`), ref(`d${at + 1}`)] },
    ]),
  );
const text = { type: 'string' };

export const KNOTS = {
  get_self: taking({ $ref: '#' }),
  get_loop: taking(ref('a'), { $defs: { a: ref('b'), b: ref('a') } }),
  get_all_loop: taking(ref('a'), { $defs: { a: { allOf: [ref('a'), ref('a')] } } }),
  get_any_loop: taking(ref('a'), { $defs: { a: { anyOf: [ref('a'), text] } } }),
  get_all_doubling: taking(ref('d0'), { $defs: doubling('allOf') }),
  get_any_doubling: taking(ref('d0'), { $defs: doubling('anyOf') }),
  get_slow: taking(slow(SLOW)),
  get_slower: taking(slow(SLOW_WITH_LOOKAHEAD)),
  get_slow_key: taking(text, {
    patternProperties: { [SLOW]: text },
    propertyNames: { pattern: `${SLOW}|^v` },
  }),
  get_endless: taking({ type: 'string', pattern: '^((a{1000}){1000}){1000}$' }),
  get_long: taking({ type: 'array', minItems: 1e9, items: { type: 'string', minLength: 1e9 } }),
  get_slow_format: taking({ type: 'string', format: 'url', default: `http://${BAIT.repeat(3)}` }),
  constructor: {
    type: 'object',
    properties: { constructor: text, ['__proto__']: text, toString: { enum: [{ toString: 1 }] } },
    required: ['constructor', '__proto__', 'toString'],
  },
  ['__proto__']: taking({ type: { toString: 1 }, default: { toString: 1 }, description: { toString: 1 } }),
};

export const knotTools = (schemas = KNOTS) =>
  Object.entries(schemas).map(([name, schema]) => ({
    name,
    description: `Gets the thing of ${name}, by its value.`,
    annotations: { readOnlyHint: true },
    inputSchema: schema,
    outputSchema: schema,
  }));
