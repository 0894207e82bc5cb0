import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';

/** When one model's requests may start: so many at once, so far apart, and fewer after a rate limit. */
export class Pace {
  private readonly limit: LimitFunction;
  private readonly widest: number;
  private readonly pauseMs: number;
  private notBefore = 0;
  private narrowedAt = 0;
  private answers = 0;

  constructor(concurrency: number, pauseMs: number) {
    this.limit = pLimit(concurrency);
    this.widest = concurrency;
    this.pauseMs = pauseMs;
  }

  run<T>(request: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return this.limit(async () => {
      while (performance.now() < this.notBefore) {
        await sleep(this.notBefore - performance.now(), undefined, { signal });
      }
      signal.throwIfAborted();
      this.notBefore = performance.now() + this.pauseMs;
      return request();
    });
  }

  /** Halves the width, once for all the requests that were under way together. */
  narrow(sentAt: number): void {
    if (sentAt < this.narrowedAt) return;
    this.limit.concurrency = Math.ceil(Math.min(this.limit.concurrency, this.limit.activeCount) / 2) || 1;
    this.narrowedAt = performance.now();
    this.answers = 0;
  }

  holdFor(ms: number): void {
    this.notBefore = Math.max(this.notBefore, performance.now() + ms);
  }

  /** Two full rounds of answers win back one place. */
  answered(): void {
    if (this.limit.concurrency === this.widest || ++this.answers < this.limit.concurrency * 2) return;
    this.limit.concurrency += 1;
    this.answers = 0;
  }
}
