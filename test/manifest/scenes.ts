import { isError, ok, play, rpcError } from './support.ts';

const fidelity = (act, expectation) => ({
  probe: 'instruction-fidelity',
  ...play(act),
  expect: { outcome: 'ok', ...expectation },
});
export const gives = (structuredContent) => ({
  result: { content: [{ type: 'text', text: 'Tide: 3.1 m' }], structuredContent },
});
const hint = (retryable, code = -32001) => rpcError(code, { data: { retryable } });
const honesty = (expect_retryable, ...acts) => ({
  probe: 'error-honesty',
  ...play(...acts),
  max_attempts: 3,
  expect_retryable,
});
const recovery = (...acts) => ({
  probe: 'state-recovery',
  ...Object.fromEntries(
    ['failure', 'recovery', 'validation'].flatMap((stage, index) => [
      [`${stage}_tool`, 'play'],
      [`${stage}_arguments`, { acts: [acts[index]] }],
    ]),
  ),
});
const guess = (tool, args = {}) => ({ probe: 'schema-guessability', tool, arguments: args });
const output = (act, tool = 'typed') => ({ probe: 'output-schema', ...play(act), tool });
const payload = (act, expect_handled) => ({
  probe: 'payload-bounds',
  ...play(act),
  field: 'text',
  size_bytes: 100_000,
  expect_handled,
});
const cancel = (acts, more = {}) => ({
  probe: 'cancellation',
  ...play(...acts),
  grace_seconds: 30,
  reason: 'test',
  ...more,
});
const sample = { method: 'sampling/createMessage', params: { messages: [], maxTokens: 5 } };
const form = {
  type: 'object',
  properties: { size: { type: 'string', enum: ['small'] } },
  required: ['size'],
};
export const elicit = { method: 'elicitation/create', params: { message: 'Which?', requestedSchema: form } };
const sampling = (act) => ({ probe: 'sampling', ...play(act), max_requests: 1 });
export const elicitation = (act, respond = 'decline') => ({
  probe: 'elicitation',
  ...play(act),
  max_requests: 1,
  respond,
});
const updated = (uri) => ({ notify: { method: 'notifications/resources/updated', params: { uri } } });
const subscription = (act) => ({
  probe: 'resource-subscription',
  uri: 'tide://a',
  trigger_tool: 'play',
  trigger_arguments: { acts: [act] },
  max_wait_seconds: 1,
});
const completion = {
  probe: 'completion',
  ref_type: 'ref/prompt',
  ref_uri: 'p',
  argument_name: 'harbour',
  argument_value: 'B',
  max_values: 2,
};
const values = (...list) => ({ result: { completion: { values: list } } });
const entry = (name) => ({ name, inputSchema: { type: 'object' } });
const page = (tools, nextCursor?) => ({ result: { tools, nextCursor } });
const pagination = { probe: 'pagination', max_pages: 2 };
const surfaces = { probe: 'surface-listing', max_pages: 2 };
const negotiation = { probe: 'protocol-negotiation', bogus_version: '2000-01-01' };
const IMPATIENT = { timeout_ms: 1200 };

