import type { ToolCall } from '../formats/trial.ts';
import { isSameCall, readTrace, type Exchange } from '../judge/trace.ts';
import type { Cassette } from './cassettes.ts';
import type { Result } from './result.ts';

/** What the server once answered, for one trial of a model that is asked afresh. */
export class RecordedResults {
  private readonly recordings: Exchange[][];
  private readonly asked: ToolCall[] = [];

  /** The first cassette that holds a call answers it. */
  constructor(cassettes: readonly Cassette[]) {
    // A simulated fault is this trial's to make again.
    this.recordings = cassettes.map(({ events }) =>
      readTrace(events).calls.filter(
        ({ result }) => result?.source === 'server' && !result.lost && !result.fault,
      ),
    );
  }

  /** A call that is made again gets the next answer to it, and after the last that one again. */
  resultOf(call: ToolCall): Result | undefined {
    const earlier = this.asked.filter((each) => isSameCall(each, call)).length;
    this.asked.push(call);
    const same = this.recordings
      .map((calls) => calls.filter((each) => isSameCall(each, call)))
      .find((calls) => calls.length > 0);
    const result = (same?.[earlier] ?? same?.at(-1))?.result;
    if (!result) return undefined;
    const { source, is_error, error_code, elicited, text, structured, duration_ms } = result;
    return { source, is_error, error_code, elicited, text, structured, duration_ms };
  }
}
