import pLimit from 'p-limit';
import type { ProbeSettings } from '../../formats/config.ts';
import type { JobContext } from '../../formats/job.ts';
import { isObject, member, valueAt, type JsonObject } from '../../formats/json.ts';
import type { Tool } from '../../lint/tool.ts';
import { KnownValues } from '../arguments/known-values.ts';
import { validArguments, type ValidArguments } from '../arguments/valid.ts';
import type { Line } from '../battery/line.ts';
import { credentialsIn } from '../rules/leaky-error.ts';
import type { ClearedTool } from '../safety.ts';
import {
  bareCall,
  limitCall,
  missingCall,
  noMatchCall,
  outOfRangeCall,
  payloadCall,
  wrongTypeCall,
} from './calls.ts';
import { complains, readReply } from './reading.ts';
import { isInvalid, succeeded, type Call, type MadeCall, type Trial } from './trial.ts';

export type Depth = 'quick' | 'full';

/** A call that shows progress, or a tool that says it is slow, gets `totalMs`. */
const WAITS = { quick: { silentMs: 6000, totalMs: 2000 }, full: { silentMs: 15_000, totalMs: 60_000 } };
const AT_ONCE = 4;
const MOST_TOOLS_WHEN_QUICK = 200;
const ROUNDS = 3;
const REPEATS = 2;
const OVERLAPPING = 6;
export const SLOWEST_BAND_MS = 3000;
const SAYS_SLOW =
  /long.?running|\bslow\b|\bwaits? (?:for|until)\b|(?:may|can|will) take (?:a while|some time|several|up to|minutes)/i;

const REASONS = {
  'too-many': `\`check\` calls only the first ${MOST_TOOLS_WHEN_QUICK} tools by name; \`probe\` calls all.`,
  'task-only': 'Can be called only as a task.',
  'no-arguments': 'We could make no arguments that fit the schema and name no real host.',
  'guessed-arguments': 'The call failed, and the arguments that we guessed may be why.',
  'call-failed': 'The call with valid arguments failed; the trace shows how.',
  'too-slow': 'Still at work when the wait ended. `probe` waits longer than `check`.',
  'backend-refused': "The calls were stopped, as the server's backend refused one.",
  'server-failed': 'The server crashed or hung on this call, or on too many before it.',
};

export interface ExerciseOptions {
  depth: Depth;
  settings: ProbeSettings;
  patienceMs: number;
}

/** Makes the battery's calls to the tools that may be called, a few at a time. */
export class Exercise {
  private readonly known = new KnownValues();
  private readonly limit = pLimit(AT_ONCE);
  private refused = false;

  constructor(
    private readonly line: Line,
    private readonly context: JobContext,
    private readonly options: ExerciseOptions,
  ) {}

  async run(tools: readonly ClearedTool[]): Promise<Trial[]> {
    const trials: Trial[] = tools.map((tool) => ({ ...tool, calls: [] }));
    for (const [position, trial] of trials.entries()) {
      if (this.options.depth === 'quick' && position >= MOST_TOOLS_WHEN_QUICK) skip(trial, 'too-many');
      else if (valueAt(trial.tool.fields, ['execution', 'taskSupport']) === 'required')
        skip(trial, 'task-only');
    }
    const open = trials.filter(({ notMeasured }) => !notMeasured);
    const slow = open.filter(({ tool }) => saysSlow(tool));
    await Promise.all([
      // In a queue of their own, so that they hold up no other.
      pLimit(AT_ONCE).map(slow, (trial) => this.callValid(trial).then(() => this.callFurther(trial))),
      this.runInRounds(open.filter(({ tool }) => !saysSlow(tool))),
    ]);
    for (const trial of open) this.explainGap(trial);
    return trials;
  }

  /** Tools that need an id wait for those that may return one. */
  private async runInRounds(trials: Trial[]): Promise<void> {
    for (let round = 1, waiting = trials; waiting.length > 0; round++) {
      const ready = round === ROUNDS ? [] : waiting.filter((trial) => !this.lacksId(trial));
      const batch = new Set(ready.length > 0 ? ready : waiting);
      await this.limit.map(batch, (trial) => this.callValid(trial));
      for (const trial of batch) {
        const [call] = trial.calls;
        if (call?.reading && succeeded(call)) {
          this.known.learn(trial.tool.name, call.reading.data ?? call.reading.text);
        }
      }
      waiting = waiting.filter((trial) => !batch.has(trial));
    }
    await this.limit.map(trials, (trial) => this.callFurther(trial));
    if (this.options.depth === 'full') return this.strain(trials);
    // Servers read "arguments" in one place, so one tool shows whether they can be left out.
    const [leastCalled] = trials
      .filter(({ calls }) => calls.some(succeeded) && calls.every(({ reading }) => reading))
      .sort((a, b) => a.calls.length - b.calls.length);
    if (leastCalled) await this.call(leastCalled, bareCall(leastCalled.tool, leastCalled.valid?.value ?? {}));
  }

