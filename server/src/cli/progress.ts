import type { JobEvent } from '../formats/events.ts';
import { clip, count, dollars } from '../formats/words.ts';
import { printable } from '../report/printable.ts';
import { colorsFor, printAside } from './output.ts';

const REDRAW_MS = 200;
/** In a log, a step is mentioned only when it makes the reader wait. */
const LOG_EVERY_MS = 5000;
const CLEAR_LINE = '\r\x1b[K';

/** Shows a job's events on stderr: notes always, the current step with its wait, frames on request. */
export class Progress {
  private readonly live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  private readonly dim = colorsFor(process.stderr).dim;
  private step?: string;
  private timer?: NodeJS.Timeout;
  private drawn = false;
  private trials?: { planned: { arm?: string }[]; judged: number };

  constructor(private readonly verbose: boolean) {}

  show(event: JobEvent): void {
    if (event.type === 'step') this.begin(event.text);
    else if (event.type === 'finished') this.stop();
    else if (event.type === 'note') this.print(event.text);
    else if (event.type === 'plan') this.plan(event);
    else if (event.type === 'judged') this.count(event);
    else if (this.verbose) this.print(describe(event), this.dim);
  }

  /** Keeps the line free while the user is asked something. */
  async pausedFor<T>(question: () => Promise<T>): Promise<T> {
    this.stop();
    try {
      return await question();
    } finally {
      if (this.step) this.begin(this.step);
    }
  }

  /** Only trials that wait for a model or a server are worth following. */
  private plan({ mode, calls_server, trials, estimate }: Extract<JobEvent, { type: 'plan' }>): void {
    if (!calls_server && mode !== 'schema') return;
    this.trials = { planned: trials, judged: 0 };
    const cost = estimate?.cost_usd
      ? `, for about ${dollars(estimate.cost_usd)} of at most ${dollars(estimate.cap_usd)}`
      : '';
    this.print(`Running ${count(trials.length, 'trial')}${cost}.`);
    this.begin('Waiting for the trials');
  }

  private count({ trial, report: { outcome, case_id, model } }: Extract<JobEvent, { type: 'judged' }>): void {
    if (!this.trials) return;
    const arm = this.trials.planned[trial]?.arm;
    this.print(
      `${++this.trials.judged}/${this.trials.planned.length} ${outcome}: ${case_id} (${model}${arm ? `, ${arm}` : ''})`,
      this.dim,
    );
    if (this.step) this.begin(this.step);
  }

  private begin(step: string): void {
    clearInterval(this.timer);
    this.step = step;
    const since = Date.now();
    this.timer = setInterval(
      () => {
        const waited = Math.round((Date.now() - since) / 1000);
        const text = `${step}…${waited > 0 ? ` ${waited} s` : ''}`;
        if (!this.live) return printAside(text);
        process.stderr.write(
          CLEAR_LINE + this.dim(clip(printable(text), (process.stderr.columns || 80) - 1)),
        );
        this.drawn = true;
      },
      this.live ? REDRAW_MS : LOG_EVERY_MS,
    );
  }

  private stop(): void {
    clearInterval(this.timer);
    this.erase();
  }

  private erase(): void {
    if (this.drawn) process.stderr.write(CLEAR_LINE);
    this.drawn = false;
  }

  private print(text: string | undefined, paint?: (line: string) => string): void {
    if (text === undefined) return;
    this.erase();
    printAside(text, paint);
  }
}

function describe(event: JobEvent): string | undefined {
  switch (event.type) {
    case 'frame':
      return `[${event.session}] ${event.direction === 'sent' ? '→' : '←'} ${event.text}`;
    case 'stderr':
      return event.text.replace(/^/gm, `[${event.session}] stderr: `);
    case 'http':
      return `[${event.session}] ${event.method} ${event.url}: ${event.status}`;
    case 'build':
      return event.text.replace(/^/gm, 'build: ');
    default:
      return undefined;
  }
}
