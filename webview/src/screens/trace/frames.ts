import { isObject, member, parsed, type Json } from '../../../../server/src/formats/json.ts';
import type { Row } from './timeline.ts';

const PREVIEW_LENGTH = 300;
/** A longer frame would be felt in scrolling, were it parsed. */
const PARSED_LENGTH = 20_000;
/** All before the payload: the label has told the method already. */
const ENVELOPE = /^.*?(?:"(?:params|result|error)":\s*|$)/s;

const previews = new WeakMap<Row, string>();

/** The start of what a row says. Of a frame, that is its payload. */
export function previewOf(row: Row): string {
  if (!previews.has(row)) {
    const { event, text } = row;
    const whole = event.type === 'frame' && event.kind !== 'noise' ? payloadOf(text, row.label) : text;
    previews.set(row, whole.slice(0, PREVIEW_LENGTH).replace(/\s+/g, ' '));
  }
  return previews.get(row)!;
}

function payloadOf(text: string, label: string): string {
  const frame = text.length <= PARSED_LENGTH ? parsed(text) : undefined;
  if (!isObject(frame)) return text.slice(0, PREVIEW_LENGTH).replace(ENVELOPE, '');
  const { params, result, error } = frame;
  if (isObject(error) && typeof error.message === 'string')
    return `${error.message} (${JSON.stringify(error.code)})`;
  const payload = params ?? result ?? error;
  if (!isObject(payload)) return JSON.stringify(payload) ?? '';
  if (label.startsWith('tools/call')) {
    if (params !== undefined) return JSON.stringify(payload.arguments) ?? '';
    const [said] = resultTexts(frame);
    if (said) return said;
  }
  const { _meta, ...rest } = payload;
  return Object.keys(rest).length > 0 ? JSON.stringify(rest) : '';
}

/** What a tool's reply says in words. */
export function resultTexts(frame: Json | undefined): string[] {
  const content = member(member(frame, 'result'), 'content');
  const texts = Array.isArray(content) ? content.map((block) => member(block, 'text')) : [];
  return texts.filter((text) => typeof text === 'string');
}

/** A request's reply, or a reply's request. Several may be under way at once, so it is seldom the next row. */
export function partnerOf(row: Row, rows: readonly Row[]): Row | undefined {
  const { event } = row;
  if (event.type !== 'frame' || event.kind === 'noise' || event.kind === 'notification') return undefined;
  const id = member(parsed(event.text), 'id');
  if (id === undefined) return undefined;
  const isRequest = event.kind === 'request';
  const step = isRequest ? 1 : -1;
  for (let at = row.index + step; at >= 0 && at < rows.length; at += step) {
    const other = rows[at]!.event;
    if (other.type !== 'frame' || other.session !== event.session || other.label !== event.label) continue;
    if (other.direction === event.direction || (other.kind === 'request') === isRequest) continue;
    if (member(parsed(other.text), 'id') === id) return rows[at];
  }
  return undefined;
}
