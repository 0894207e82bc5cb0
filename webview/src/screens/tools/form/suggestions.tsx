import type { VNode } from 'preact';
import { useEffect, useId, useLayoutEffect, useState } from 'preact/hooks';

const PAUSE_MS = 100;

/** Makes an input a combo box of the server's completions. Without `suggest` it adds nothing. */
export function useSuggestions(
  suggest: ((text: string) => Promise<string[] | undefined>) | undefined,
  text: string,
  choose: (text: string) => void,
): { attributes?: object; list?: VNode } {
  const id = useId();
  const [isWanted, setWanted] = useState(false);
  const [values, setValues] = useState<string[]>([]);
  const [at, setAt] = useState(-1);
  useEffect(() => {
    if (!suggest || !isWanted) return undefined;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const found = (await suggest(text)) ?? [];
      if (!isCurrent) return;
      setValues(found.length === 1 && found[0] === text ? [] : found);
      setAt(-1);
    }, PAUSE_MS);
    return () => ((isCurrent = false), clearTimeout(timer));
  }, [isWanted, text]);
  useLayoutEffect(
    () => void document.getElementById(`${id}-${at}`)?.scrollIntoView({ block: 'nearest' }),
    [at],
  );
  if (!suggest) return {};

  const isOpen = isWanted && values.length > 0;
  const close = (): void => (setWanted(false), setValues([]), setAt(-1));
  const pick = (value: string): void => (choose(value), close());
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === 'Escape' || (event.key === 'Enter' && at < 0)) return close();
    if (event.key === 'Enter') pick(values[at]!);
    else if (step && isOpen)
      setAt(at < 0 && step < 0 ? values.length - 1 : (at + step + values.length) % values.length);
    else return setWanted(event.key !== 'Tab');
    event.preventDefault();
  };
  return {
    attributes: {
      role: 'combobox',
      'aria-autocomplete': 'list',
      'aria-expanded': isOpen,
      'aria-controls': isOpen ? id : undefined,
      'aria-activedescendant': isOpen && at >= 0 ? `${id}-${at}` : undefined,
      onFocus: () => setWanted(true),
      onBlur: close,
      onKeyDown,
    },
    list: isOpen ? (
      <ul
        id={id}
        class="suggestions"
        role="listbox"
        aria-label="Suggestions"
        onMouseDown={(event) => event.preventDefault()}
      >
        {values.map((value, index) => (
          <li
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === at}
            onClick={() => pick(value)}
          >
            {value}
          </li>
        ))}
      </ul>
    ) : undefined,
  };
}
