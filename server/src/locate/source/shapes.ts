// Tells whether a schema's code has changed since a check. Only a new check shows what it then serves.
import type { Finding } from '../../formats/finding.ts';
import type { SourceRecord } from '../../formats/source-record.ts';
import { contains, sourceOf, type Place } from './model.ts';
import type { SourceMap } from './source-map.ts';
import type { Spot } from './spot.ts';

type Shapes = SourceRecord['shapes'];

/** The words that come and go with a description. */
const DESCRIBING = /^(describe|\w*description|Annotated|Field|jsonschema|mcp)$/i;

export function shapesOf(map: SourceMap): Shapes {
  const shapes: Shapes = {};
  const schemas: { pointer: string; place: Place; descriptions: Place[] }[] = [];
  let open: typeof schemas = [];
  map.survey((pointer, _, spot) => {
    const place = spot?.role === 'schema' ? ownCode(spot) : undefined;
    if (!place || place.module.source.generated) return;
    const schema = { pointer, place, descriptions: [] };
    schemas.push(schema);
    open = [...open.filter((outer) => pointer.startsWith(`${outer.pointer}/`)), schema];
    const description = spot!.child('description')?.found.value;
    for (const outer of open)
      if (description && contains(outer.place, description)) outer.descriptions.push(description);
  });
  for (const { pointer, place, descriptions } of schemas) {
    let [code, start] = ['', place.start];
    for (const description of descriptions.sort((a, b) => a.start - b.start)) {
      code += `${sourceOf({ ...place, start, end: description.start })} `;
      start = description.end;
    }
    const words = (code + sourceOf({ ...place, start })).match(/[\p{L}\p{N}_$]+/gu) ?? [];
    // A shorthand spells its name twice once it is described.
    shapes[pointer] = words
      .filter((word, index) => !DESCRIBING.test(word) && word !== words[index - 1])
      .join(' ');
  }
  return shapes;
}

function ownCode({ found, node }: Spot): Place | undefined {
  return found.isImplied ? undefined : node?.kind === 'record' ? node : (found.entry ?? found.value);
}

/** Findings on a description stand, as descriptions are linted as they are typed. */
export function outdatedBy(then: Shapes, now: Shapes): (finding: Finding) => boolean {
  return ({ pointer = '', patches }) => {
    if (pointer.endsWith('/description')) return false;
    let schema = pointer;
    while (schema && !Object.hasOwn(then, schema)) schema = schema.slice(0, schema.lastIndexOf('/'));
    const asksForWords = patches?.some(({ cursor }) => cursor?.endsWith('/description'));
    return schema !== '' && then[schema] !== now[schema] && !(asksForWords && schema in now);
  };
}
