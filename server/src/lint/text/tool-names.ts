import { distance } from 'fastest-levenshtein';
import { fold, nearestName } from '../../formats/suggest.ts';
import type { Tool } from '../tool.ts';
import { sharing } from './groups.ts';
import { styleOf, type NameStyle } from './mentions.ts';
import type { Reference } from './tool-references.ts';
import { verbOfName } from './verbs.ts';
import { contentWords, singular, wordsOf } from './words.ts';
import { meaningOf } from './likeness.ts';

/** Each costs a pass over all names, which must not make a large catalog quadratic. */
const MOST_SEARCHES = 20;

/** What is said of tools, and not of fields or settings. */
const OF_A_TOOL = /\b(?:unlike|(?:used|called|run) (?:after|before)|pass\w* (?:\w+ ){0,2}to)\s+$/i;
/** Tools that others take a value from. */
const YIELDS = /^(?:get|list|search|find|fetch|lookup|create|generate|calculate|compute)$/;

/** What stands before the first dot of a name, if it has one, and what follows the last. */
function partsOf(name: string): [namespace: string, action: string] {
  const parts = name.split('.');
  return [parts.length > 1 ? singular(parts[0] ?? '') : '', parts.at(-1) ?? ''];
}

/** The names of a catalog's tools, and the habits that they show. */
class ToolNames {
  private readonly exact: ReadonlySet<string>;
  /** By folded name, also without the first or last word, which many catalogs give to every tool. */
  private readonly loose = new Map<string, string>();
  private readonly styles = new Set<NameStyle>();
  private readonly namespaces = new Set<string>();
  private readonly firstWords = new Set<string>();
  private readonly lastWords = new Set<string>();
  /** Words that most names start or end with: the "git" of git_log, the "tool" of route_tool. */
  private readonly prefix?: string;
  private readonly suffix?: string;
  private readonly guesses = new Map<string, string | undefined>();

  constructor(readonly list: readonly string[]) {
    this.exact = new Set(list);
    const split = list.map((name) => wordsOf(name).map(singular));
    const usual = (at: number): string | undefined =>
      sharing(split, (words) => words.at(at))
        .find((group) => group.length > list.length * 0.6)?.[0]
        ?.at(at);
    const [prefix, suffix] = [usual(0), usual(-1)];
    this.prefix = prefix && !verbOfName(prefix) ? prefix : undefined;
    this.suffix = suffix === 'tool' ? suffix : undefined;
    for (const [index, name] of list.entries()) {
      const words = wordsOf(name);
      this.firstWords.add(split[index]?.[0] ?? '');
      this.lastWords.add(split[index]?.at(-1) ?? '');
      const [namespace, action] = partsOf(name);
      this.styles.add(styleOf(action));
      if (namespace) this.namespaces.add(namespace);
      if (words.length < 3) continue;
      if (verbOfName(name)?.word !== words[0]) this.loose.set(words.slice(1).join(''), name);
      if (this.suffix) this.loose.set(words.slice(0, -1).join(''), name);
    }
    for (const name of list) this.loose.set(fold(name), name);
  }

  has(name: string): boolean {
    return this.exact.has(name);
  }

  /** The tool that has this name but for its spelling, prefix or suffix. */
  respelt(name: string): string | undefined {
    return this.loose.get(fold(name));
  }

  /** The weaker the cue in the prose, the more a name must resemble those of this catalog. */
  isMeantAsTool({ name, cue, style, words, verb, isQuoted, lead }: Reference): boolean {
    if (style === 'dotted') return this.isDottedTool(name, cue);
    if (cue === 'tool') return style !== 'word' || !this.respelt(name);
    const isUsed = cue === 'call' || cue === 'use';
    const fitsStyle =
      this.styles.has(style) || (style === 'snake' && this.styles.size === 1 && this.styles.has('word'));
    if (this.respelt(name)) return isUsed || (fitsStyle && (cue !== 'none' || verb !== undefined));
    if (!fitsStyle) return false;

    const [first = '', last = ''] = [words[0], words.at(-1)];
    if (last === this.suffix) return true;
    if (first === this.prefix) return isUsed || verb !== undefined;
    const startsAlike = this.firstWords.has(first);
    const endsAlike = this.lastWords.has(last);
    if (cue === 'none') return verb === 'first' && startsAlike && (endsAlike || first === 'get');
    // Hyphens and humps are common in prose and in upstream APIs, so more is asked of them.
    if (style !== 'snake')
      return verb !== undefined && (startsAlike || cue === 'call' || (isQuoted && isUsed));
    if (cue === 'call') return true;
    if (verb === 'first')
      return (
        isUsed || cue === 'see' || startsAlike || endsAlike || YIELDS.test(first) || OF_A_TOOL.test(lead)
      );
    return verb === 'later' && (startsAlike || (isUsed && endsAlike) || /^(?:search|lookup)$/.test(last));
  }

  /** Files, hosts and fields have dots too, so the catalog must have the name, or others like it. */
  private isDottedTool(name: string, cue: Reference['cue']): boolean {
    const isCalled = cue === 'tool' || cue === 'call';
    if (this.respelt(name)) return isCalled || (this.namespaces.size > 0 && cue !== 'none');
    const [namespace, action] = partsOf(name);
    const acts = verbOfName(action) !== undefined;
    if (this.namespaces.has(namespace)) return isCalled || (acts && cue !== 'none');
    return this.namespaces.size > 0 && (cue === 'tool' || (isCalled && acts));
  }

  /** The tool that a wrong name most likely means. */
  guess(name: string): string | undefined {
    const respelt = this.respelt(name);
    if (respelt) return respelt;
    if (!this.guesses.has(name) && this.guesses.size < MOST_SEARCHES)
      this.guesses.set(name, this.search(name));
    return this.guesses.get(name);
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
    const sense = (each: string): string | undefined => meaningOf(verbOfName(each)?.word ?? '')[0];
    const synonyms = reworded.filter((each) => sense(each) === sense(name));
    if (verb && synonyms.length === 1) return synonyms[0];
    const isMany = (each: string): boolean => /[^su]s$/.test(each);
    const alike = reworded.filter((each) => isMany(each) === isMany(name));
    if (verb?.effect === 'read' && alike.length === 1) return alike[0];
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
