import { isObject, member, type Json, type JsonObject } from '../formats/json.ts';
import { readTrace } from '../judge/trace.ts';
import type { Cassette } from './cassettes.ts';
import type { Answer, Conversation } from './model.ts';

/** Says again what a cassette's model said, whatever the results are now. Today's facts stand in for the old. */
export function recordedConversation({ start, events }: Cassette, facts: JsonObject): Conversation {
  const changes = Object.entries(start.facts)
    .map(([name, old]) => [old, member(facts, name)] as const)
    .filter(([old, now]) => now !== undefined && typeof old !== 'object' && old !== now);
  const byText = new Map(changes.map(([old, now]) => [String(old), String(now)]));
  const swapText = (text: string): string =>
    byText.get(text) ?? text.replace(/[\w-]+/g, (word) => byText.get(word) ?? word);
  const swap = (value: Json | undefined): Json | undefined => {
    if (Array.isArray(value)) return value.map((item) => swap(item)!);
    if (isObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, swap(item)]));
    return typeof value === 'string'
      ? swapText(value)
      : (changes.find(([old]) => old === value)?.[1] ?? value);
  };

  const { turns, calls } = readTrace(events);
  const answers = turns.map(({ type: _type, calls: _count, line, ...turn }, index): Answer => {
    const own = calls.filter((call) => call.line > line && call.line < (turns[index + 1]?.line ?? Infinity));
    return {
      kind: 'turn',
      turn: { ...turn, text: swapText(turn.text) },
      calls: own.map(({ id, tool, arguments: args, unparsable }) => ({
        id: String(id),
        tool,
        arguments: swap(args) as JsonObject,
        unparsable,
      })),
    };
  });
  return { next: async () => answers.shift()! };
}
