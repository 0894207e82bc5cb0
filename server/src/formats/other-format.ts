import { clip } from './words.ts';

const familyOf = (format: string): string => format.replace(/\d+$/, '');
const versionOf = (format: string): number => Number(/\d+$/.exec(format)?.[0]);

/** Why a stored file is refused, in words that follow its name. */
export function otherFormat(found: unknown, known: readonly string[]): string {
  const expected = `Expected ${known.length > 1 ? 'one of ' : ''}${known.join(', ')}.`;
  if (typeof found !== 'string') return `names no format. ${expected}`;
  const kin = known.filter((format) => familyOf(format) === familyOf(found));
  const isNewer = kin.length > 0 && kin.every((format) => versionOf(format) < versionOf(found));
  const advice = isNewer ? `This version reads ${kin.join(', ')}. Update MCP Assay.` : expected;
  return `has the format "${clip(found, 80)}". ${advice}`;
}
