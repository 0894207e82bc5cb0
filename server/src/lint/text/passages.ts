import type { Catalog } from '../../formats/catalog.ts';
import { isObject, member, type Json, type Path } from '../../formats/json.ts';
import type { Problem, Rule } from '../rule.ts';
import type { SchemaNode } from '../schema-walk.ts';
import { perTool, type Tool } from '../tool.ts';
import { invisibleIn } from './invisible.ts';
import { interned, perText } from './per-text.ts';

const withoutInvisible = perText((text) => invisibleIn(text)?.cleaned ?? text);

/** A piece of prose that a model or a user is shown. */
export class Passage {
  /** Without invisible characters, which could break up a phrase that a model still reads. */
  readonly visible: Passage;

  constructor(
    readonly text: string,
    private readonly steps: Path,
    /** The subschema that it describes, if any. */
    readonly node?: SchemaNode,
  ) {
    const cleaned = withoutInvisible(text);
    this.visible = cleaned === text ? this : new Passage(cleaned, steps, node);
  }

  get path(): Path {
    return this.node ? [...this.node.path, ...this.steps] : this.steps;
  }

  /** Generators make titles from the names in code. */
  get isTitle(): boolean {
    return this.steps.at(-1) === 'title';
  }

  /** Opens a message about it. */
  get subject(): string {
    const [first] = this.steps;
    if (first === 'instructions') return 'The text of the server instructions';
    const owner = this.node?.propertyName;
    return `The ${this.steps.at(-1)}${owner === undefined ? '' : ` of "${owner}"`}`;
  }
}

function addProse(passages: Passage[], holder: Json | undefined, path: Path, node?: SchemaNode): void {
  if (!isObject(holder)) return;
  const { description, title } = holder;
  if (typeof description === 'string' && description)
    passages.push(new Passage(interned(description), path.concat('description'), node));
  if (typeof title === 'string' && title)
    passages.push(new Passage(interned(title), path.concat('title'), node));
}

export const passagesOf = perTool((tool: Tool): Passage[] => {
  const passages: Passage[] = [];
  addProse(passages, tool.fields, []);
  addProse(passages, tool.annotations, ['annotations']);
  for (const node of tool.nodes) addProse(passages, node.schema, [], node);
  return passages;
});

export interface Entry {
  kind: 'resource' | 'resource template' | 'prompt' | 'prompt argument';
  raw: Json;
  path: Path;
}

/** All that a catalog lists besides tools. */
export function otherEntries({ resources, resourceTemplates, prompts }: Catalog): Entry[] {
  const listed = (kind: Entry['kind'], list: Json | undefined, path: Path): Entry[] =>
    Array.isArray(list) ? list.map((raw, index) => ({ kind, raw, path: [...path, index] })) : [];
  return [
    ...listed('resource', resources, ['resources']),
    ...listed('resource template', resourceTemplates, ['resourceTemplates']),
    ...listed('prompt', prompts, ['prompts']).flatMap((prompt) => [
      prompt,
      ...listed('prompt argument', member(prompt.raw, 'arguments'), [...prompt.path, 'arguments']),
    ]),
  ];
}

export function otherPassages(catalog: Catalog): Passage[] {
  const { instructions } = catalog;
  const passages = typeof instructions === 'string' ? [new Passage(instructions, ['instructions'])] : [];
  for (const { raw, path } of otherEntries(catalog)) addProse(passages, raw, path);
  return passages;
}

/** The checks of a rule that judges every passage by its text alone, in tools and elsewhere. */
export function inEveryPassage<T>(
  find: (text: string) => T | undefined,
  describe: (found: T, passage: Passage) => Omit<Problem, 'path'>,
): Required<Pick<Rule, 'checkTool' | 'checkCatalog'>> {
  const remembered = perText(find);
  const check = (passages: Passage[], report: (problem: Problem) => void): void => {
    passages.forEach(({ visible: passage }) => {
      const found = remembered(passage.text);
      if (found !== undefined) report({ path: passage.path, ...describe(found, passage) });
    });
  };
  return {
    checkTool: ({ tool, report }) => check(passagesOf(tool), report),
    checkCatalog: ({ catalog, report }) => check(otherPassages(catalog), report),
  };
}
