import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf } from '../formats/errors.ts';
import type { JobContext } from '../formats/job.ts';
import { parseObject, type Json, type JsonObject } from '../formats/json.ts';
import { runBuild } from '../mcp/build.ts';
import { StartFailure } from '../mcp/start-failure.ts';
import { shellCommand } from '../workspace/entry.ts';
import { stdioLaunch, type Variables } from '../workspace/launch.ts';
import {
  additionsOf,
  fillText,
  secretsOf,
  variablesOf,
  type Additions,
  type Conditions,
} from './conditions.ts';
import { LedgerFile } from './ledger-file.ts';

const TIME_LIMITS_S = { setup: 600, teardown: 60 };

export class FixtureFailure extends Error {}

/** One making of a fixture. Whatever `open` did, and however it ended, `close` undoes it. */
export class FixtureInstance {
  /** `trialDir`, the configured ones, and those that the set-up printed. */
  facts: JsonObject = {};
  /** `${trialDir}`. */
  folder = '';
  ledger?: LedgerFile;
  private variables = new Map<string, Json>();
  private needsTeardown = false;

  constructor(
    private readonly conditions: Conditions,
    private readonly root: string,
    /** The server's environment, which the fixture's commands get too. */
    private readonly env: Variables,
    private readonly context: JobContext,
  ) {}

  get additions(): Additions {
    return additionsOf(this.conditions, this.variables);
  }

  async open(setUp: boolean): Promise<void> {
    const { conditions, context, root } = this;
    const { fixture } = conditions;
    this.folder = await realpath(await mkdtemp(join(tmpdir(), 'mcp-assay-trial-')));
    const variables = (this.variables = variablesOf(root, conditions, this.folder));
    this.needsTeardown = setUp;
    const output = setUp ? await this.run('setup', context.signal) : [];
    const printed = parseObject(output.join('\n')) ?? output.map(parseObject).findLast(Boolean) ?? {};
    for (const [name, value] of Object.entries(printed)) variables.set(name, value ?? null);
    secretsOf(conditions, variables).forEach(context.keepSecret);
    const names = Object.keys({ trialDir: '', ...fixture?.facts, ...printed });
    this.facts = Object.fromEntries(names.map((name) => [name, variables.get(name)]));
    if (fixture?.ledger !== undefined)
      this.ledger = new LedgerFile(resolve(root, fillText(fixture.ledger, variables)));
  }

  async close(): Promise<void> {
    const note = (error: unknown): void => void this.context.emit({ type: 'note', text: messageOf(error) });
    // A cancelled job still tears down.
    if (this.needsTeardown) await this.run('teardown', new AbortController().signal).catch(note);
    if (this.folder) await rm(this.folder, { recursive: true, force: true, maxRetries: 3 }).catch(note);
  }

  /** Returns the lines of its output, which stay out of the trace: a fact may be a secret. */
  private async run(step: 'setup' | 'teardown', cancel: AbortSignal): Promise<string[]> {
    const { fixture } = this.conditions;
    const line = fixture?.[step];
    if (line === undefined) return [];
    const words = typeof line === 'string' ? shellCommand(line) : line;
    const command = stdioLaunch(
      words.map((word) => fillText(word, this.variables)),
      this.root,
      { ...this.env, ...this.additions.env },
    );
    const subject = `The ${step} of the fixture "${fixture!.name}"`;
    const signal = AbortSignal.any([cancel, AbortSignal.timeout(TIME_LIMITS_S[step] * 1000)]);
    const output: string[][] = [];
    try {
      await runBuild(command, { ...this.context, signal }, subject, (lines) => output.push(lines));
      return output.flat();
    } catch (error) {
      cancel.throwIfAborted();
      throw new FixtureFailure(
        error instanceof StartFailure ? error.message : `${subject} did not end in ${TIME_LIMITS_S[step]} s.`,
      );
    }
  }
}
