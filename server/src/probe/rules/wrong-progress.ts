import { member } from '../../formats/json.ts';
import type { FrameRule } from '../audit/frame-rule.ts';

export const wrongProgress: FrameRule = {
  id: 'wrong-progress',
  code: 'AX7011',
  group: 'protocol',
  severity: 'warning',
  summary: 'A progress notification has a token that no request gave, or a value that does not rise.',
  rationale:
    'A host finds the call by the token that it sent, and only then shows the progress or extends its time-out.',
  citations: [],
  remedy:
    'Report progress only under the request\'s "_meta.progressToken", with a number that rises each time.',
  *audit(_frame, { method, params }, { progress }) {
    if (method !== 'notifications/progress') return;
    const [token, value] = [member(params, 'progressToken'), member(params, 'progress')];
    const last = progress.get(token);
    if (last === undefined) {
      yield {
        cause: 'token',
        message: 'The server reports progress under a token that no request gave it, so hosts drop it.',
      };
    } else if (typeof value !== 'number' || value <= last) {
      yield {
        cause: 'value',
        message: 'The server reports a "progress" that is not a number above the one before.',
      };
    } else {
      progress.set(token, value);
    }
  },
};
