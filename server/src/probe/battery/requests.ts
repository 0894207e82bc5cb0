import type { Finding } from '../../formats/finding.ts';
import { replyEvidence } from '../../mcp/frame.ts';
import { findingOf } from '../finding.ts';
import { badCursorAccepted } from '../rules/bad-cursor-accepted.ts';
import { capabilityWithoutMethod } from '../rules/capability-without-method.ts';
import { originNotChecked } from '../rules/origin-not-checked.ts';
import { pingFailed } from '../rules/ping-failed.ts';
import { unknownMethod } from '../rules/unknown-method.ts';
import { unknownToolAccepted } from '../rules/unknown-tool-accepted.ts';
import { wrongHttpStatus } from '../rules/wrong-http-status.ts';
import type { Line } from './line.ts';
import type { ProbedServer, RequestProbe, RequestRule } from './request-rule.ts';

export const REQUEST_RULES: readonly RequestRule[] = [
  unknownMethod,
  pingFailed,
  unknownToolAccepted,
  badCursorAccepted,
  capabilityWithoutMethod,
  originNotChecked,
  wrongHttpStatus,
];

export interface RequestOutcome {
  rule: RequestRule;
  /** False if the server was gone. A crash is the line's to report. */
  answered: boolean;
  finding?: Finding;
}

/** Sends every rule's requests at once. */
export function probeRequests(server: ProbedServer, line: Line, waitMs: number): Promise<RequestOutcome[]> {
  const send = async (
    rule: RequestRule,
    { what, method, params, headers, judge }: RequestProbe,
  ): Promise<RequestOutcome> => {
    const attempt = await line.send({
      what,
      kind: what,
      silentMs: waitMs,
      totalMs: waitMs,
      send: (connection, options) => connection.request(method, params, { ...options, headers }),
    });
    if (!attempt || attempt.fate === 'crashed' || attempt.reply.status === 429)
      return { rule, answered: false };
    const details = judge(attempt.reply);
    const evidence = replyEvidence(attempt.reply);
    return {
      rule,
      answered: true,
      finding: details && findingOf(rule, { cause: what, evidence, ...details }),
    };
  };
  return Promise.all(
    REQUEST_RULES.flatMap((rule) => [...rule.requests(server)].map((probe) => send(rule, probe))),
  );
}
