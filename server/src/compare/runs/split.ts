/** Dealt out in the order of the ids, so neither the files' order nor the machine's locale moves a case. */
export function idsOfShard(ids: readonly string[], shard: { index: number; count: number }): Set<string> {
  return new Set(ids.toSorted().filter((_, at) => at % shard.count === shard.index - 1));
}
