import { perTool, type Tool } from '../tool.ts';
import { openingOf, singular, wordSet, wordsOf } from './words.ts';
import { perText } from './per-text.ts';

/** `unsure` verbs change something on some servers and only compute or look on others. */
type Effect = 'read' | 'unsure' | 'add' | 'change' | 'destroy';

const VERBS: Record<Effect, string> = {
  read: `get list search find read fetch retrieve query describe show view lookup look count inspect
    browse return check validate verify compare diff calculate compute estimate explain analyze analyse preview
    discover scan`,
  unsure: `run execute exec eval evaluate invoke call start launch stop apply merge commit push pull sync import
    save store install register schedule book order buy pay charge refund transfer approve reject accept
    decline close reopen mark clear flush copy clone fork put post patch scale click press type fill drag
    navigate login logout subscribe unsubscribe follow unfollow like share notify forward comment
    manage toggle switch change configure lock unlock pause resume retry rerun restore rollback checkout
    attach detach unlink mute ban grant provision record upgrade migrate increment rotate download
    pin unpin unset dismiss snooze init initialize connect disconnect reconnect
    reserve place withdraw deposit redeem enroll renew sell vote suspend adjust turn empty shutdown unregister extend waive forget expire redact
    retire reorder reassign reschedule unshare unblock rebase unmerge reauthorize`,
  add: 'create add insert append upload send publish submit invite reply deploy',
  change: `update edit modify set write upsert replace overwrite rename move assign unassign enable disable
    activate deactivate archive unarchive cancel restart reboot reset revert unpublish redeploy`,
  destroy: `delete remove drop destroy purge erase truncate wipe uninstall revoke terminate kill prune rm del discard
    expunge shred evict decommission deprovision deregister`,
};

const EFFECTS = new Map(
  Object.entries(VERBS).flatMap(([effect, words]) =>
    [...wordSet(words)].map((word): [string, Effect] => [word, effect as Effect]),
  ),
);

export interface Verb {
  word: string;
  effect: Effect;
  /** The words that follow it. */
  object: string[];
}

export function verbAt(words: readonly string[], index: number): Verb | undefined {
  const word = words[index] ?? '';
  const effect = EFFECTS.get(word);
  return effect && { word, effect, object: words.slice(index + 1) };
}

export function writes(verb: Verb | undefined): boolean {
  return verb !== undefined && verb.effect !== 'read' && verb.effect !== 'unsure';
}

const LONGEST_NAME = 200;

/** The first verb decides, as later ones are nouns: get_merge_request, create_task_list. */
export const verbOfName = perText((name): Verb | undefined => {
  const words = wordsOf(name.slice(0, LONGEST_NAME));
  // A description says "Returns…" of a result. In a name, it is goods that are returned.
  const verbs = words.flatMap((word, index) => (word === 'return' ? [] : (verbAt(words, index) ?? [])));
  const [first, last] = [verbs[0], verbs.at(-1)];
  // In post_search and merge_request_list, the first is an HTTP method or a noun.
  return first?.effect === 'unsure' && first.word !== 'mark' && last?.effect === 'read' && !last.object.length
    ? last
    : first;
});

const LEAD_IN =
  wordSet(`use this tool function endpoint to will a the that which it can be used is allows lets
  you for permanently irreversibly immediately recursively forcibly completely safely bulk batch`);

/** The verb that a sentence opens with: "Deletes…", "Use this tool to delete…". */
function verbOfSentence(sentence: string): Verb | undefined {
  const words = wordsOf(sentence);
  const index = words.findIndex((word) => !LEAD_IN.has(word));
  const isNoun = index < 0 || /^(?:a|the|this)$/.test(words[index - 1] ?? '');
  return isNoun ? undefined : verbAt([singular(words[index] ?? ''), ...words.slice(index + 1)], 0);
}

interface ToolVerbs {
  opening: string;
  named?: Verb;
  described?: Verb;
}

export const verbsOf = perTool((tool: Tool): ToolVerbs => {
  const opening = openingOf(tool.description);
  return { opening, named: verbOfName(tool.name), described: verbOfSentence(opening) };
});
