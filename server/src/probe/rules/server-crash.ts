import type { Finding } from '../../formats/finding.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import { listOf } from '../../formats/words.ts';
import { replyEvidence } from '../../mcp/frame.ts';
import type { Crash } from '../battery/line.ts';
import { findingOf } from '../finding.ts';

export const serverCrash: RuleInfo = {
  id: 'server-crash',
  code: 'AX8001',
  group: 'behaviour',
  severity: 'error',
  summary: 'A request makes the server exit, drop the connection or send a frame past the size limit.',
  rationale:
    'One wrong call from a model then takes every tool away for the rest of the conversation. The request is sent again, alone on a new connection, so the finding names the one that does it.',
  citations: [],
  remedy:
    'Check the arguments before using them, and catch what the handler throws: answer with an error, and stay up.',
};

export function judgeCrashes(crashes: readonly Crash[]): Finding[] {
  const findings = crashes.map(({ probes, alone, reply, loss, lastWords }) => {
    const what = listOf([...new Set(probes.map((probe) => probe.what))].sort(), 3);
    const flooded = loss.cause === 'too-large';
    const when = alone
      ? `${reply === loss ? 'on' : 'just after answering'} ${what}`
      : 'during the probes, though on no request alone';
    // Early versions of the Python SDK exit on any request that they cannot parse.
    const isStock =
      lastWords.some(({ text }) => /errors\.pydantic\.dev|for ClientRequest/.test(text)) && !probes[0]?.tool;
    return findingOf(serverCrash, {
      tool: alone ? probes[0]?.tool : undefined,
      cause: alone ? probes[0]?.kind : undefined,
      severity: isStock ? 'warning' : undefined,
      message: `The server ${flooded ? 'floods its host' : 'crashes'} ${when}: it ${loss.message}. The host loses all of its tools.`,
      remedy: flooded ? 'Return a page at a time, with a cursor for the rest.' : undefined,
      evidence: [
        ...(alone ? replyEvidence(reply) : [{ kind: 'process' as const, text: `last sent: ${what}` }]),
        ...lastWords,
      ],
    });
  });
  return findings.sort((a, b) => a.message.localeCompare(b.message, 'en'));
}