  private lacksId({ tool }: Trial): boolean {
    const valid = this.argumentsFor(tool);
    const query = valid && noMatchCall(tool, valid.value)?.parameter;
    return !valid || valid.unseen.some((name) => name !== query);
  }

  private argumentsFor(tool: Tool): ValidArguments | undefined {
    const given = member(this.options.settings.arguments, tool.name);
    if (isObject(given)) return { value: given, guessed: [], unseen: [] };
    return validArguments(tool.fields.inputSchema, { tool: tool.name, known: this.known });
  }

  private async callValid(trial: Trial): Promise<void> {
    trial.valid = this.argumentsFor(trial.tool);
    if (trial.valid)
      await this.call(trial, { kind: 'valid', arguments: trial.valid.value, how: 'with valid arguments' });
  }

  private async callFurther(trial: Trial): Promise<void> {
    const { tool } = trial;
    const [first] = trial.calls;
    const valid = trial.valid?.value ?? {};
    const isFull = this.options.depth === 'full';
    const isPrompt = first?.reading !== undefined && first.reply.ms < SLOWEST_BAND_MS;
    // What hangs or crashes on valid arguments would only do so again.
    if (first && !first.reading && first.fate !== 'slow') return;

    const calls = [missingCall(tool, valid), wrongTypeCall(tool, valid)];
    if (first?.reading)
      calls.unshift(noMatchCall(tool, valid), succeeded(first) ? limitCall(tool, valid) : undefined);
    if (isFull) calls.push(outOfRangeCall(tool, valid));
    if (isFull && isPrompt) {
      const again: Call = { kind: 'repeat', arguments: valid, how: first.how };
      calls.unshift(...Array.from({ length: REPEATS }, () => again));
      calls.push(bareCall(tool, valid));
    }
    for (const call of calls) {
      const made = call && (await this.call(trial, call));
      if (made?.fate === 'slow' || made?.fate === 'hung' || made?.fate === 'frozen') return;
    }
  }

  /** Overlapping calls and a megabyte, each on the first tool that suits. */
  private async strain(trials: readonly Trial[]): Promise<void> {
    const steady = trials.filter(({ calls }) => {
      const valid = calls.filter(({ kind }) => kind === 'valid' || kind === 'repeat');
      return valid.length > REPEATS && valid.every(succeeded);
    });
    const argumentsOf = (trial: Trial): JsonObject => trial.valid?.value ?? {};
    const [first] = steady;
    if (first) {
      const call: Call = { kind: 'overlap', arguments: argumentsOf(first), how: 'that overlaps with others' };
      await Promise.all(Array.from({ length: OVERLAPPING }, () => this.call(first, call)));
    }
    for (const trial of steady) {
      const call = payloadCall(trial.tool, argumentsOf(trial));
      if (call) return void (await this.call(trial, call));
    }
  }

  private async call(trial: Trial, call: Call): Promise<MadeCall | undefined> {
    if (this.refused) return undefined;
    const { tool } = trial;
    const { depth, patienceMs } = this.options;
    const { silentMs, totalMs } = WAITS[depth];
    const slow = saysSlow(tool);
    const attempt = await this.line.send({
      what: `a call to ${tool.name} ${call.how}`,
      kind: call.kind,
      tool: tool.name,
      silentMs: slow ? totalMs : silentMs + patienceMs,
      totalMs,
      slow,
      send: (connection, options) =>
        connection.callTool(tool.fields, call.arguments, { ...options, maxTotalMs: options.timeoutMs }),
    });
    if (!attempt) return undefined;
    const reading = readReply(tool.name, attempt.reply, call.arguments);
    if (reading?.backendRefusal) this.refused = true;
    if (reading && complains(reading)) credentialsIn(reading.text).forEach(this.context.keepSecret);
    const made = { ...call, ...attempt, reading };
    trial.calls.push(made);
    return made;
  }

  private explainGap(trial: Trial): void {
    const tried = trial.calls.filter((call) => !isInvalid(call));
    const [first] = tried;
    if (tried.some(succeeded)) return;
    if (!trial.valid) skip(trial, 'no-arguments');
    else if (first ? first.reading?.backendRefusal : this.refused) skip(trial, 'backend-refused');
    else if (first?.fate === 'slow') skip(trial, 'too-slow');
    else if (!first?.reading) skip(trial, 'server-failed');
    else skip(trial, trial.valid.guessed.length > 0 ? 'guessed-arguments' : 'call-failed');
  }
}

function saysSlow({ name, description }: Tool): boolean {
  return SAYS_SLOW.test(`${name.replaceAll('_', ' ')} ${description}`);
}

function skip(trial: Trial, reason: keyof typeof REASONS): void {
  trial.notMeasured = { tool: trial.tool.name, reason, message: REASONS[reason] };
}
