import type { Json, JsonObject } from '../../formats/json.ts';
import type { Likeness } from './likeness.ts';
import { areApart, shapesOf, type Shape } from './shapes.ts';

/** Keywords that are only compared for likeness, in the groups that act together, with the type that they judge. */
const OPAQUE: readonly { keywords: string[]; type?: string }[] = [
  { keywords: ['not'] },
  { keywords: ['if', 'then', 'else'] },
  { keywords: ['$dynamicRef', '$recursiveRef'] },
  { keywords: ['contains', 'minContains', 'maxContains'], type: 'array' },
  { keywords: ['dependentSchemas'], type: 'object' },
  { keywords: ['dependencies'], type: 'object' },
];
const UNEVALUATED: Record<string, string> = { object: 'unevaluatedProperties', array: 'unevaluatedItems' };

/** Finds the keywords whose effect we do not work out. */
export class UnreadKeywords {
  private readonly overlapping = new Map<JsonObject, Map<string, boolean>>();

  constructor(private readonly likeness: Likeness) {}

  /** By a label that is equal where they say the same. */
  in(shape: Shape, type: string): Map<string, string> {
    const { likeness } = this;
    const found = new Map<string, string>();
    for (const part of shape.parts) {
      const note = (keywords: string[]): unknown =>
        found.set(
          JSON.stringify(keywords.map((each) => [each, likeness.keywordLabel(part, each)])),
          keywords[0]!,
        );
      for (const { keywords, type: judged = type } of OPAQUE)
        if (judged === type && keywords.some((keyword) => keyword in part)) note(keywords);
      if ('$ref' in part && likeness.target(part) === undefined) note(['$ref']);
      if (Array.isArray(part.oneOf) && this.overlaps(part, type)) note(['oneOf']);
      // What counts as evaluated depends on every other keyword.
      const unevaluated = UNEVALUATED[type];
      if (unevaluated && unevaluated in part) found.set(likeness.label(part), unevaluated);
    }
    return found;
  }

  /** Only where no value fits two of its branches does `oneOf` mean what `anyOf` does. */
  private overlaps(part: JsonObject, type: string): boolean {
    const byType = this.overlapping.get(part) ?? new Map<string, boolean>();
    this.overlapping.set(part, byType);
    if (!byType.has(type)) {
      const { oneOf, required } = part;
      const branches = (oneOf as Json[]).map((branch) => shapesOf([branch, { required }], this.likeness));
      const types = type === 'number' ? ['number', 'integer'] : [type];
      const meet = (a: Shape, b: Shape): boolean =>
        types.some((each) => !areApart(a, b, each, this.likeness));
      byType.set(
        type,
        branches.some((own, index) =>
          own.some((a) => branches.slice(0, index).some((all) => all.some((b) => meet(a, b)))),
        ),
      );
    }
    return byType.get(type)!;
  }
}
