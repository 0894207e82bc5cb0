import type { JobEvent } from '../formats/events.ts';
import { clip } from '../formats/words.ts';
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

  constructor(private readonly verbose: boolean) {}

  show(event: JobEvent): void {
    if (event.type === 'step') this.begin(event.text);
    else if (event.type === 'finished') this.stop();
    else if (event.type === 'note') this.print(event.text);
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

  private begin(step: string): void {
    clearInterval(this.timer);
    this.step = step;
    const since = performance.now();
    this.timer = setInterval(
      () => {
        const waited = Math.round((performance.now() - since) / 1000);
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
