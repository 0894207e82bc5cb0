/** A verdict needs a chance of at most this much that noise alone gave it. */
const ALPHA = 0.05;

export function isSignificant(p: number): boolean {
  // 3 of 3 against 0 of 3 is exactly one in twenty, give or take rounding.
  return p <= ALPHA + 1e-12;
}

/** The logarithms of 0!, 1!, …, so that thousands of cases do not overflow. */
const logFactorials = [0];

function logChoose(n: number, k: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push(logFactorials[next - 1]! + Math.log(next));
  return logFactorials[n]! - logFactorials[k]! - logFactorials[n - k]!;
}

/** The sign test: the chance of at least `more` heads in `more + fewer` tosses of a fair coin. */
export function signTest(more: number, fewer: number): number {
  const tosses = more + fewer;
  let p = 0;
  for (let heads = more; heads <= tosses; heads++)
    p += Math.exp(logChoose(tosses, heads) - tosses * Math.LN2);
  return Math.min(p, 1);
}

/** Fisher's test, one-sided, on two arms of `repeats` trials each with these many passes. */
export function fisherTest(more: number, fewer: number, repeats: number): number {
  const passes = more + fewer;
  let p = 0;
  for (let own = more; own <= Math.min(repeats, passes); own++)
    p += Math.exp(
      logChoose(repeats, own) + logChoose(repeats, passes - own) - logChoose(2 * repeats, passes),
    );
  return Math.min(p, 1);
}

/** How many further cases must go the way of `more`, and none the other way, for the sign test to decide. */
export function flipsToSettle(more: number, fewer: number): number {
  let further = 0;
  while (!isSignificant(signTest(more + further, fewer))) further++;
  return further;
}
