import { member } from '../../formats/json.ts';
import { isHttpRefusal, type FrameRule } from '../audit/frame-rule.ts';
import { SPEC } from '../citations.ts';

export const forbiddenErrorCode: FrameRule = {
  id: 'forbidden-error-code',
  code: 'AX7008',
  group: 'protocol',
  severity: 'error',
  summary: 'An error has a code that revision 2026-07-28 withdrew or reserved.',
  rationale:
    'That revision forbids -32002 and any code from -32023 to -32099, and discourages the rest from -32000 to -32019, which is a warning. Earlier revisions are left alone.',
  citations: [SPEC.modernMessages],
  remedy:
    'Use -32602 for bad input or a missing resource, -32603 for a failure, or a code of your own above -32000.',
  *audit(frame, { error }, { modern }) {
    const code = member(error, 'code');
    if (!modern || typeof code !== 'number' || code > -32000 || code < -32099) return;
    if (code <= -32020 && code >= -32022) return;
    const forbidden = code === -32002 || code < -32022;
    // The official SDKs' HTTP guards answer with -32000.
    if (!forbidden && isHttpRefusal(frame)) return;
    yield {
      cause: String(code),
      severity: forbidden ? undefined : 'warning',
      message: `The server answers with error code ${code}, which revision 2026-07-28 ${forbidden ? 'forbids' : 'discourages'}. Hosts cannot tell what it means.`,
    };
  },
};
