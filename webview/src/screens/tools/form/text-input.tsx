import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Shape } from '../../../../../server/src/formats/form/shapes.ts';
import { isSame, readText, textOf, type Draft } from '../../../../../server/src/formats/form/values.ts';
import { useSuggestions } from './suggestions.tsx';

export interface InputProps {
  id?: string;
  label: string;
  describedBy?: string;
  required?: boolean;
  value: Draft;
  set(value: Draft): void;
}

interface TextProps extends InputProps {
  kind: Shape['kind'];
  placeholder?: string;
  isSecret?: boolean;
  refuse?(value: Draft): string | undefined;
  suggest?(text: string): Promise<string[] | undefined>;
}

/** Keeps what was typed for as long as it means the value. Text that means nothing leaves the value as it was. */
export function TextInput(props: TextProps): VNode {
  const { kind, value, set, refuse, suggest, isSecret } = props;
  const element = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const errorId = useId();
  const [typed, setTyped] = useState<{ text: string; value: Draft; error?: string }>();
  const { text, error } =
    kind !== 'string' && typed && isSame(typed.value, value)
      ? typed
      : { text: textOf(kind, value), error: undefined };
  useLayoutEffect(() => element.current!.setCustomValidity(error ?? ''), [error]);

  const type = (next: string): void => {
    const reading = readText(kind, next);
    const fault = reading.error ?? refuse?.(reading.value);
    // The whole arguments are never unset.
    const meant = fault ? value : (reading.value ?? (refuse ? {} : reading.value));
    setTyped({ text: next, value: meant, error: fault });
    if (!fault) set(meant);
  };
  const suggestions = useSuggestions(suggest, text, type);
  const attributes = {
    id: props.id,
    ref: element,
    value: text,
    placeholder: value === '' ? '"" (empty)' : props.placeholder,
    required: props.required && value !== '',
    spellcheck: false,
    'aria-label': props.label,
    'aria-describedby': error ? errorId : props.describedBy,
    'aria-invalid': error !== undefined,
    onInput: () => type(element.current!.value),
  };
  const isOneLine = isSecret || suggest || kind === 'number' || kind === 'integer';
  return (
    <div class="input">
      {isOneLine ? (
        <input
          type={(isSecret ? 'password' : 'text') as 'text'}
          autocomplete="off"
          {...attributes}
          {...suggestions.attributes}
        />
      ) : (
        <textarea rows={1} class={kind === 'json' ? 'json' : undefined} {...attributes} />
      )}
      {suggestions.list}
      {error && (
        <p id={errorId} class="misread" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}
