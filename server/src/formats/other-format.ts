import { clip } from './words.ts';

const familyOf = (format: string): string => format.replace(/\d+$/, '');
const versionOf = (format: string): number => Number(/\d+$/.exec(format)?.[0]);

/** Why a stored file is refused, in words that follow its name. */
export function otherFormat(found: unknown, known: readonly string[]): string {
  if (typeof found !== 'string') return `names no format. This version reads ${known.join(', ')}.`;
  const kin = known.filter((format) => familyOf(format) === familyOf(found));
  const isNewer = kin.length > 0 && kin.every((format) => versionOf(format) < versionOf(found));
  const reads = (isNewer ? kin : known).join(', ');
  return `has the format "${clip(found, 80)}". This version reads ${reads}.${isNewer ? ' Update MCP Assay.' : ''}`;
}
