// Walks the source in step with the catalog's JSON.
import { isObject, member, type Json } from '../../formats/json.ts';
import type { Declaration } from './declaration.ts';
import { descriptionOf } from './description-spot.ts';
import { fieldsNamed, isMirror, plainKey, propertiesOf, type Field } from './fields.ts';
import { lastName, type Entry, type Node, type Place, type Rec, type Site } from './model.ts';
import { parametersOf } from './parameters-spot.ts';
import type { Part, Values } from './values.ts';
import { agreement, wordingOf, type Wording } from './wording.ts';

export type Role = 'item' | 'schema' | 'properties' | 'branches' | 'value';

interface Found {
  /** What to underline where the fault is the member's name or something that it lacks. */
  label: Place;
  value?: Node;
  entry?: Entry;
  holder?: Site;
  parts?: Part[];
  /** The source has no step of its own for this one, as zod has none for the `anyOf` of `.nullable()`. */
  isImplied?: boolean;
}

const SUBSCHEMA = /^(items|additionalProperties|not|contains|propertyNames|if|then|else)$/;
const BRANCHES = /^(anyOf|oneOf|allOf|prefixItems)$/;

/** The source of one value in the catalog. */
export class Spot {
  private readonly children = new Map<string, Spot | undefined>();
  private knownParts?: Part[];
  private knownWording?: Wording;
  private properties?: Map<string, Field[]>;

  private constructor(
    readonly values: Values,
    readonly role: Role,
    readonly served: Json | undefined,
    readonly found: Found,
    readonly declaration?: Declaration,
  ) {}

  static ofItem(declaration: Declaration, served: Json, values: Values): Spot {
    return new Spot(values, 'item', served, { label: declaration.name }, declaration);
  }

  static ofField(
    { entry, holder }: Field,
    served: Json | undefined,
    values: Values,
    role: Role = 'value',
  ): Spot {
    return new Spot(values, role, served, { label: entry.key, value: entry.value, entry, holder });
  }

  get parts(): Part[] {
    const { parts, entry, value } = this.found;
    return (this.knownParts ??=
      parts ??
      (this.declaration ? this.itemParts(this.declaration) : this.values.parts([value, entry?.type])));
  }

  /** The value with names followed. */
  get node(): Node | undefined {
    return this.found.value && this.values.resolve(this.found.value);
  }

  get wording(): Wording {
    return (this.knownWording ??= this.found.value ? wordingOf(this.found.value, this.values) : []);
  }

  child(step: string): Spot | undefined {
    if (!this.children.has(step)) this.children.set(step, this.find(step, member(this.served, step)));
    return this.children.get(step);
  }

  /** This spot's type, as the `$defs` entry that it refers to. */
  asDefinition(name: string, served: Json | undefined): Spot {
    const type = this.parts
      .map(({ node }) => node)
      .find((node) => node.kind === 'record' && node.name?.name === name) as Rec | undefined;
    if (type) return this.make('schema', served, { label: type.name!, value: type });
    return this.implied('schema', served);
  }

  /** Whether a record here holds settings, and not parameters that happen to have a setting's name. */
  readonly holdsSettings = (record: Rec): boolean => {
    if (this.role === 'schema')
      return record === this.node ? !this.isShape(record) : isMirror(record, this.values);
    return this.role !== 'item' || record === this.declaration!.site || !this.isShape(record);
  };

  private isShape(record: Rec): boolean {
    if (isMirror(record, this.values)) return false;
    const schema = this.role === 'item' ? member(this.served, 'inputSchema') : this.served;
    const names = record.entries.map((entry) => this.values.keyOf(entry) ?? '');
    const served = names.filter((name) => member(member(schema, 'properties'), name) !== undefined);
    return record.form === 'type' || served.length * 2 > names.length;
  }

  /** The holders and what they take in, but not the inside of a schema that is passed by position. */
  private itemParts({ holders }: Declaration): Part[] {
    const parts: Part[] = [];
    const add = (reference: Node): void => {
      const node = this.values.resolve(reference);
      if (parts.some((part) => part.node === node)) return;
      if (node.kind === 'record' || node.kind === 'call') parts.push({ node, level: 0 });
      if (node.kind === 'record') node.bases.forEach(add);
      if (node.kind !== 'call') return;
      if (node.module.language === 'go') return void parts.push(...this.values.parts(node.args));
      if (node.callee.kind === 'call') add(node.callee);
      for (const arg of node.args) if (this.values.resolve(arg).kind === 'record') add(arg);
    };
    holders.forEach(add);
    return parts;
  }

  fields(key: string): Field[] {
    return fieldsNamed(this.parts, key, this.values, this.holdsSettings);
  }

  make(role: Role, served: Json | undefined, found: Found): Spot {
    return new Spot(this.values, role, served, found);
  }

  at(field: Field, served: Json | undefined, role?: Role): Spot {
    return Spot.ofField(field, served, this.values, role);
  }

  private keyword(key: string, served: Json | undefined, role: Role = 'value'): Spot | undefined {
    const field = this.fields(key).find(({ level }) => level === 0);
    return field && Spot.ofField(field, served, this.values, role);
  }

  implied(role: Role, served: Json | undefined, parts: Part[] = this.parts): Spot {
    return this.make(role, served, { label: this.found.label, parts, isImplied: true });
  }

