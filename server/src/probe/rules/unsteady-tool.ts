import { about, answeredCalls, succeeded, type ToolRule } from '../tools/trial.ts';

export const unsteadyTool: ToolRule = {
  id: 'unsteady-tool',
  code: 'AX8013',
  group: 'behaviour',
  severity: 'warning',
  summary: 'The same call succeeds at one time and fails at another, or when calls overlap.',
  rationale:
    'Models call tools side by side and repeat calls, and take a failure that comes and goes for a fault in their arguments. Only `probe` repeats calls that were answered.',
  citations: [],
  remedy: 'Keep no state between read-only calls, and queue work that cannot run side by side.',
  *judge(trial) {
    for (const call of trial.calls) {
      if (!call.lostAmongOthers) continue;
      yield {
        ...about(trial, { ...call, reply: call.lostAmongOthers }),
        cause: 'overlap',
        message: `A call to ${trial.tool.name} got no reply while concurrent calls were under way, though it is answered alone.`,
      };
    }
    const same = answeredCalls(trial).filter(
      ({ kind }) => kind === 'valid' || kind === 'repeat' || kind === 'overlap',
    );
    const failed = same.find((call) => !succeeded(call));
    if (!failed || !same.some(succeeded)) return;
    const overlaps = failed.kind === 'overlap';
    yield {
      ...about(trial, failed),
      cause: overlaps ? 'overlap' : 'repeat',
      message: overlaps
        ? `${trial.tool.name} fails when concurrent calls overlap, though the same call succeeds alone.`
        : `${trial.tool.name} is inconsistent: the same call succeeds at one time and fails at another.`,
    };
  },
};
