import { isObject, type Json, type JsonObject } from '../../formats/json.ts';
import { objectOf, objectsOf, stringOf } from '../content.ts';

export interface Span {
  trace: string;
  id?: string;
  parent?: string;
  name: string;
  /** In milliseconds. NaN if unknown. */
  start: number;
  end: number;
  failed: boolean;
  statusMessage?: string;
  /** Only those that we read. */
  attributes: JsonObject;
  /** Characters of text held. */
  size: number;
}

const WANTED = /^(?:gen_ai\.(?!tool\.de|system_instructions)|mcp\.method\.name|error\.type)/;

/** The spans of an OTLP export, or one span as the SDKs' console exporters print it. */
export function spansIn(record: JsonObject): Span[] | undefined {
  const resources = record.resourceSpans ?? record.resource_spans;
  if (Array.isArray(resources)) {
    return objectsOf(resources)
      .flatMap((resource) => objectsOf(resource.scopeSpans ?? resource.scope_spans))
      .flatMap(({ spans }) => objectsOf(spans).map(spanOf));
  }
  if (typeof record.attributes !== 'object') return undefined;
  const span = spanOf(record);
  return span.trace || Object.keys(span.attributes).length > 0 ? [span] : undefined;
}

function spanOf(raw: JsonObject): Span {
  const [context, status] = [objectOf(raw.context), objectOf(raw.status)];
  const attributes: JsonObject = {};
  let size = 0;
  const keep = (key: string, value: Json): void => {
    attributes[key] = value;
    size += typeof value === 'string' ? value.length : 0;
  };
  if (isObject(raw.attributes)) {
    for (const [key, value] of Object.entries(raw.attributes)) if (WANTED.test(key)) keep(key, value ?? null);
  }
  for (const { key, value } of objectsOf(raw.attributes))
    if (typeof key === 'string' && WANTED.test(key)) keep(key, plain(value));
  const code = status.code ?? status.status_code;
  return {
    trace: stringOf(raw.traceId ?? raw.trace_id ?? context.trace_id) ?? '',
    id: stringOf(raw.spanId ?? raw.span_id ?? context.span_id ?? raw.id),
    parent: stringOf(raw.parentSpanId ?? raw.parent_span_id ?? raw.parent_id ?? raw.parentId),
    name: stringOf(raw.name) ?? '',
    start: timeOf(raw.startTimeUnixNano ?? raw.start_time_unix_nano ?? raw.start_time),
    end: timeOf(raw.endTimeUnixNano ?? raw.end_time_unix_nano ?? raw.end_time),
    failed:
      code === 2 ||
      code === '2' ||
      code === 'STATUS_CODE_ERROR' ||
      code === 'ERROR' ||
      Boolean(attributes['error.type']),
    statusMessage: stringOf(status.message ?? status.description),
    attributes,
    size,
  };
}

/** Nanoseconds or a date. */
function timeOf(value: Json | undefined): number {
  if (typeof value !== 'string' && typeof value !== 'number') return NaN;
  return Number(value) / 1e6 || Date.parse(String(value));
}

/** OTLP wraps each value in an object that names its type. */
function plain(value: Json | undefined): Json {
  if (!isObject(value)) return value ?? null;
  const scalar = value.stringValue ?? value.string_value ?? value.boolValue ?? value.doubleValue;
  if (scalar !== undefined) return scalar;
  const integer = value.intValue ?? value.int_value;
  if (integer !== undefined) return Number(integer);
  if (isObject(value.arrayValue)) return objectsOf(value.arrayValue.values).map(plain);
  if (!isObject(value.kvlistValue)) return null;
  return Object.fromEntries(objectsOf(value.kvlistValue.values).map((pair) => [pair.key, plain(pair.value)]));
}