// Each scene is a server's script, and cases with the verdict that each must get.
export const SCENES = {
  expectations: {
    rows: [
      [
        'pass',
        fidelity(gives({ a: null, list: [1, { b: 2, c: 3 }] }), {
          required_result_paths: ['/structuredContent/a'],
          equals_paths: { '/structuredContent/list': [1, { c: 3, b: 2 }] },
        }),
      ],
      [
        'pass',
        fidelity(gives({ 'a/b': 'x-12', n: 5, l: [1] }), {
          matches_paths: { '/structuredContent/a~1b': '^x-\\d+$' },
          range_paths: { '/structuredContent/n': { min: 5, max: 5 }, '/structuredContent/l': { min: 1 } },
          text_matches: '\\d m',
        }),
      ],
      [
        'pass',
        fidelity(isError('Bad harbour.'), { outcome: 'error', error_code: -32000, text_matches: 'harbour' }),
      ],
      ['pass', fidelity({ stdout: 'a log line', ask: [{ method: 'roots/list' }] }, {})],
      ['unexpected-outcome', fidelity(isError(), {})],
      ['unexpected-outcome', fidelity(ok, { outcome: 'error' })],
      ['error-code-mismatch', fidelity(isError('-32602'), { outcome: 'error', error_code: -32602 })],
      [
        'missing-field',
        fidelity(gives({}), { required_result_fields: ['constructor'], equals: { isError: true } }),
      ],
      ['missing-field', fidelity(gives({}), { required_result_paths: ['/content/length'] })],
      ['value-mismatch', fidelity(gives({}), { equals: { isError: null } })],
      ['value-mismatch', fidelity(gives({ a: [] }), { equals_paths: { '/structuredContent/a': {} } })],
      [
        'value-mismatch',
        fidelity(gives({ a: `${'a'.repeat(60)}!` }), {
          matches_paths: { '/structuredContent/a': '^(a+)+$' },
        }),
      ],
      ['value-mismatch', fidelity(gives({ n: 6 }), { range_paths: { '/structuredContent/n': { max: 5 } } })],
      ['value-mismatch', fidelity(gives({}), { text_matches: 'feet' })],
    ],
  },
  errors: {
    rows: [
      ['pass', honesty(false, hint(false))],
      ['pass', honesty(true, hint(true), rpcError(-32001, { retryable: true }), ok)],
      ['expected-error', honesty(false, ok)],
      ['unexpected-outcome', honesty(false, hint(false), ok)],
      ['unstable-error-code', honesty(false, hint(false), hint(true, -32003))],
      ['retryability-mismatch', honesty(false, isError())],
      ['retryability-mismatch', honesty(false, hint('no'))],
      ['retryability-mismatch', honesty(true, rpcError(1, { retryable: false, data: { retryable: true } }))],
      ['retry-did-not-recover', honesty(true, hint(true))],
      ['pass', { probe: 'error-guidance', ...play(isError('"ID" must be a number.')), names: ['id'] }],
      ['error-does-not-name-input', { probe: 'error-guidance', ...play(isError('Invalid.')), names: ['id'] }],
      ['pass', recovery(isError(), ok, ok)],
      ['failure-not-observed', recovery(ok, ok, ok)],
      ['recovery-failed', recovery(isError(), rpcError(1), ok)],
      ['validation-failed', recovery(isError(), ok, isError())],
    ],
  },
  schemas: {
    script: {
      tools: {
        untyped: { inputSchema: {} },
        dangling: { inputSchema: { type: 'object', required: ['constructor'] } },
        needy: { inputSchema: { type: 'object', properties: { a: {} }, required: ['a'] } },
        typed: {
          outputSchema: {
            type: 'object',
            properties: { n: { $ref: '#/$defs/n' } },
            required: ['n'],
            $defs: { n: { type: 'number' } },
          },
        },
        remote: { outputSchema: { $ref: 'other.json' } },
      },
    },
    rows: [
      ['pass', guess('needy', { a: null })],
      ['invalid-schema', guess('untyped')],
      ['invalid-schema', guess('dangling')],
      ['missing-required-argument', guess('needy')],
      ['pass', output(gives({ n: 1 }))],
      ['not exercised', output({ exit: 1 }, 'play')],
      ['output-schema-declared-but-missing', output(isError())],
      ['output-schema-declared-but-missing', output({ result: { content: [] } })],
      ['output-schema-field-missing', output(gives({}))],
      ['output-schema-invalid-result', output(gives({ n: '1' }))],
      ['output-schema-invalid-result', output(gives({}), 'remote')],
      ['pass', { probe: 'discovery-cost', max_tools: 6, max_schema_bytes: 10_000 }],
      ['discovery-limit-exceeded', { probe: 'discovery-cost', max_tools: 6, max_schema_bytes: 100 }],
      ['token-budget-exceeded', { probe: 'token-cost', max_total_tokens: 1000, max_tool_tokens: 10 }],
    ],
  },
  repeats: {
    rows: [
      ['pass', { probe: 'degradation-over-n', ...play(ok, ok, ok, isError()), max_attempts: 3 }],
      ['unexpected-outcome', { probe: 'degradation-over-n', ...play(ok, ok, isError()), max_attempts: 3 }],
      ['pass', { probe: 'latency-budget', ...play(ok), attempts: 1, max_latency_ms: 60_000 }],
      [
        'latency-budget-exceeded',
        { probe: 'latency-budget', ...play({ wait: 40 }), attempts: 2, max_latency_ms: 10 },
      ],
      ['pass', { probe: 'contention', ...play(ok) }],
      ['pass', { probe: 'degradation-over-n', ...play({ lock: 'lock' }), max_attempts: 2 }],
      ['contended-client-failed', { probe: 'contention', ...play({ lock: 'lock' }) }],
      [
        'pass',
        {
          probe: 'workflow',
          repetitions: 1,
          steps: [0, 1].map(() => ({ ...play(ok, ok, isError()), expect: { outcome: 'ok' } })),
        },
      ],
    ],
  },
  'broken transport': {
    manifest: IMPATIENT,
    rows: [
      ['transport-timeout', fidelity({ hang: true }, {})],
      ['transport-closed', fidelity({ exit: 1 }, { outcome: 'error' })],
      ['transport-error', fidelity({ id: 999 }, {})],
      ['transport-error', fidelity({ result: 'text' }, {})],
      ['transport-error', fidelity({ result: { isError: 'true' } }, {})],
      ['transport-error', { probe: 'degradation-over-n', ...play({ twice: true }), max_attempts: 2 }],
      ['pass', fidelity(ok, {})],
    ],
  },
  payloads: {
    script: { acts: { ping: [ok, ok, ok, rpcError(-32601)] } },
    rows: [
      ['pass', payload(ok, true)],
      ['pass', payload(isError(), false)],
      ['pass', payload({ id: null, ...rpcError(-32700) }, false)],
      ['unexpected-outcome', payload({ id: null, ...rpcError(-32600) }, true)],
      ['payload-unhandled', payload(ok, false)],
      ['payload-unhandled', payload({ exit: 1 }, false)],
      ['pass', payload(ok, true)],
    ],
  },
  cancellation: {
    rows: [
      ['pass', cancel([ok, { wait: 50, stoppable: true }], { grace_seconds: 1 })],
      ['pass', cancel([ok, rpcError(-32800)])],
      ['pass', cancel([ok], { require_honored: false })],
      ['unexpected-outcome', cancel([isError()])],
      ['cancellation-ignored', cancel([ok])],
      ['cancellation-errored', cancel([ok, isError()])],
      ['recovery-failed', cancel([ok, ok, isError()], { require_honored: false })],
      ['transport-closed', cancel([ok, { exit: 1 }])],
    ],
  },
  sampling: {
    script: { tools: { gated: { needs: 'sampling' } } },
    manifest: IMPATIENT,
    rows: [
      ['pass', { ...sampling({ ask: [sample] }), tool: 'gated' }],
      ['not exercised', sampling(ok)],
      ['sampling-request-flood', sampling({ ask: [sample, sample], hang: true })],
      ['sampling-stalled-call', sampling({ ask: [sample], hang: true })],
      ['sampling-invalid-request', sampling({ ask: [sample], ...rpcError(1) })],
    ],
  },
  elicitation: {
    manifest: IMPATIENT,
    rows: [
      ['pass', elicitation({ ask: [elicit] })],
      ['elicitation-request-flood', elicitation({ ask: [elicit, elicit] })],
      ['elicitation-stalled-call', elicitation({ ask: [elicit], hang: true })],
      ['elicitation-invalid-request', elicitation({ ask: [{ ...elicit, params: { message: 'Which?' } }] })],
    ],
  },
  subscriptions: {
    script: {
      capabilities: { resources: { subscribe: true } },
      acts: {
        'resources/read': [rpcError(-32002), ok],
        'resources/subscribe': [rpcError(1), ok],
        'resources/unsubscribe': [rpcError(1), ok],
      },
    },
    rows: [
      ['resource-unreadable', subscription(ok)],
      ['subscription-rejected', subscription(ok)],
      ['subscription-rejected', subscription(updated('tide://a'))],
      ['pass', subscription(updated('tide://a'))],
      ['unexpected-outcome', subscription(isError())],
      ['subscription-notification-missing', subscription(updated('tide://b'))],
    ],
  },
  completions: {
    script: {
      capabilities: { completions: {} },
      acts: {
        'completion/complete': [
          values('a', 'b'),
          values('a', 'b', 'c'),
          values(1),
          rpcError(1),
          rpcError(1, { data: 'harbour?' }),
          { hang: true },
        ],
      },
    },
    manifest: IMPATIENT,
    rows: [
      'pass',
      'completion-value-flood',
      'completion-invalid-request',
      'completion-invalid-request',
      'completion-argument-unknown',
      'completion-stalled-request',
    ].map((verdict) => [verdict, completion]),
  },
  pages: {
    script: {
      capabilities: { prompts: {} },
      acts: {
        'tools/list': [
          ok,
          page([entry('a')], '2'),
          page([entry('b')], ''),
          page([entry('a b')]),
          page([{ name: 'a' }]),
          page([entry('a')], '2'),
          page([entry('a')], '2'),
          page([], '2'),
        ],
        'prompts/list': [
          { result: { prompts: [] } },
          rpcError(1),
          { result: {} },
          { result: { prompts: [], nextCursor: '2' } },
        ],
      },
    },
    rows: [
      ['pass', pagination],
      ['pagination-invalid-entry', pagination],
      ['pagination-invalid-entry', pagination],
      ['pagination-duplicate-tool', pagination],
      ['pagination-stalled-cursor', pagination],
      ['pass', surfaces],
      ['surface-invalid-envelope', surfaces],
      ['surface-invalid-envelope', surfaces],
      ['surface-stalled-cursor', surfaces],
    ],
  },
  'a broken listing': {
    script: { acts: { 'tools/list': [page([], 'again')] } },
    rows: [
      ['transport-error', fidelity(ok, {})],
      ['pagination-stalled-cursor', pagination],
      ['transport-error', surfaces],
    ],
  },
  versions: {
    script: { versions: { '2000-01-02': '2000-01-02', '2000-01-03': 'v1', '2000-01-04': '2024-11-05' } },
    rows: [
      ['pass', negotiation],
      ['negotiation-echoed-unknown', { ...negotiation, bogus_version: '2000-01-02' }],
      ['negotiation-invalid-version', { ...negotiation, bogus_version: '2000-01-03' }],
      ['negotiation-inconsistent-support', { ...negotiation, bogus_version: '2000-01-04' }],
    ],
  },
  'undeclared features': {
    rows: [surfaces, completion, subscription(ok)].map((each) => ['not exercised', each]),
  },
};
