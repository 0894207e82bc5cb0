import { perTool, type Tool } from '../tool.ts';
import { contentWords } from './words.ts';

const SYNONYMS = new Map(
  [
    'get fetch retrieve return read obtain show',
    'search find lookup look query',
    'delete remove',
    'update modify edit change',
    'create make',
    'detail information info',
    'match matching',
  ].flatMap((line) => line.split(' ').map((word, _, [first = '']): [string, string] => [word, first])),
);

/** Content words, with one word standing for all its synonyms. */
export function meaningOf(text: string): string[] {
  return contentWords(text).map((word) => SYNONYMS.get(word) ?? word);
}

const COMPARED_LENGTH = 2000;

export const descriptionMeaning = perTool(
  (tool: Tool): ReadonlySet<string> => new Set(meaningOf(tool.description.slice(0, COMPARED_LENGTH))),
);

/** The description as a reader takes it in: case, spacing and a final full stop make no difference. */
export const wordingOf = perTool((tool: Tool): string =>
  tool.description.toLowerCase().replace(/\s+/g, ' ').trim().replace(/\.$/, ''),
);

const BANDS = 6;

function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}

function least(hashes: readonly number[], seed: number): number {
  let result = Infinity;
  for (const hash of hashes) {
    const mixed = Math.imul(hash ^ Math.imul(seed + 1, 0x9e3779b1), 0x85ebca6b);
    result = Math.min(result, Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 2);
  }
  return result;
}

/** MinHash: two descriptions that share three words in four also share a band, 99 times in 100. */
const bandsOf = perTool((tool: Tool): number[] => {
  const hashes = [...descriptionMeaning(tool)].map(hashOf);
  if (hashes.length < 2) return [];
  return Array.from(
    { length: BANDS },
    (_, band) => least(hashes, band) ^ (least(hashes, band + BANDS) >>> 1),
  );
});

/** Calls `visit` on pairs that may be alike, earlier tool first: a few for each tool, and never all pairs. */
export function forLikelyPairs(tools: readonly Tool[], visit: (earlier: Tool, later: Tool) => void): void {
  const latest = new Map<number, Tool>();
  for (const tool of tools) {
    let visited: Tool | undefined;
    for (const band of bandsOf(tool)) {
      const other = latest.get(band);
      if (other && other !== visited && other !== tool) visit(other, tool);
      visited = other ?? visited;
      latest.set(band, tool);
    }
  }
}
