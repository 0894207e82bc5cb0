import { isObject, member, type Json, type JsonObject } from '../../formats/json.ts';
import { misfits, type Misfit } from '../schema/misfit.ts';
import { resolveRef } from '../schema/refs.ts';
import { typesOf } from '../schema/types.ts';

/** Ends loops, and references that double the work. */
const MAX_PARTS = 2000;

const listed = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

/** A tool's input schema or a part of it, seen through its references and combinators. */
export class Parameter {
  /** Every schema that may judge this value. */
  private readonly parts = new Set<JsonObject>();
  private known?: Map<string, Parameter>;
  private ofItems?: Parameter;

  constructor(
    private readonly schema: Json | undefined,
    private readonly root: Json = schema ?? {},
  ) {
    if (isObject(schema)) this.parts.add(schema);
    for (const part of this.parts) {
      const others = [this.target(part), part.allOf, part.anyOf, part.oneOf, part.then, part.else].flat();
      if (this.parts.size < MAX_PARTS) for (const other of others) if (isObject(other)) this.parts.add(other);
    }
  }

  get description(): string | undefined {
    return this.valuesOf('description').find((text) => typeof text === 'string');
  }

  get types(): string[] {
    return [...new Set([...this.parts].flatMap(typesOf))];
  }

  get choices(): Json[] {
    return [...new Set([...this.valuesOf('const'), ...this.valuesOf('enum').flatMap(listed)])];
  }

  get properties(): ReadonlyMap<string, Parameter> {
    if (this.known) return this.known;
    const schemas = new Map<string, Json[]>();
    for (const [name, schema] of this.valuesOf('properties').filter(isObject).flatMap(Object.entries)) {
      schemas.set(name, [...(schemas.get(name) ?? []), schema as Json]);
    }
    return (this.known = new Map([...schemas].map(([name, all]) => [name, this.either(all)])));
  }

  get items(): Parameter {
    const isTuple = this.valuesOf('prefixItems').length > 0;
    return (this.ofItems ??= this.either(isTuple ? [] : this.valuesOf('items').filter(isObject)));
  }

  /** Whether members other than `properties` are meant to be sent. */
  get isOpen(): boolean {
    const extras = ['additionalProperties', 'unevaluatedProperties', 'patternProperties'].flatMap((keyword) =>
      this.valuesOf(keyword),
    );
    const isUnresolved = [...this.parts].some((part) => part.$ref !== undefined && !this.target(part));
    if (isUnresolved || extras.some((extra) => extra !== false)) return true;
    const isListed = this.schema === this.root ? this.valuesOf('properties').length : this.properties.size;
    return extras.length === 0 && !isListed;
  }

  /** False only where no value of the type fits. */
  admits(type: string): boolean {
    const isLeaf = (part: JsonObject): boolean =>
      !(part.anyOf ?? part.oneOf ?? part.allOf ?? this.target(part));
    const isUntyped = [...this.parts].some(
      (part) => isLeaf(part) && typesOf(part).length === 0 && !part.enum,
    );
    const own = isObject(this.schema) ? typesOf(this.schema) : [];
    const types = own.length > 0 ? own : isUntyped ? [] : this.types;
    return types.length === 0 || types.some((each) => each.replace('integer', 'number') === type);
  }

  misfits(value: Json): Misfit[] {
    return misfits(value, this.schema, this.root);
  }

  /** The branch for one value of a member, as a dispatching tool has one for each action; else all of it. */
  where(key: string, value: Json): Parameter {
    const picks = (part: Json | undefined): boolean =>
      new Parameter(member(member(part, 'properties'), key), this.root).choices.includes(value);
    for (const part of this.parts) {
      if (part !== this.schema && picks(part)) return new Parameter(part, this.root);
      if (picks(part.if) && part.then) return new Parameter(part.then, this.root);
    }
    return this;
  }

  private either(schemas: Json[]): Parameter {
    return new Parameter(schemas.length > 1 ? { anyOf: schemas } : schemas[0], this.root);
  }

  private target({ $ref }: JsonObject): Json | undefined {
    return typeof $ref === 'string' ? resolveRef(this.root, $ref) : undefined;
  }

  private valuesOf(keyword: string): Json[] {
    return [...this.parts].map((part) => part[keyword]).filter((value) => value !== undefined);
  }
}
