import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { schemaInside, shapesOf, type Shape } from '../../../../../server/src/formats/form/shapes.ts';
import {
  canShow,
  firstShape,
  isSame,
  startOf,
  withMember,
  type Draft,
} from '../../../../../server/src/formats/form/values.ts';
import { member, type Json, type JsonObject } from '../../../../../server/src/formats/json.ts';
import { Button, Paged } from '../../../controls/button.tsx';
import { Checkbox } from '../../../controls/fields.tsx';
import { Settings } from './context.ts';

const MOST_CHECKBOXES = 12;

export interface ValueProps {
  name: string;
  /** As "filter.tags[0]", and empty for the arguments themselves. */
  path: string;
  schema: Json | undefined;
  required?: boolean;
  value: Draft;
  set(value: Draft): void;
  /** For an item, or a member that the schema does not name. */
  remove?(): void;
}

interface GroupProps<Kind, Held> {
  /** Draws a member or an item, which may be a group again. */
  Value(props: ValueProps): VNode;
  shape: Shape & Kind;
  path: string;
  value: Held;
  set(value: Draft): void;
}

export function ObjectMembers({
  Value,
  shape,
  path,
  value,
  set,
  omitted,
}: GroupProps<{ kind: 'object' }, JsonObject> & { omitted?: string }): VNode {
  const { isForPerson } = useContext(Settings);
  const listed = Object.keys(shape.properties);
  // In a long schema, what a call needs would be buried. A question keeps the order that it was asked in.
  const first = isForPerson ? [] : listed.filter((name) => shape.required.includes(name));
  const declared = new Set([...first, ...listed, ...shape.required]);
  const names = [...new Set([...declared, ...Object.keys(value)])];
  if (names.length === 0) return <p class="muted">No arguments.</p>;
  const without = (name: string): JsonObject =>
    Object.fromEntries(Object.entries(value).filter(([key]) => key !== name));
  return (
    <>
      {names
        .filter((name) => name !== omitted)
        .map((name) => (
          <Value
            key={name}
            name={name}
            path={path ? `${path}.${name}` : name || '""'}
            schema={schemaInside(shape, name)}
            required={shape.required.includes(name)}
            value={member(value, name)}
            set={(next) => set(withMember(value, name, next))}
            remove={declared.has(name) ? undefined : () => set(without(name))}
          />
        ))}
    </>
  );
}

export function ArrayItems(
  props: GroupProps<unknown, Json[] | undefined> & { name: string; required?: boolean },
): VNode {
  const { Value, shape, name, path, required, value = [], set } = props;
  const { root } = useContext(Settings);
  const list = useRef<HTMLUListElement>(null);
  // Items have no identity, so after a removal each is drawn anew.
  const [removals, setRemovals] = useState(0);
  const toFocus = useRef<'item' | 'add'>(undefined);
  useLayoutEffect(() => {
    const [lastItem, add] = [
      list.current?.querySelector(':scope > :nth-last-child(2)'),
      list.current?.lastElementChild,
    ];
    const field =
      toFocus.current === 'item' && lastItem?.querySelector<HTMLElement>('input, textarea, select');
    if (toFocus.current) (field || add?.querySelector('button'))?.focus();
    toFocus.current = undefined;
  }, [value.length]);
  const setItems = (items: Draft[]): void =>
    set(items.length > 0 || required ? (items as Json[]) : undefined);

  const [only, ...others] = shapesOf(root, shape.schema.items);
  const isFew =
    only?.kind === 'choice' && only.schema.type !== 'boolean' && only.options.length <= MOST_CHECKBOXES;
  if (
    isFew &&
    others.length === 0 &&
    new Set(value).size === value.length &&
    value.every((item) => canShow(only, item))
  ) {
    return (
      <div class="checkboxes">
        {only.options.map((option, at) => (
          <Checkbox
            key={at}
            label={option.label}
            value={value.some((item) => isSame(item, option.value))}
            set={(isOn) =>
              setItems(isOn ? [...value, option.value] : value.filter((item) => !isSame(item, option.value)))
            }
          />
        ))}
      </div>
    );
  }

  const add = (): void => {
    toFocus.current = 'item';
    setItems([...value, startOf(root, firstShape(shapesOf(root, schemaInside(shape, value.length))))]);
  };
  const remove = (at: number): void => {
    toFocus.current = 'add';
    setRemovals(removals + 1);
    setItems(value.toSpliced(at, 1));
  };
  const draw = (at: number): VNode => (
    <li key={`${removals} ${at}`}>
      <Value
        name={`${name}[${at}]`}
        path={`${path}[${at}]`}
        schema={schemaInside(shape, at)}
        value={value[at]}
        set={(next) => setItems((value as Draft[]).with(at, next))}
        remove={() => remove(at)}
      />
    </li>
  );
  return (
    <ul class={value.length > 0 ? 'nested' : undefined} ref={list}>
      <Paged items={[...value.keys()]} draw={draw} />
      <li key="add">
        <Button look="link" icon="add" onClick={add}>
          Add to {path}
        </Button>
      </li>
    </ul>
  );
}
