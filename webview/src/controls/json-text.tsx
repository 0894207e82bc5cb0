import { createScanner } from 'jsonc-parser';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';

/** What can be laid out between two key presses. */
const DRAWN_LENGTH = 20_000;
const MAX_INDENT = 30;

export function JsonText({ text, isJson }: { text: string; isJson: boolean }): VNode {
  const drawn = useMemo(() => {
    const start = text.slice(0, DRAWN_LENGTH);
    return isJson ? indented(start) : start;
  }, [text, isJson]);
  return (
    <>
      {drawn}
      {text.length > DRAWN_LENGTH && <span class="muted">{'\n'}… Open it in an editor to see the rest.</span>}
    </>
  );
}

/** From tokens, not a parsed value: a frame that is cut short, or has a huge number, shows as it is. */
function indented(text: string): (VNode | string)[] {
  const scanner = createScanner(text, true);
  const tokens: string[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    tokens.push(text.slice(scanner.getTokenOffset(), scanner.getPosition()));
  }
  let depth = 0;
  const lineBreak = (): string => `\n${'  '.repeat(Math.max(0, Math.min(depth, MAX_INDENT)))}`;
  const opens = (token?: string): boolean => token === '{' || token === '[';
  const closes = (token?: string): boolean => token === '}' || token === ']';
  return tokens.map((token, index) => {
    if (opens(token)) return (depth++, closes(tokens[index + 1]) ? token : token + lineBreak());
    if (closes(token)) return (depth--, opens(tokens[index - 1]) ? token : lineBreak() + token);
    if (token === ',') return token + lineBreak();
    if (token === ':') return ': ';
    const kind = tokens[index + 1] === ':' ? 'key' : token.startsWith('"') ? 'string' : 'literal';
    return (
      <span key={index} class={kind}>
        {token}
      </span>
    );
  });
}
