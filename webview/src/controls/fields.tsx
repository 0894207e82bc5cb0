import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';

interface Bound<Value> {
  label: string;
  value: Value;
  set(value: Value): void;
}

interface FieldProps {
  label: ComponentChildren;
  hint?: string;
  error?: string;
  /** Draws the input, with these attributes spread on it. */
  children(attributes: { id: string; 'aria-describedby': string; 'aria-invalid': boolean }): VNode;
}

/** A label over any input, with a hint or an error under it. Plain inputs have the editor's look. */
export function Field({ label, hint, error, children }: FieldProps): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': `${id}-note`, 'aria-invalid': error !== undefined })}
      {(error ?? hint) && (
        <p id={`${id}-note`} class="muted" role={error ? 'alert' : undefined}>
          {error ?? hint}
        </p>
      )}
    </div>
  );
}

export function Search({ label, value, set }: Bound<string>): VNode {
  return (
    <input
      type="text"
      placeholder={label}
      aria-label={label}
      value={value}
      spellcheck={false}
      onInput={(event) => set(event.currentTarget.value)}
    />
  );
}

export function Select<Value extends string>(
  props: Bound<Value> & { id?: string; options: readonly { value: Value; label: string }[] },
): VNode {
  const { id, label, value, set, options } = props;
  return (
    <select
      id={id}
      aria-label={label}
      value={value}
      onChange={(event) => set(event.currentTarget.value as Value)}
    >
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

export function Checkbox({ label, value, set }: Bound<boolean>): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value} onChange={(event) => set(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
