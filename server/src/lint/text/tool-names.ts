import { distance } from 'fastest-levenshtein';
import { nearestName } from '../../formats/suggest.ts';
import type { Tool } from '../tool.ts';
import { styleOf, type NameStyle } from './mentions.ts';
import { verbOfName } from './verbs.ts';
import { contentWords, fold, wordsOf } from './words.ts';

/** Each costs a pass over all names, which must not make a large catalog quadratic. */
const MOST_SEARCHES = 20;

/** The names of a catalog's tools, and the habits that they show. */
export class ToolNames {
  private readonly exact: ReadonlySet<string>;
  /** By folded name, also without the first or last word, which many catalogs give to every tool. */
  private readonly loose = new Map<string, string>();
  private readonly firstWords = new Set<string>();
  private readonly styles = new Set<NameStyle>();
  private readonly guesses = new Map<string, string | undefined>();

  constructor(readonly list: readonly string[]) {
    this.exact = new Set(list);
    const split = list.map(wordsOf);
    const isCommon = (at: number): boolean =>
      split.filter((words) => words.at(at) === split[0]?.at(at)).length > list.length * 0.8;
    const hasSuffix = list.length > 1 && isCommon(-1);
    split.forEach((words, index) => {
      const name = list[index] ?? '';
      this.firstWords.add(words[0] ?? '');
      this.styles.add(styleOf(name));
      if (words.length < 3) return;
      if (verbOfName(name)?.word !== words[0]) this.loose.set(words.slice(1).join(''), name);
      if (hasSuffix) this.loose.set(words.slice(0, -1).join(''), name);
    });
    for (const name of list) this.loose.set(fold(name), name);
  }

  has(name: string): boolean {
    return this.exact.has(name);
  }

  /** The tool that has this name but for its spelling, prefix or suffix. */
  respelt(name: string): string | undefined {
    return this.loose.get(fold(name));
  }

  usesStyle(style: NameStyle): boolean {
    return this.styles.has(style) || (style === 'snake' && this.styles.size === 1 && this.styles.has('word'));
  }

  startsSome(word: string): boolean {
    return this.firstWords.has(word);
  }

  /** The tool that a wrong name most likely means. */
  guess(name: string): string | undefined {
    if (!this.guesses.has(name) && this.guesses.size < MOST_SEARCHES)
      this.guesses.set(name, this.search(name));
    return this.respelt(name) ?? this.guesses.get(name);
  }

  private search(name: string): string | undefined {
    const verb = verbOfName(name);
    const nouns = contentWords(name).filter((word) => word !== verb?.word);
    const sameKind = this.list.filter((each) => verbOfName(each)?.effect === verb?.effect);
    const sameThing = sameKind.filter((each) => contentWords(each).includes(nouns.at(-1) ?? ''));
    // Any reader of the same thing is a fair guess. A writer must be nearly the same name.
    if (sameThing.length === 1 && verb?.effect === 'read') return sameThing[0];
    const reworded = sameThing.filter((each) => nouns.every((noun) => contentWords(each).includes(noun)));
    if (reworded.length === 1) return reworded[0];
    const nearest = nearestName(name, this.list);
    return nearest && distance(fold(nearest), fold(name)) <= 2 ? nearest : undefined;
  }
}

let last: ToolNames | undefined;

/** Most keystrokes change no name, so the last index is kept. */
export function namesOf(tools: readonly Tool[]): ToolNames {
  const list = last?.list;
  if (!last || list?.length !== tools.length || tools.some((tool, index) => tool.name !== list[index])) {
    last = new ToolNames(tools.map((tool) => tool.name));
  }
  return last;
}
