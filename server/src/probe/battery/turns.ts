/** Lets work run side by side, or waits until it can run with nothing beside it. */
export class Turns {
  private readonly running = new Set<Promise<unknown>>();
  private lastAlone: Promise<unknown> = Promise.resolve();

  async together<T>(work: () => Promise<T>): Promise<T> {
    for (let awaited; awaited !== this.lastAlone;) await (awaited = this.lastAlone);
    const done = work();
    this.running.add(done);
    return done.finally(() => this.running.delete(done));
  }

  alone<T>(work: () => Promise<T>): Promise<T> {
    const done = this.lastAlone.then(() => Promise.allSettled(this.running)).then(work);
    this.lastAlone = done.catch(() => {});
    return done;
  }
}
