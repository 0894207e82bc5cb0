/** The promise's value, or undefined if it takes longer. It leaves no timer behind. */
export function settledWithin<T>(promise: Promise<T>, ms: number): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, undefined);
    void promise.then(resolve, reject).then(() => clearTimeout(timer));
  });
}
