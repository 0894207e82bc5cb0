import type { Colors } from 'picocolors/types.js';
import type { Claim, ClaimsReport } from '../formats/claims.ts';
import { count } from '../formats/words.ts';
import { printable } from './printable.ts';

const MOST_SHOWN = 30;
const LABELS = { fails: 'fails', not_evaluated: 'not evaluated', holds: 'holds' } as const;

/** Those that fail come first. */
export function claimsText({ claims, counts }: ClaimsReport, colors: Colors, all: boolean): string {
  const paints = { fails: colors.red, not_evaluated: colors.yellow, holds: colors.green };
  const ordered = Object.keys(LABELS).flatMap((label) => claims.filter(({ status }) => status === label));
  // That a trial fails only repeats the check that failed it.
  const isNews = ({ status, check }: Claim): boolean =>
    status === 'not_evaluated' || (status === 'fails' && check !== 'passes');
  const shown = all ? ordered : ordered.filter(isNews).slice(0, MOST_SHOWN);
  const lines = shown.flatMap((claim) => [
    `${paints[claim.status](LABELS[claim.status])}  ${colors.bold(printable(claim.id))}`,
    `  ${printable(claim.detail ?? claim.assertion)}${colors.dim(printable(evidenceOf(claim)))}`,
  ]);
  const summary = `${count(claims.length, 'claim')}: ${counts.holds} held, ${counts.fails} failed, ${counts.not_evaluated} not evaluated.`;
  const hint = shown.length < claims.length ? colors.dim(' --all shows each one.') : '';
  return `${[...lines, ...(lines.length > 0 ? [''] : []), summary + hint].join('\n')}\n`;
}

function evidenceOf({ evidence_pointer: at }: Claim): string {
  return at ? `  ${at.file}:${at.start_line}${at.end_line > at.start_line ? `-${at.end_line}` : ''}` : '';
}
