/** Save All, and a formatter's second write, come as several saves. */
const SETTLE_MS = 200;

/** Gathers values until none has come for a moment. */
export function settled<T>(take: (values: T[]) => unknown): (value: T) => void {
  const values = new Set<T>();
  let timer: NodeJS.Timeout | undefined;
  return (value) => {
    values.add(value);
    clearTimeout(timer);
    timer = setTimeout(() => {
      const all = [...values];
      values.clear();
      take(all);
    }, SETTLE_MS);
  };
}
