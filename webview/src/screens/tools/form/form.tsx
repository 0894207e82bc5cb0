import './form.css';
import type { ComponentChildren, VNode } from 'preact';
import { isObject, type Json, type JsonObject } from '../../../../../server/src/formats/json.ts';
import { Settings, type FormSettings } from './context.ts';
import { TextInput } from './text-input.tsx';
import { Value } from './value.tsx';

/** Enter submits, but in JSON only with Ctrl or Cmd. Text that cannot be read holds the form back. */
export function Form(props: { label: string; submit(): void; children: ComponentChildren }): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.defaultPrevented) return;
    if (
      !event.ctrlKey &&
      !event.metaKey &&
      !(event.target as HTMLElement).matches('input, textarea:not(.json)')
    )
      return;
    attempt(event);
  };
  // A webview's sandbox need not allow forms, so the browser's own submission is never used.
  const attempt = (event: Event): void => {
    event.preventDefault();
    if ((event.currentTarget as HTMLFormElement).reportValidity()) props.submit();
  };
  return (
    <form
      class="arguments"
      aria-label={props.label}
      onKeyDown={onKeyDown}
      onClick={(event) => (event.target as HTMLElement).closest('[type=submit]') && attempt(event)}
    >
      {props.children}
    </form>
  );
}

interface Bound {
  value: JsonObject;
  set(value: JsonObject): void;
}

export function Members({
  schema,
  value,
  set,
  ...settings
}: Bound & Omit<FormSettings, 'root'> & { schema: Json }): VNode {
  return (
    <Settings.Provider value={{ root: schema, ...settings }}>
      <Value
        name=""
        path=""
        schema={schema}
        required
        value={value}
        set={(next) => set(isObject(next) ? next : {})}
      />
    </Settings.Provider>
  );
}

export function RawJson({ value, set }: Bound): VNode {
  return (
    <TextInput
      kind="json"
      label="Arguments as JSON"
      value={value}
      refuse={(next) =>
        next === undefined || isObject(next) ? undefined : 'The arguments must be an object.'
      }
      set={(next) => set((next ?? {}) as JsonObject)}
    />
  );
}
