const FIRST_SLOTS = 2 ** 12;

/**
 * Which keys have been met, as 64-bit fingerprints outside the heap. A Set of the strings would cost a tenth of an
 * import's time, and hold every id of every transcript.
 */
export class SeenKeys {
  /** Open addressing, two words a slot. A high word of 0 marks a free one. */
  private words = new Int32Array(FIRST_SLOTS * 2);
  private size = 0;

  /** Whether the key is new. */
  add(key: string): boolean {
    let low = 0x811c9dc5 | 0;
    let high = key.length;
    for (let at = 0; at < key.length; at++) {
      const unit = key.charCodeAt(at);
      low = Math.imul(low ^ unit, 0x01000193);
      high = Math.imul(high ^ unit, 0x5bd1e995);
      high ^= high >>> 15;
    }
    if (!this.put(low, high || 1)) return false;
    if (++this.size * 4 > this.words.length) this.grow();
    return true;
  }

  private put(low: number, high: number): boolean {
    const { words } = this;
    const mask = words.length - 1;
    let at = (high << 1) & mask;
    for (; words[at + 1] !== 0; at = (at + 2) & mask)
      if (words[at] === low && words[at + 1] === high) return false;
    words[at] = low;
    words[at + 1] = high;
    return true;
  }

  private grow(): void {
    const old = this.words;
    this.words = new Int32Array(old.length * 4);
    for (let at = 0; at < old.length; at += 2) if (old[at + 1] !== 0) this.put(old[at]!, old[at + 1]!);
  }
}
