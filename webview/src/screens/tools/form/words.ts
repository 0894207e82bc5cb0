import { shapesOf, type Option, type Shape } from '../../../../../server/src/formats/form/shapes.ts';
import type { Json } from '../../../../../server/src/formats/json.ts';
import { clip, listOf } from '../../../../../server/src/formats/words.ts';

const LIMITS = {
  minimum: '≥ #',
  exclusiveMinimum: '> #',
  maximum: '≤ #',
  exclusiveMaximum: '< #',
  multipleOf: 'in steps of #',
  minLength: 'length ≥ #',
  maxLength: 'length ≤ #',
  minItems: '# or more',
  maxItems: '# at most',
};

/** The type and the limits of a field, as "integer · ≥ 1 · ≤ 50". */
export function factsOf({ kind, schema }: Shape): string[] {
  const limits = Object.entries(LIMITS).flatMap(([keyword, words]) => {
    const limit = schema[keyword];
    // Zod bounds every integer by the largest that is safe.
    return typeof limit === 'number' && Math.abs(limit) < Number.MAX_SAFE_INTEGER
      ? words.replace('#', String(limit))
      : [];
  });
  const type = kind === 'choice' ? schema.type : kind === 'json' ? 'JSON' : kind;
  const form = schema.format ?? (typeof schema.pattern === 'string' && `/${clip(schema.pattern, 60)}/`);
  return [type, form, ...limits, schema.deprecated === true && 'deprecated'].filter(
    (fact) => typeof fact === 'string',
  );
}

/** What tells a branch of a union from the others. */
export function branchName(root: Json, shape: Shape, all: Shape[]): string {
  const { title } = shape.schema;
  if (typeof title === 'string' && all.filter(({ schema }) => schema.title === title).length === 1)
    return title;
  if (shape.kind === 'choice') return clip(shape.options.map(({ label }) => label).join(' | '), 60);
  if (shape.kind === 'array') return `array of ${shapesOf(root, shape.schema.items)[0]!.kind}`;
  if (shape.kind !== 'object') return factsOf(shape).join(' ');
  const tag = tagOf(root, shape);
  if (tag) return `${tag.name}: ${tag.label}`;
  const names = shape.required.length > 0 ? shape.required : Object.keys(shape.properties);
  return names.length > 0 ? `with ${listOf(names, 3)}` : 'object';
}

/** An object's first member that has only one value. */
export function tagOf(root: Json, shape: Shape): (Option & { name: string }) | undefined {
  for (const [name, property] of Object.entries(shape.kind === 'object' ? shape.properties : {})) {
    const [first] = shapesOf(root, property);
    if (first?.kind === 'choice' && first.options.length === 1) return { name, ...first.options[0]! };
  }
  return undefined;
}
