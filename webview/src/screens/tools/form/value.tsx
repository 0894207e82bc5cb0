import type { VNode } from 'preact';
import { useContext, useId, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { shapesOf, type Option, type Shape } from '../../../../../server/src/formats/form/shapes.ts';
import {
  canShow,
  firstShape,
  isSame,
  shapeFor,
  startOf,
  type Draft,
} from '../../../../../server/src/formats/form/values.ts';
import { isObject, member, type Json } from '../../../../../server/src/formats/json.ts';
import { isSecretArgument } from '../../../../../server/src/formats/secret-names.ts';
import { clip } from '../../../../../server/src/formats/words.ts';
import { Button } from '../../../controls/button.tsx';
import { Select } from '../../../controls/fields.tsx';
import { Settings } from './context.ts';
import { ArrayItems, ObjectMembers, type ValueProps } from './groups.tsx';
import { TextInput, type InputProps } from './text-input.tsx';
import { branchName, factsOf, tagOf } from './words.ts';

const AS_JSON: Shape = { kind: 'json', schema: {} };

/** One field, or a group of them. A value that its schema does not allow shows as JSON, so nothing is hidden. */
export function Value({ name, path, schema, required, value, set, remove }: ValueProps): VNode {
  const { root, isForPerson, complete } = useContext(Settings);
  const id = useId();
  const shapes = useMemo(() => shapesOf(root, schema), [root, schema]);
  const branches = shapes.filter(({ kind }) => kind !== 'null');
  // The field that is being typed in stays, whatever its text comes to mean.
  const [picked, setPicked] = useState<Shape>();
  const [group, isToggled] = [useRef<HTMLDivElement>(null), useRef(false)];
  // The button that adds or removes a group goes away, and the keyboard must not be lost with it.
  useLayoutEffect(() => {
    if (isToggled.current)
      (
        group.current?.querySelector<HTMLElement>('input, textarea, select') ??
        group.current?.querySelector('button')
      )?.focus();
    isToggled.current = false;
  }, [value === undefined || value === null]);
  const isNull = value === null && shapes.some(({ kind }) => kind === 'null');
  const isBlank = value === undefined || isNull;
  const isPickKept =
    picked &&
    (picked === AS_JSON ? value !== undefined : shapes.includes(picked)) &&
    (isBlank || canShow(picked, value));
  const shape = isPickKept
    ? picked
    : isBlank
      ? firstShape(shapes)
      : (shapeFor(root, shapes, value) ?? AS_JSON);
  const change = (next: Draft): void => (setPicked(shape), set(next));

  const isFreeObject = shape.kind === 'object' && path !== '' && Object.keys(shape.properties).length === 0;
  const isGroup = (shape.kind === 'object' && !isFreeObject) || shape.kind === 'array';
  const union = branches.length > 1 && (
    <Select
      label={`Kind of ${path || 'arguments'}`}
      value={String(branches.indexOf(shape))}
      options={branches.map((branch, at) => ({
        value: String(at),
        label: branchName(root, branch, branches),
      }))}
      set={(at) => (setPicked(branches[Number(at)]), set(startOf(root, branches[Number(at)]!)))}
    />
  );
  // The choice of a branch stands for its tag.
  const tag = union ? tagOf(root, shape) : undefined;
  const omitted = tag && isSame(member(value, tag.name), tag.value) ? tag.name : undefined;
  const members = shape.kind === 'object' && isObject(value) && (
    <ObjectMembers
      Value={Value}
      omitted={omitted}
      key={shapes.indexOf(shape)}
      shape={shape}
      path={path}
      value={value}
      set={change}
    />
  );
  if (path === '' && members) {
    return (
      <>
        {union && <div>{union}</div>}
        {members}
      </>
    );
  }

  const { title, description, default: fallback = null, examples } = shapes[0]!.schema;
  const hint = shape.schema.description ?? description;
  const label = isForPerson && typeof title === 'string' ? title : name;
  const isSecret = shape.kind === 'string' && isSecretArgument(name, shapes);
  const input: InputProps = {
    id,
    label: isForPerson && label !== name ? label : path || 'Arguments',
    describedBy: `${id}-facts ${id}-hint`,
    required: isForPerson && required,
    value: isNull ? undefined : value,
    set: change,
  };
  const example = Array.isArray(examples) && examples.length > 0 ? `e.g. ${spelt(examples[0]!)}` : undefined;
  const unset = isNull ? 'null' : fallback !== null ? `default: ${spelt(fallback)}` : undefined;
  const isItem = path.endsWith(']') && remove !== undefined;
  const facts = [required && 'required', ...factsOf(shape), isSecret && 'not stored'].filter(Boolean);
  const canBeNull = branches.length < shapes.length;
  const removal =
    remove ??
    (shape.kind === 'object' && isGroup && !required && !isBlank
      ? () => ((isToggled.current = true), set(undefined))
      : undefined);
  const removeButton = removal && (
    <Button look="tool" icon="close" title={`Remove ${path}`} onClick={removal} />
  );
  const isBare = isItem && !isGroup && !union && !canBeNull;

  return (
    <div
      class={isBare ? 'value bare' : 'value'}
      role={isGroup ? 'group' : undefined}
      aria-label={isGroup ? path : undefined}
    >
      {!isBare && (
        <div class="value-head">
          {isGroup ? <strong>{label}</strong> : <label for={id}>{label}</label>}
          <span id={`${id}-facts`} class="muted">
            {facts.join(' · ')}
          </span>
          {union}
          {canBeNull && (
            <Button
              look="tool"
              title={`Send ${path} as null`}
              pressed={isNull}
              onClick={() => set(isNull ? undefined : null)}
            >
              {isNull ? 'sent as null' : 'send null'}
            </Button>
          )}
          {removeButton}
        </div>
      )}
      {!isBare && typeof hint === 'string' && (
        <p id={`${id}-hint`} class="hint muted">
          {hint}
        </p>
      )}
      {shape.kind === 'array' ? (
        <ArrayItems
          Value={Value}
          shape={shape}
          name={name}
          path={path}
          required={required}
          value={Array.isArray(value) ? value : undefined}
          set={change}
        />
      ) : isGroup ? (
        <div class={members ? 'nested' : undefined} ref={group}>
          {members || (
            <Button
              look="link"
              icon="add"
              onClick={() => ((isToggled.current = true), change(startOf(root, shape)))}
            >
              Set {path}
            </Button>
          )}
        </div>
      ) : shape.kind === 'choice' ? (
        <Choice {...input} options={shape.options} unset={unset ?? 'not set'} />
      ) : (
        shape.kind !== 'null' && (
          <TextInput
            key={shape.kind}
            {...input}
            kind={isFreeObject ? 'json' : shape.kind}
            isSecret={isSecret}
            placeholder={unset ?? example ?? (isFreeObject ? '{ "name": value }' : undefined)}
            suggest={complete && !isSecret ? (text) => complete(name, text) : undefined}
          />
        )
      )}
      {isBare && removeButton}
    </div>
  );
}

const spelt = (value: Json): string =>
  clip(typeof value === 'string' && value ? value : JSON.stringify(value), 80);

function Choice(props: InputProps & { options: Option[]; unset: string }): VNode {
  const { options, value, set } = props;
  const at = options.findIndex((option) => isSame(option.value, value));
  return (
    <select
      id={props.id}
      aria-label={props.label}
      aria-describedby={props.describedBy}
      required={props.required}
      class={at < 0 ? 'unset' : undefined}
      value={at < 0 ? '' : String(at)}
      onChange={({ currentTarget }) => set(options[currentTarget.selectedIndex - 1]?.value)}
    >
      <option value="">({props.unset})</option>
      {options.map(({ label }, index) => (
        <option key={index} value={index}>
          {label}
        </option>
      ))}
    </select>
  );
}
