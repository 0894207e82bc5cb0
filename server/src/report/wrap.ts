import { printable } from './printable.ts';

/** Plain text as printable lines, broken between words. */
export function wrap(text: string, width: number): string[] {
  return printable(text).match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{1,${width}}`, 'gu')) ?? [];
}
