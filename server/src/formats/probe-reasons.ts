/** Why a case could not be judged, with what to do about it. */
export const ERROR_REASONS = {
  'transport-timeout':
    'Answer every request, or raise "timeout_ms" in the manifest if the work takes longer.',
  'transport-closed':
    'Catch what ends the server, and answer with an error instead. The trace holds its stderr.',
  'transport-error':
    "Answer each request once, under that request's id, with an object whose isError, if any, is a boolean.",
  // Only in mcpeval's reports: our runs have no overall budget.
  'evaluation-budget-exceeded': 'Run the manifest again.',
} as const;

const RETHINK = 'If the change is meant, update the case.';

/** Why a case failed, with what to change. The labels are fixed: scripts match on them. */
export const FAILURE_REASONS = {
  'unexpected-outcome': `Make the call succeed or fail as the case says. ${RETHINK}`,
  'missing-field': `Return the field. ${RETHINK}`,
  'value-mismatch': `Return the expected value. ${RETHINK}`,
  'error-code-mismatch': 'Return the expected code, or expect -32000, as which a result with isError counts.',
  'discovery-limit-exceeded': 'Merge or drop tools and trim their schemas, or raise the limit.',
  'token-budget-exceeded': 'Shorten the heaviest descriptions and schemas, or raise the budget.',
  'invalid-schema': 'Give inputSchema the type "object", and declare each required name under "properties".',
  'missing-required-argument': "Add the argument to the case, or make it optional in the tool's schema.",
  'expected-error': 'Refuse this input, or give the case arguments that must fail.',
  'unstable-error-code': 'Answer the same fault with the same code each time.',
  'retryability-mismatch':
    'Answer with a JSON-RPC error whose data.retryable is the expected boolean. That hint is no part of MCP, and a result with isError cannot carry it: for such a tool use an "error-guidance" case.',
  'retry-did-not-recover': 'Call an error retryable only if a retry can succeed, or raise "max_attempts".',
  'error-does-not-name-input':
    'Say in the error which input is wrong and what would be right, so that a model can mend it.',
  'failure-not-observed': 'Give the case a first call that fails in the state that earlier cases leave.',
  'recovery-failed': 'Leave the server usable after a call that failed or was cancelled.',
  'validation-failed': 'See that the repairing call removes the cause of the first failure.',
  'contended-client-failed':
    'Wait for a shared file or lock rather than failing while another client has it.',
  'latency-budget-exceeded': 'Make the tool faster, or raise "max_latency_ms".',
  'pagination-invalid-entry':
    'Answer tools/list with a "tools" array in which each entry has a valid name and an inputSchema object.',
  'pagination-duplicate-tool':
    'Start each page after the last tool of the one before, and give no two tools one name.',
  'pagination-stalled-cursor': 'Leave nextCursor out on the last page, or raise "max_pages".',
  'surface-invalid-envelope': 'Answer the list request with its array, or do not declare the capability.',
  'surface-stalled-cursor': 'Leave nextCursor out on the last page, or raise "max_pages".',
  'payload-unhandled': 'Check the length of the input first, and refuse one that is too long with an error.',
  'output-schema-declared-but-missing':
    'Return structuredContent with each success, or drop the outputSchema.',
  'output-schema-field-missing': 'Return the field, or take it out of "required" in the outputSchema.',
  'output-schema-invalid-result': 'Make structuredContent and the outputSchema agree.',
  'cancellation-ignored':
    'Stop on notifications/cancelled and send no reply. For a tool that ends at once, set "require_honored" to false.',
  'cancellation-errored': 'Send no reply to a cancelled request, or else the error -32800.',
  'negotiation-invalid-version':
    'Answer any protocol version with one that the server supports, as YYYY-MM-DD.',
  'negotiation-echoed-unknown':
    "Answer an unknown version with one of the server's own, not with the client's.",
  'negotiation-inconsistent-support': 'Offer only a version that the server accepts when it is asked for.',
  'sampling-request-flood': 'Make fewer requests of the client in one call, or raise "max_requests".',
  'sampling-stalled-call': "Finish the call once the client's answer has come.",
  'sampling-invalid-request': 'Send a well-formed sampling/createMessage, and accept a text answer.',
  'elicitation-request-flood':
    'Ask for everything in one request and accept a refusal, or raise "max_requests".',
  'elicitation-stalled-call': 'Finish the call on each of "accept", "decline" and "cancel".',
  'elicitation-invalid-request':
    'Send elicitation/create with "message" and "requestedSchema", and handle each of the three answers.',
  'resource-unreadable': 'Serve the resource, or correct "uri" in the case.',
  'subscription-rejected': 'Accept subscribing and unsubscribing, or do not declare resources.subscribe.',
  'subscription-notification-missing':
    'Send notifications/resources/updated with the URI when the resource changes, and name a "trigger_tool" that changes it.',
  'completion-stalled-request': 'Answer completion/complete, or do not declare "completions".',
  'completion-argument-unknown': 'Complete this argument, or correct "argument_name" in the case.',
  'completion-invalid-request':
    'See that the reference exists, and answer with {"completion": {"values": [strings]}}.',
  'completion-value-flood': 'Return fewer values and set hasMore, or raise "max_values".',
} as const;

type ErrorReason = keyof typeof ERROR_REASONS;
export type Reason = ErrorReason | keyof typeof FAILURE_REASONS;

const REMEDIES = new Map<string, string>(Object.entries({ ...ERROR_REASONS, ...FAILURE_REASONS }));

export function remedyFor(reason: string): string | undefined {
  return REMEDIES.get(reason);
}

export function isErrorReason(reason: string): boolean {
  return Object.hasOwn(ERROR_REASONS, reason);
}
