import { START_FAILED } from '../../formats/names.ts';
import { advice } from '../../formats/advice.ts';
import type { Finding } from '../../formats/finding.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import type { StartFailure, StartStep } from '../../mcp/start-failure.ts';
import { findingOf } from '../finding.ts';

export const startFailed: RuleInfo = {
  id: START_FAILED,
  code: 'AX7001',
  group: 'protocol',
  severity: 'error',
  summary: 'The server could not be built, started, signed in to, greeted or asked for its tools.',
  rationale:
    'A host shows such a server as failed and seldom says why. The finding names the step that failed and quotes what the server last wrote. No level or suppression hides it, since nothing was measured.',
  citations: [],
  remedy: "Read the server's last words, and start it by hand with the same command and environment.",
};

const REMEDIES: Record<StartStep, string> = {
  build: 'Mend the build, or the "build" command in mcp-assay.json.',
  start: `See that the command or URL is right and that the server has what it needs; ${advice({ terminal: '--env-file', editor: '"env" or "envFile" in its declaration' })} adds variables.`,
  'sign-in': advice({
    terminal:
      'Pass a valid token with --header "Authorization: Bearer …", or sign in from a terminal or the editor.',
    editor: 'Put a valid token under "headers" in the declaration, or check again and sign in.',
  }),
  handshake:
    'Answer server/discover or initialize with a result. At a URL, see that the path is the MCP endpoint, often /mcp.',
  listing: 'Answer tools/list with {"tools": […]}.',
};

export function startFailureFinding({
  step,
  message,
  evidence,
  remedy = REMEDIES[step],
}: StartFailure): Finding {
  return findingOf(startFailed, { message, remedy, cause: step, evidence });
}
