import type { Config } from '../../formats/config.ts';
import { isObject, member, type Json, type Path } from '../../formats/json.ts';
import type { RuleInfo } from '../../formats/rule.ts';
import type { Problem } from '../rule.ts';
import type { Declared } from './declaration.ts';
import type { Routes } from './routes.ts';
import type { ShapeCheck } from './shape.ts';
import type { Wanted } from './wanted.ts';

/** What the names in a record are checked against. What is left out is not checked. */
export interface Known {
  config?: Config;
  routes?: Routes;
  rules?: readonly RuleInfo[];
  /** The ids and categories of the workspace's cases. */
  cases?: Record<'case' | 'category', readonly string[]>;
}

export type NameKind =
  'tool' | 'principal' | 'fixture' | 'effect' | 'surface' | 'rule' | 'case' | 'category' | 'sandbox';

export interface Mention {
  kind: NameKind;
  name: string;
  path: Path;
  anchor?: 'key';
  /** It may be absent on purpose, so only a likely slip is reported. */
  mayBeAbsent?: boolean;
}

/** Values or matchers that a record holds. */
export interface Values {
  path: Path;
  value: Json;
  /** `sent` is a whole set of arguments, `named` a list of their names, and `result` has no schema. */
  role: 'expected' | 'sent' | 'named' | 'result';
  /** Whose arguments they are. With none, any tool's. */
  tools: string[];
  /** The server is meant to refuse them. */
  refused?: boolean;
  /** An effect's, which also match in another case, or as one of a list. */
  loose?: boolean;
  /** An argument that the probe adds itself. */
  supplied?: string;
  /** The steps that a "from" in them can name. */
  earlier?: string[];
}

/** A case, a suite's own fields, a probe manifest or a configuration, however faulty. */
export interface UserRecord {
  kind: 'case' | 'suite' | 'manifest' | 'config';
  declared: Declared;
  value: Json;
  mentions: Mention[];
  values: Values[];
}

export interface RecordContext {
  record: UserRecord;
  known: Known;
  shape: ShapeCheck;
  /** Each part of the record's values, with the schema that it is held against. */
  wanted: readonly Wanted[];
  report(problem: Problem): void;
}

export interface RecordRule extends RuleInfo {
  check(context: RecordContext): void;
}

/** A value in a record. Reading never fails: what has another type is absent. */
export class Part {
  constructor(
    readonly value: Json | undefined,
    readonly path: Path = [],
  ) {}

  get key(): string {
    return String(this.path.at(-1));
  }

  get text(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  get items(): Part[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.at(index)) : [];
  }

  get members(): Part[] {
    return isObject(this.value) ? Object.keys(this.value).map((key) => this.at(key)) : [];
  }

  /** Itself if it is a string, else the strings that it lists. */
  get strings(): Part[] {
    return [this, ...this.items].filter((part) => part.text !== undefined);
  }

  get texts(): string[] {
    return this.strings.map(({ text }) => text!);
  }

  at(step: string | number): Part {
    return new Part(member(this.value, step), [...this.path, step]);
  }
}
