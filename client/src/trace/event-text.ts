import { member, type Json } from '../../../server/src/formats/json.ts';

/** What an event of a trace or cassette says, or else all of it as JSON. */
export function eventText(event: unknown): string {
  const inner = member(event as Json, 'event') ?? (event as Json);
  const text = member(inner, 'text');
  return typeof text === 'string' && text !== '' ? text : JSON.stringify(inner, null, 2);
}