  private find(step: string, served: Json | undefined): Spot | undefined {
    if (this.role === 'properties') return this.property(step, served);
    if (Array.isArray(this.served)) return this.element(Number(step), served);
    if (step === 'description' && !isObject(served)) return descriptionOf(this, served);
    if (this.role === 'item') return this.inItem(step, served);
    return this.role === 'schema' ? this.inSchema(step, served) : this.keyword(step, served);
  }

  private inItem(step: string, served: Json | undefined): Spot | undefined {
    const { name, bareName, func, args } = this.declaration!;
    if (step === 'name') {
      const label = bareName !== undefined && func?.name?.name === bareName ? func.name : name;
      return (
        this.keyword(step, served) ??
        this.make('value', served, { label, value: bareName ? undefined : name })
      );
    }
    if (step === 'inputSchema' || step === 'arguments') {
      return parametersOf(this, step, served);
    }
    const own = this.keyword(step, served, step === 'outputSchema' ? 'schema' : 'value');
    if (own || served === undefined) return own;
    if (step === 'outputSchema' && func?.resultType) {
      return this.make('schema', served, { label: func.resultType, value: func.resultType });
    }
    if (step === 'annotations') {
      const hints = args.find((arg) => {
        const node = this.values.resolve(arg);
        return node.kind === 'record' && node.entries.some((entry) => entry.name?.endsWith('Hint'));
      });
      return hints
        ? this.make('value', served, { label: hints, value: hints })
        : this.implied('value', served);
    }
    const literal = args.find((arg) => typeof served === 'string' && this.agrees(arg, served) === 2);
    return literal && this.make('value', served, { label: literal, value: literal });
  }

  /** The share of the served parameters that this schema declares; 0 if there are none. */
  get coverage(): number {
    const holder = this.role === 'properties' ? this : this.child('properties');
    const names = typeof holder?.served === 'object' ? Object.keys(holder.served ?? {}) : [];
    return names.length > 0 ? names.filter((name) => holder!.child(name)).length / names.length : 0;
  }

  private inSchema(step: string, served: Json | undefined): Spot | undefined {
    if (step === 'properties' || step === '$defs' || step === 'definitions') {
      const written = this.fields(step).filter(({ entry }) => entry.value);
      const [first] = written;
      if (!first) return step === 'properties' ? this.implied('properties', served) : undefined;
      const { entry, holder } = first;
      const parts = this.values.parts(written.map((field) => field.entry.value));
      return this.make('properties', served, { label: entry.key, value: entry.value, entry, holder, parts });
    }
    const role = BRANCHES.test(step) || Array.isArray(served) ? 'branches' : 'schema';
    if (!BRANCHES.test(step) && !(SUBSCHEMA.test(step) && typeof served === 'object')) {
      return this.keyword(step, served) ?? (step === 'default' ? this.pythonDefault(served) : undefined);
    }
    const written = this.keyword(step, served, role);
    if (written?.found.value || served === undefined) return written;
    const inner = this.parts
      .filter(({ level }) => level > 0)
      .map(({ node, level }) => ({ node, level: level - 1 }));
    return this.implied(role, served, role === 'branches' || inner.length === 0 ? this.parts : inner);
  }

  /** `limit: int = 10`, or `= Field(10)`. */
  private pythonDefault(served: Json | undefined): Spot | undefined {
    const { value, entry } = this.found;
    const given = value?.kind === 'call' && lastName(value.callee) === 'Field' ? value.args[0] : value;
    return entry?.type && given ? this.make('value', served, { label: given, value: given }) : undefined;
  }

  private element(index: number, served: Json | undefined): Spot | undefined {
    const { length } = this.served as Json[];
    const lists = this.found.isImplied
      ? this.parts.filter(({ level }) => level === 1)
      : this.parts.slice(0, 1);
    const list = lists.map(({ node }) => node).find((node) => node.kind === 'list');
    const item = list?.items.length === length ? list.items[index] : undefined;
    if (item)
      return this.make(this.role === 'branches' ? 'schema' : 'value', served, { label: item, value: item });
    return this.role === 'branches' && served !== undefined ? this.implied('schema', served) : undefined;
  }

  private property(step: string, served: Json | undefined): Spot | undefined {
    const name = Array.isArray(this.served) ? member(served, 'name') : step;
    if (typeof name !== 'string') return undefined;
    // A prompt's arguments may be a list of records, each with a name.
    for (const { node } of Array.isArray(this.served) ? this.parts : []) {
      const [field] = fieldsNamed([{ node, level: 0 }], 'name', this.values, () => true);
      const label = field?.entry.value;
      if (label && this.agrees(label, name) === 2) return this.make('value', served, { label, value: node });
    }
    const properties = (this.properties ??= propertiesOf(
      this.parts,
      this.values,
      !this.found.isImplied && !Array.isArray(this.served),
    ));
    const respelt = (): Field[] =>
      [...properties]
        .filter(([key]) => plainKey(key) === plainKey(name) && member(this.served, key) === undefined)
        .flatMap(([, fields]) => fields);
    const spots = (properties.get(name) ?? respelt()).map((field) =>
      Spot.ofField(field, served, this.values, 'schema'),
    );
    // The branches of a union may each have a property of this name.
    return spots.length > 1 ? (spots.find((spot) => spot.describesServed) ?? spots[0]) : spots[0];
  }

  get describesServed(): boolean {
    const [served, written] = [member(this.served, 'description'), this.child('description')];
    return typeof served === 'string' ? !!written && agreement(written.wording, served) > 0 : !written;
  }

  agrees(node: Node, served: string): number {
    return agreement(wordingOf(node, this.values), served);
  }
}
